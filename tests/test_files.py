"""lexgraph removes or replaces only what it wrote, whichever command writes, and however it ends."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

import lexgraph
from lexgraph import files
from lexgraph.corpus.api import Corpora
from lexgraph.errors import GraphError, InputError, LexgraphError, OutputExistsError

SENTENCE = (
    "1\tAino\tAino\tPROPN\tNNP\t_\t2\tnsubj\t_\t_\t_\tARG0\n"
    "2\tbought\tbuy\tVERB\tVBD\t_\t0\troot\t_\t_\tbuy.01\tV\n\n"
)
WRITER = """
import sys
from pathlib import Path
from lexgraph import files
with files.output(Path(sys.argv[1]), command="export") as file:
    file.write(sys.argv[2].encode())
    print(flush=True)
    input()
"""


def write(path, text, **options):
    with files.output(path, **options) as file:
        file.write(text.encode())


def start_writing(path, text):
    """A process that has begun its file, and finishes it when it is sent a line."""
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    writer = subprocess.Popen([sys.executable, "-c", WRITER, path, text], **pipes)
    assert writer.stdout.readline()
    return writer


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def plant(folder, texts):
    for name, text in texts.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text)
    return contents(folder)


def test_only_the_command_that_wrote_a_file_replaces_it(tmp_path):
    path = tmp_path / "out"
    write(path, "first", command="export")
    write(path, "second", command="export")
    for command in ("corpus tensor", ""):
        with pytest.raises(OutputExistsError, match="--force"):
            write(path, "third", command=command)
    assert contents(tmp_path) == {"out": b"second"}


def test_an_edited_output_needs_force_and_keeps_its_permissions(tmp_path):
    path = tmp_path / "out"
    write(path, "first", command="export")
    path.write_text("first, with my notes")
    path.chmod(0o600)
    with pytest.raises(OutputExistsError):
        write(path, "second", command="export")
    write(path, "second", command="export", force=True)
    assert (path.read_text(), path.stat().st_mode & 0o777) == ("second", 0o600)


def test_a_link_to_the_users_file_is_that_file(tmp_path):
    (tmp_path / "mine").write_text("precious")
    (tmp_path / "out").symlink_to("mine")
    with pytest.raises(OutputExistsError):
        write(tmp_path / "out", "new", command="export")
    assert (tmp_path / "mine").read_text() == "precious"


@pytest.mark.parametrize("make", [Path.mkdir, os.mkfifo])
def test_not_even_force_replaces_what_is_no_file(tmp_path, make):
    make(tmp_path / "out")
    with pytest.raises(LexgraphError, match="give a file's name"):
        write(tmp_path / "out", "new", force=True)


def test_a_failed_write_leaves_the_old_file(tmp_path):
    write(tmp_path / "out", "old", command="export")
    with pytest.raises(KeyboardInterrupt), files.output(tmp_path / "out", command="export") as file:
        file.write(b"half")
        raise KeyboardInterrupt
    assert contents(tmp_path) == {"out": b"old"}


@pytest.mark.parametrize("written_before", [False, True])
def test_of_two_racing_writers_one_is_refused(tmp_path, written_before):
    if written_before:
        write(tmp_path / "out", "old", command="export")
    first, second = (start_writing(tmp_path / "out", text) for text in ("first", "second"))
    first.communicate(b"\n")
    assert b"OutputExistsError" in second.communicate(b"\n")[1]
    assert (first.returncode, contents(tmp_path)) == (0, {"out": b"first"})


def test_the_next_run_clears_after_a_killed_writer_but_not_a_live_one(tmp_path):
    write(tmp_path / "out", "old", command="export")
    (tmp_path / ".lexgraph-notes.part").write_text("mine")
    live, killed = start_writing(tmp_path / "other", "live"), start_writing(tmp_path / "out", "half")
    killed.kill()
    os.waitid(os.P_PID, killed.pid, os.WEXITED | os.WNOWAIT)  # a zombie still has its number
    assert (tmp_path / "out").read_text() == "old"
    write(tmp_path / "out", "new", command="export")
    killed.communicate()
    live.communicate(b"\n")
    assert contents(tmp_path) == {"out": b"new", "other": b"live", ".lexgraph-notes.part": b"mine"}


def test_a_new_process_with_a_killed_writers_number_is_not_taken_for_it(tmp_path, monkeypatch):
    with files.scratch(tmp_path / "out") as unfinished:
        unfinished.touch()
        monkeypatch.setattr(psutil.Process, "create_time", lambda self: float("inf"))
        files.clear_unfinished(tmp_path)
        assert not unfinished.exists()


def test_export_does_not_replace_the_reviews(cli, sample_graph_folder, tmp_path):
    before = plant(tmp_path, {"reviews.sssom.tsv": "my reviews"})
    command = ("export", tmp_path / "reviews.sssom.tsv")
    refused = cli(*command, graph=sample_graph_folder)
    assert (refused.returncode, "--force" in refused.stderr, contents(tmp_path)) == (1, True, before)
    assert cli(*command, "--force", graph=sample_graph_folder).returncode == 0
    assert cli(*command, graph=sample_graph_folder).returncode == 0


def test_an_export_is_never_taken_for_reviews(cli, sample_graph_folder, tmp_path):
    command = ("export", tmp_path / "reviews.sssom.tsv", "--force")
    refused = cli(*command, graph=sample_graph_folder, workspace=tmp_path)
    assert (refused.returncode, "your reviews" in refused.stderr, contents(tmp_path)) == (1, True, {})
    # Here the export cannot know that the folder is a workspace.
    assert cli(*command, graph=sample_graph_folder).returncode == 0
    with pytest.raises(LexgraphError, match="is an export"):
        list(lexgraph.open(sample_graph_folder, workspace=tmp_path).reviews)


def test_the_tensor_replaces_only_a_tensor(tmp_path):
    plant(tmp_path, {"a.conllu": SENTENCE, "out/mine.parquet": "precious"})
    corpora, path = Corpora(tmp_path / "workspace"), tmp_path / "out/mine.parquet"
    corpora.add("x", tmp_path / "a.conllu")
    with pytest.raises(OutputExistsError):
        corpora.tensor(path)
    assert corpora.tensor(path, force=True) == corpora.tensor(path) == 1
    assert list(path.parent.iterdir()) == [path]


def test_train_replaces_its_own_input_only_by_force(cli, sample_graph_folder, tmp_path):
    before = plant(tmp_path, {"a.conllu": SENTENCE, "b.conllu": SENTENCE})
    refused = cli("train", *sorted(tmp_path.iterdir()), graph=sample_graph_folder)
    assert (refused.returncode, "--force" in refused.stderr, contents(tmp_path)) == (1, True, before)


OWN_FILES = {
    "a.conllu": SENTENCE,
    "plain.conllu": "1\tHi\thi\tINTJ\tUH\t_\t0\troot\t_\t_\n",
    ".git/HEAD": "ref",
    "counts-by-hand.parquet": "mine",
    "segments/notes.json": "mine",
}


def test_a_corpus_shares_its_folder_with_the_users_files(tmp_path):
    corpora, folder = Corpora(tmp_path), tmp_path / "corpora/mine"
    before = plant(folder, OWN_FILES)
    with pytest.raises(LexgraphError, match="no corpus is called"):
        corpora.remove("mine")
    with pytest.raises(InputError, match="holds no predicates"):
        corpora.add("mine", folder / "plain.conllu")
    assert contents(folder) == before
    for replace in (False, True):
        assert corpora.add("mine", folder / "a.conllu", replace=replace).totals.instances == 1
    assert {path.name for path in corpora.remove("mine")} == {name.split("/")[0] for name in OWN_FILES}
    assert contents(folder) == before


def test_a_corpus_that_is_removed_or_never_made_leaves_no_folder(tmp_path):
    corpora = Corpora(tmp_path / "workspace")
    plant(tmp_path, OWN_FILES)
    with pytest.raises(InputError):
        corpora.add("x", tmp_path / "plain.conllu")
    corpora.add("y", tmp_path / "a.conllu")
    assert corpora.remove("y") == [] == list(corpora.workspace.glob("corpora/[!.]*"))


@pytest.mark.parametrize("text", ['{"format": 1, "title": "mine"}', "[1, 2]", "no JSON"])
def test_the_users_own_corpus_json_is_no_corpus(tmp_path, text):
    corpora, folder = Corpora(tmp_path), tmp_path / "corpora/mine"
    before = plant(folder, {"a.conllu": SENTENCE, "corpus.json": text})
    with pytest.raises(InputError, match="is not lexgraph's"):
        corpora.add("mine", folder / "a.conllu", replace=True)
    with pytest.raises(LexgraphError, match="no corpus is called"):
        corpora.remove("mine")
    assert (list(corpora), contents(folder)) == ([], before)


@pytest.mark.parametrize("name", ["current", "current/notes.txt"])
def test_a_build_stops_at_the_users_file_named_current(cli, tmp_path, sample_sources, name):
    before = plant(tmp_path, {name: "my plans"})
    with pytest.raises(OutputExistsError, match="current"):
        lexgraph.build(tmp_path, source=sample_sources)
    assert cli("demo", "--into", tmp_path).returncode == 1
    with pytest.raises(GraphError, match="no graph in"):
        lexgraph.open(tmp_path)
    assert contents(tmp_path) == before


def test_a_forced_build_replaces_current_and_nothing_else(tmp_path, sample_sources):
    plant(tmp_path, {"current": "my plans", "build.lock": "mine"})
    assert lexgraph.build(tmp_path, source=sample_sources, force=True).roleset("buy.01")
    assert (tmp_path / "build.lock").read_text() == "mine"


def test_the_demo_replaces_a_sample_but_not_a_real_graph(cli, tmp_path, sample_graph_folder, sample_sources):
    folder = shutil.copytree(sample_graph_folder, tmp_path / "graph")
    assert cli("demo", "--into", folder).returncode == 0
    graph = lexgraph.build(folder, source={"verbnet": sample_sources["verbnet"]}, only="verbnet")
    assert "--force" in cli("demo", "--into", folder).stderr
    assert graph.build.is_current()
