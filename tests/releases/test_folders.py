"""Every file of a folder is read or named, and `migrate` loses none."""

import gzip
import os
import shutil
import signal
import subprocess
import sys
import tarfile
import zipfile
from pathlib import Path

import pytest

from lexgraph.checker import Checker
from lexgraph.corpus.api import Corpora
from lexgraph.errors import OutputExistsError
from lexgraph.migration import Converter, migrate_file

INPUTS = Path(__file__).parents[1] / "inputs"
OLD = b"d 0 1 gold payment-n payment.01 ----- 0:1-ARG2 1:0-rel\n"
NEW = b"d 0 1 gold@propbank-sample payment-n pay.01 ----- 0:1-ARG1 1:0-rel\n"


@pytest.fixture
def converter(sample_graph):
    return Converter(sample_graph, "2.1.5")


@pytest.fixture
def old(tmp_path):
    (tmp_path / "old").mkdir()
    (tmp_path / "old/a.prop").write_bytes(OLD)
    return tmp_path / "old"


def test_other_files_are_copied_byte_for_byte_and_named(converter, old, tmp_path):
    (old / ".git").mkdir()
    (old / "empty").mkdir()
    (old / ".git/HEAD").write_text("ref")
    (old / ".draft.prop").write_bytes(OLD)
    (old / "notes.gz").write_bytes(gzip.compress(b"notes", 1))
    (old / "cut.zip").write_bytes(b"PK")
    (old / "doc_01.ann").write_text("T1\tARG0 0 4\tInes\n")
    with tarfile.open(old / "more.tgz", "w:gz") as archive:
        archive.add(old / "a.prop", "a.prop")
    with zipfile.ZipFile(old / "papers.zip", "w") as archive:
        archive.writestr("paper.txt", "words")

    migration = migrate_file(converter, old, new := tmp_path / "new")

    def contents(folder):
        return {str(p.relative_to(folder)): p.is_file() and p.read_bytes() for p in folder.rglob("*")}

    assert contents(new) == contents(old) | {"a.prop": NEW}
    unread = [Path(case.file).name for case in migration.cases if case.code == "unread"]
    assert unread == [".draft.prop", "cut.zip", "doc_01.ann", "more.tgz"]
    assert [Path(name).name for name in migration.copied] == ["notes.gz", "paper.txt", ".git (hidden)"]


def test_a_zip_keeps_its_other_members(converter, old, tmp_path):
    with zipfile.ZipFile(old / "part.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        for name, data in {"in/": b"", "in/b.prop": OLD, "in/.hidden": b"x", "c.prop": OLD}.items():
            archive.writestr(name, data)
    migrate_file(converter, old, tmp_path / "new")
    with zipfile.ZipFile(tmp_path / "new/part.zip") as archive:
        assert [archive.read(name) for name in archive.namelist()] == [b"", NEW, b"x", NEW]
    migrate_file(converter, old / "part.zip", tmp_path / "unpacked")
    assert [path.read_bytes() for path in sorted((tmp_path / "unpacked/in").iterdir())] == [b"x", NEW]


def test_a_linked_subfolder_is_read_and_other_links_are_named(sample_graph, converter, old, tmp_path):
    (tmp_path / "elsewhere").mkdir()
    (tmp_path / "elsewhere/b.prop").write_bytes(OLD * 2)
    for name, target in {"linked": "../elsewhere", "lost": "nowhere", "up": ".."}.items():
        (old / name).symlink_to(target)
    named = [f"{old}/lost (broken link)", f"{old}/up (circular link)"]

    checker = Checker(sample_graph)
    assert (len(list(checker.check([old]))), checker.passed_over) == (3, named)
    added = Corpora(tmp_path / "workspace").add("x", old)
    assert (added.totals.instances, list(added.unknown_files)) == (3, named)
    assert migrate_file(converter, old, tmp_path / "new").copied == named
    assert (tmp_path / "new/linked/b.prop").read_bytes() == NEW * 2
    assert (tmp_path / "elsewhere/b.prop").read_bytes() == OLD * 2


def test_check_names_what_it_does_not_read(cli, sample_graph_folder, tmp_path):
    folder = shutil.copytree(INPUTS / "skel-beside-prop", tmp_path / "corpus")
    (folder / "README").write_text("Our corpus.")
    (folder / "doc_01.ann").write_text("T1\tARG0 0 4\tInes\n")
    result = cli("check", "corpus", graph=sample_graph_folder, cwd=tmp_path)
    assert "doc_01.ann:1: unread not checked: it is brat's stand-off format" in result.stdout
    assert f"Passed over: {Path('corpus/README')}." in result.stderr


@pytest.mark.parametrize("source", ["", "a.prop"])
def test_of_two_migrations_onto_one_name_the_second_fails(converter, old, tmp_path, monkeypatch, source):
    convert, rival = converter.convert, tmp_path / "new"

    def convert_while_the_rival_finishes(*use):
        rival.write_text("first") if source else rival.mkdir()
        return convert(*use)

    monkeypatch.setattr(converter, "convert", convert_while_the_rival_finishes)
    with pytest.raises(OutputExistsError):
        migrate_file(converter, old / source, rival)
    assert rival.read_text() == "first" if source else not list(rival.iterdir())


@pytest.mark.skipif(os.name == "nt", reason="needs SIGKILL")
@pytest.mark.parametrize("source", ["old", "old/a.prop"])
def test_the_next_run_clears_up_after_a_killed_one(cli, sample_graph_folder, old, tmp_path, source):
    arguments = ["migrate", "--from", "2.1.5", source, "-o", "new", "--graph", str(sample_graph_folder)]
    code = (
        "import os; from lexgraph.cli import main; from lexgraph.migration import Converter;"
        "Converter.convert = lambda *use: os.kill(os.getpid(), 9); main()"
    )
    assert (
        subprocess.run([sys.executable, "-c", code, *arguments], cwd=tmp_path).returncode == -signal.SIGKILL
    )
    assert [path.suffix for path in tmp_path.iterdir() if path != old] == [".part"]
    assert cli(*arguments, cwd=tmp_path).returncode == 0
    assert sorted(path.name for path in tmp_path.iterdir()) == ["new", "old"]
