"""A build is skipped only if it would make the same graph."""

import os
import shutil

import pytest

import lexgraph
from lexgraph.pipeline import preflight


@pytest.fixture
def build(tmp_path, sample_sources, monkeypatch):
    """Builds, and gives the name of the build that answers afterwards."""
    monkeypatch.setattr(preflight, "SETTLING_S", 0)
    monkeypatch.setattr(preflight, "__file__", str(tmp_path / "code" / "pipeline" / "preflight.py"))
    shutil.copytree(sample_sources["verbnet"], tmp_path / "verbnet")
    (tmp_path / "code").mkdir()
    (tmp_path / "work" / "drafts").mkdir(parents=True)

    def run(**options):
        given = {"source": {"verbnet": tmp_path / "verbnet"}, "workspace": tmp_path / "work"} | options
        return lexgraph.build(tmp_path / "graph", only="verbnet", **given).build.folder.name

    return run


def test_a_build_with_nothing_changed_keeps_the_graph_and_clears_remains(build, tmp_path):
    first, remains = build(), tmp_path / "graph" / f"build-{'0' * 16}"
    remains.mkdir()
    assert build() == build() == first
    assert not remains.exists()


@pytest.mark.parametrize(
    "file",
    [
        "verbnet/more/notes.txt",
        "code/data/labels.tsv",
    ],
)
def test_a_new_file_is_a_change(build, tmp_path, file):
    first = build()
    (tmp_path / file).parent.mkdir(parents=True, exist_ok=True)
    (tmp_path / file).touch()
    assert build() != first


def test_an_edit_that_keeps_size_and_date_is_a_change(build, tmp_path):
    first, file = build(), next((tmp_path / "verbnet").rglob("*.xml"))
    before = file.stat()
    file.write_bytes(file.read_bytes().replace(b"Agent", b"Actor"))
    os.utime(file, ns=(before.st_atime_ns, before.st_mtime_ns))
    assert build() != first


@pytest.mark.parametrize(
    "option", [{"base": "https://example.org/"}, {"skip_bad_files": True}, {"force": True}]
)
def test_another_option_is_a_change(build, option):
    assert build() != build(**option)


def test_a_damaged_graph_is_built_again(build, tmp_path):
    first = build()
    (tmp_path / "graph" / first / "words.txt").write_text("")
    assert build() != first


def test_files_too_new_for_their_dates_to_tell_are_read_again(build, monkeypatch):
    monkeypatch.setattr(preflight, "SETTLING_S", 3600)
    assert build() != build()
