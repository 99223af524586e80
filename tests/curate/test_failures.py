"""A save that is killed, or finds the disk full, leaves the last good state."""

import errno
import os
import subprocess
import sys

import pytest

from lexgraph.curate.saving import SaveError
from lexgraph.places import REVIEWS_FILE

# Dies with its lock held, at the last moment before or the first after its file takes the old one's place.
KILLED = """
import os, pathlib, sys
from lexgraph.cli import main
rename, moment = pathlib.Path.replace, sys.argv.pop(1)
def replace(*paths):
    if paths[1].suffix not in (".tsv", ".xml"):
        return rename(*paths)
    moment == "after" and rename(*paths)
    os.kill(os.getpid(), 9)
pathlib.Path.replace = replace
main()
"""
EDITS = {
    "review": ("review", "reject", "buy.01", "sell.01"),
    "batch": ("draft", "new", "wug", "blick", "dax", "zup", "--copy", "eat.01"),
}


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize(("moment", "saved"), [("before", 0), ("after", 4)])
def test_a_killed_save_is_all_or_nothing(
    sample_graph_folder, workspace, reviews, drafts, edit, moment, saved
):
    reviews.accept("eat.01", "Ingestion")
    places = ["--graph", sample_graph_folder, "--workspace", workspace]
    killed = subprocess.run([sys.executable, "-c", KILLED, moment, *places, *EDITS[edit]], check=False)
    assert killed.returncode == -9
    assert len([*reviews, *drafts]) == 1 + saved
    reviews.accept("buy.01", "Commerce_buy")
    drafts.create("fep", copy="eat.01")
    assert not list(workspace.rglob("*.part"))


def test_a_write_that_stops_halfway_changes_nothing(cli, sample_graph_folder, workspace, reviews):
    resource = pytest.importorskip("resource")

    def contents():
        return {
            path: path.read_bytes() for path in workspace.rglob("*") if path.is_file() and path.stat().st_size
        }

    reviews.accept("eat.01", "Ingestion")
    before, written = (workspace / REVIEWS_FILE).read_bytes(), contents()
    for edit in EDITS.values():
        result = cli(
            *edit,
            graph=sample_graph_folder,
            workspace=workspace,
            preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (len(before) + 50,) * 2),
        )
        assert (result.returncode, result.stderr.count("\n")) == (1, 1)
        assert "nothing was changed" in result.stderr
    assert contents() == written


def test_on_a_full_disk_the_form_comes_back_with_its_note(client, reviews, monkeypatch):
    def full(descriptor):
        raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    reviews.accept("eat.01", "Ingestion")
    monkeypatch.setattr(os, "fsync", full)
    form = {"subject": "buy.01", "object": "Commerce_buy", "action": "reject", "note": "a long thought"}
    response = client.post("/edit/review", data=form)
    assert response.status_code == 507
    assert "No space left" in response.text
    assert ">a long thought</textarea>" in response.text
    with pytest.raises(SaveError):
        reviews.withdraw("eat.01", "Ingestion")
    assert len(list(reviews)) == 1
