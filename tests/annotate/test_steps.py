"""Nobody's work is lost or doubled."""

import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

import lexgraph
from lexgraph import LexgraphError
from lexgraph.annotate.readings import Argument, Reading, argument_of
from lexgraph.curate.saving import ConflictError

WORDS = st.integers(1, 1000)


def states(work):
    return {str(each.at): each.state for each in work.occurrences() if each.state not in ("open", "waiting")}


@given(
    st.sampled_from(["ARG0", "R-ARGM-TMP"]),
    WORDS | st.just(0),
    st.tuples(WORDS, WORDS) | st.none(),
    st.booleans(),
)
def test_an_argument_is_read_as_it_was_written(label, head, span, is_unsure):
    argument = Argument(label, head or (0 if span else 1), span, is_unsure)
    assert argument_of(str(argument)) == argument


def test_undo_goes_back_step_by_step_also_after_a_restart(task, ann):
    ann.label("1:2", "buy.01", "ARG0:1")
    ann.label("2:2", verdict="auxiliary")
    ann.label("1:2", "buy.01", "ARG0:6")
    again = task.annotator("ANN")
    assert str(again.undo("once")) == str(again.undo("once")) == "1:2"
    assert again.reading("1:2").arguments == (Argument("ARG0", 1),)
    assert [str(ann.undo()), str(again.undo())] == ["2:2", "1:2"]
    assert states(ann) == {}
    with pytest.raises(LexgraphError, match="nothing to undo"):
        ann.undo()


def test_a_step_that_is_sent_again_is_saved_once(task, ann):
    reading = Reading(roleset="pb:buy.01")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda id: task.annotator("ann").save("1:2", reading, id, ""), "aaab"))
    assert len(ann.file.path.read_text().splitlines()) == 1
    with pytest.raises(ConflictError):
        ann.save("1:2", Reading("auxiliary"), "from a stale tab", "")


def test_a_line_may_be_cut_anywhere(task, ann):
    ann.label("1:2", "buy.01")
    whole = ann.file.path.read_bytes()
    ann.label("2:3", "sell.01", note="ä}")
    line = ann.file.path.read_bytes()[len(whole) :]
    for length in (1, 30, line.index("ä".encode()) + 1, line.index(b"u007d") + 5, len(line) - 2):
        ann.file.path.write_bytes(whole + line[:length])
        task.annotator("ann").label("2:2", verdict="auxiliary")
        assert states(ann) == {"1:2": "done", "2:2": "done"}
        assert ann.file.torn_lines == [2]


def test_a_file_as_an_editor_saves_it(task, ann):
    ann.label("1:2", "buy.01")
    for path in (ann.file.path, *task.folder.glob("[!.]*.*")):
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    ann.file.path.write_bytes(ann.file.path.read_bytes().strip())
    ann.graph.tasks["harbour"].annotator("ann").label("2:3", "sell.01")
    assert states(ann) == {"1:2": "done", "2:3": "done"}


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format": 1', '"format": 2', "has format 2"),
        ('"by": "ann"', '"by": "ben"', "someone else's"),
        ('"task": "', '"task": "0', "another task"),
        ('"done": true', '"done": "yes"', "true or false"),
        ("{", "<<<<<<< HEAD\n{", "keep both sides"),
    ],
)
def test_a_bad_line_is_named_and_nothing_is_written(ann, old, new, message):
    ann.label("1:2", "buy.01")
    good = ann.file.path.read_text()
    ann.file.path.write_text(bad := good + good.replace(old, new).replace('"id": "', '"id": "0'))
    with pytest.raises(LexgraphError, match=f"ann.jsonl:2: .*{message}"):
        ann.label("2:3", "sell.01")
    assert ann.file.path.read_text() == bad
    ann.file.path.write_text(good)
    assert states(ann) == {"1:2": "done"}


def test_a_changed_text_is_refused(graph, task):
    (task.folder / "text.conllu").write_text("1\tOther\t_\t_\t_\t_\t_\t_\t_\t_\n\n")
    with pytest.raises(LexgraphError, match="has changed since the task was made"):
        graph.tasks["harbour"].annotator("ann").occurrences()


@pytest.mark.parametrize(
    ("roleset", "arguments", "message"),
    [
        ("", "", "choose a roleset"),
        ("buy.01", "ARG9:1", "buy.01 has no ARG9"),
        ("buy.01", "ARGM-XYZ:1", "not a known label"),
        ("buy.01", "ARG0:7", "has 6 words"),
        ("buy.01", "ARG0:1-3", "runs over the predicate"),
        ("buy.01", "ARG1:3-5 ARG2:5-6", "overlap"),
    ],
)
def test_what_check_would_fault_cannot_be_finished(ann, roleset, arguments, message):
    with pytest.raises(LexgraphError, match=message):
        ann.label("1:2", roleset, arguments)


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_git_merges_the_work_of_two_machines(sample_graph_folder, graph, task, ann, workspace, tmp_path):
    def git(folder, *arguments):
        who = ["-c", "user.name=a", "-c", "user.email=a@example.org", "-c", "commit.gpgsign=false"]
        return subprocess.check_output(["git", "-C", folder, *who, *arguments], text=True)

    def commit(folder):
        git(folder, "add", "-A")
        git(folder, "commit", "-m", "work")

    git(workspace, "init")
    commit(workspace)
    git(tmp_path, "clone", workspace, "laptop")
    laptop = lexgraph.open(sample_graph_folder, workspace=tmp_path / "laptop").tasks["harbour"]
    ann.label("1:2", "buy.01", "ARG0:6")
    laptop.annotator("ben").label("1:2", "buy.01", "ARG0:1")
    laptop.annotator("ann").label("1:2", "buy.01", "ARG0:1")
    ann.label("2:2", verdict="auxiliary")
    graph.drafts.create("rent", copy="buy.01")
    commit(workspace)
    commit(tmp_path / "laptop")
    git(workspace, "pull", "--no-rebase", "--no-edit", tmp_path / "laptop")
    assert states(ann) == {"1:2": "done", "2:2": "done"}
    assert states(task.adjudicator()) == {"1:2": "agreed"}
    assert "lock" not in git(workspace, "ls-files")


def test_a_task_of_format_1_opens_whole(graph, workspace, tmp_path):
    shutil.copytree(Path(__file__).with_name("format-1"), workspace)
    task = graph.tasks["harbour"]
    assert states(task.annotator("ben")) == {"1:2": "done", "2:2": "done", "2:3": "unsure", "3:5": "done"}
    assert states(task.adjudicator()) == {"1:2": "decided", "2:2": "agreed", "2:3": "unsure", "3:5": "added"}
    assert task.annotator("ben").reading("2:3").note == "or vend?"
    assert task.export(tmp_path / "out.conllu").predicates == 1
