import pytest
from click.testing import CliRunner

from lexgraph import LexgraphError
from lexgraph.annotate.readings import Argument, place_of
from lexgraph.annotations.formats import FORMATS, format_of, read_annotations
from lexgraph.annotations.writing import WRITTEN
from lexgraph.archives import InputFile
from lexgraph.checker import check
from lexgraph.cli import lexgraph as command
from lexgraph.label.trees.training import training_sentences


def state(work, at):
    work.refresh()
    return work.states[place_of(at)]


@pytest.fixture
def adjudicator(task):
    return task.adjudicator()


@pytest.fixture
def annotated(ann, ben):
    for each in (ann, ben):
        each.label("2:2", verdict="auxiliary")
        each.label("2:3", "sell.01", "ARG0:1 ARG1:4")
    ann.label("1:2", "buy.01", "ARG0:1 ARG1:4 ARG2:6")
    ben.label("1:2", "buy.01", "ARG0:1 ARG1:3-4 ARGM-LOC:6")


def test_agreements_are_merged_and_the_rest_waits(annotated, adjudicator, ann, ben):
    ann.label("3:2", "buy.01", "ARG0:1?")
    ben.label("3:2", "buy.01", "ARG0:1")
    ben.label("3:5", "eat.01")
    assert {str(each.at): each.state for each in adjudicator.occurrences()} == {
        **{"1:2": "disputed", "2:2": "agreed", "2:3": "agreed"},
        **{"3:2": "unsure", "3:5": "added", "4:2": "waiting"},
    }
    assert adjudicator.reading("1:2").arguments == (Argument("ARG0", 1), Argument("ARG1", 4))
    ben.undo()
    assert len(adjudicator.occurrences()) == len(ann.occurrences()) == 5


def test_a_decision_comes_back_if_a_reading_changes(annotated, adjudicator, ben):
    adjudicator.label("1:2", "buy.01", "ARG0:1 ARG1:4 ARG2:6")
    assert state(adjudicator, "1:2") == "decided"
    ben.label("1:2", "buy.01", "ARG0:1 ARG1:4 ARG3:6")
    assert state(adjudicator, "1:2") == "changed"
    adjudicator.label("1:2", "buy.01", "ARG0:1 ARG1:4 ARG2:6")
    assert state(adjudicator, "1:2") == "decided"


def test_a_roleset_that_changes_brings_its_instances_back(graph, annotated, ann, ben, adjudicator):
    graph.drafts.create("rent", copy="buy.01")
    for each in (ann, ben, adjudicator):
        each.label("4:2", "rent.01", "ARG0:1")
    graph.drafts.edit("rent.01", notes=["seen in advertisements"])
    assert (state(ann, "4:2"), state(adjudicator, "4:2")) == ("done", "decided")
    graph.drafts.edit("rent.01", roles=["ARG0=landlord"])
    assert [state(each, "4:2") for each in (ann, ben, adjudicator)] == ["changed"] * 3
    assert (state(ann, "1:2"), ann.reading("4:2").arguments) == ("done", (Argument("ARG0", 1),))
    ann.label("4:2", "rent.01", "ARG0:1")
    assert state(ann, "4:2") == "done"
    graph.drafts.delete("rent.01")
    assert state(ann, "4:2") == "changed"


def test_agreement_is_what_corpus_compare_gives(graph, annotated, task, adjudicator, tmp_path):
    adjudicator.label("1:2", "buy.01", "ARG0:1 ARG1:4 ARG2:6")
    for name in ("ann", "ben"):
        task.export(tmp_path / f"{name}.conllu", annotator=name)
    compared, agreement = (
        graph.corpora.compare(tmp_path / "ann.conllu", tmp_path / "ben.conllu"),
        task.agreement(),
    )
    for by in ("measure", "role", "verb", "decision"):
        assert [row[2:] for row in agreement.table(by) if row[:2] == ("ann", "ben")] == compared.table(by)
    assert [row[:4] for row in agreement.table()][1:] == [
        ("adjudicated", "ann", 3, 3),
        ("adjudicated", "ben", 3, 2),
    ]


@pytest.mark.parametrize("mark", ["heads", "spans"])
@pytest.mark.parametrize("format", WRITTEN)
def test_every_format_is_read_back_and_passes_check(graph, text, tmp_path, mark, format):
    task = graph.tasks.new("t", text, "ann", language="en", mark=mark)
    given = "ARG0:1 ARG1:4 ARG2:6" if mark == "heads" else "ARG0:1 ARG1:3-4 ARG2:5-6"
    task.annotator("ann").label("1:2", "buy.01", given)
    made = task.export(path := tmp_path / f"out{FORMATS[format].suffixes[0]}")
    assert (made.format, made.unfinished, made.omitted_sentences) == (format, {"waiting": 4}, 3)
    ((predicate,),) = (
        each.predicates for each in read_annotations(InputFile(path), format_of(InputFile(path)))
    )
    places = [filler.head or filler.span for filler in predicate.fillers]
    assert predicate.roleset == "buy.01" and places in ([1, 4, 6], [(1, 1), (3, 4), (5, 6)])
    assert check(graph, path) == []


def test_finnish_plain_text_is_exported_with_its_own_lexicon(graph, tmp_path):
    (tmp_path / "fi.txt").write_text("Aino ostaa kanootin. Eero maksoi sen.", "utf-8")
    task = graph.tasks.new("fi", tmp_path / "fi.txt", "ann")
    task.annotator("ann").label("2:2", "maksaa.1", "ARG0:1")
    for format in WRITTEN:
        task.export(path := tmp_path / f"out{FORMATS[format].suffixes[0]}")
        assert check(graph, path) == [], format
    assert (
        "maksoi\tmaksaa" in (written := (tmp_path / "out.conllu").read_text())
        and "PBSENSE=maksaa.1" in written
    )


def test_an_unfinished_sentence_is_not_learnt_from(graph, annotated, task, ann, adjudicator, tmp_path):
    adjudicator.label("1:2", "buy.01", "ARG0:1")
    adjudicator.label("4:2", "sell.01", lemma="sell")
    ann.undo(), ann.undo(), ann.undo()
    ann.label("2:3", "sell.01", "ARG0:1 ARG1:4")
    ann.label("1:2", "buy.01", "ARG0:1 ARG1:4 ARG2:6")
    assert task.export(path := tmp_path / "out.conllu").partial_sentences == 1
    assert "rent\tsell\tVERB" in path.read_text()
    assert (
        len(training_sentences([path], passed_over := [])) == 2
        and "not fully annotated (1)" in passed_over[0]
    )
    assert task.export(path, finished_only=True).sentences == 2


def test_an_export_replaces_only_its_own_file(annotated, task, text, ann):
    with pytest.raises(LexgraphError, match="exists"):
        task.export(text)
    with pytest.raises(LexgraphError, match="another folder"):
        task.export(ann.file.path, force=True)


def test_the_commands(sample_graph_folder, workspace, annotated, tmp_path):
    def run(*arguments):
        places = ["--graph", sample_graph_folder, "--workspace", workspace]
        result = CliRunner().invoke(command, [*map(str, [*places, *arguments])])
        return " ".join(f"{result.output} {result.exception or ''}".split())

    assert "harbour en ann, ben 5 2 1 2" in run("annotate", "list")
    assert "buy,2,1,0,0,1" in run("annotate", "list", "harbour", "--annotator", "ann", "--format", "csv")
    assert "ann ben 3 2 1.00" in run("annotate", "adjudicate", "harbour", "--agreement", "annotator")
    unfinished = "Unfinished: 3 of 5 occurrences (1 disputed, 2 with an annotator)."
    assert unfinished in run("annotate", "export", "harbour", tmp_path / "out.conllu")
    assert "they have ann, ben" in run("serve", "--edit", "--annotator", "anne")
    assert "needs --edit" in run("serve", "--annotator", "ann")


@pytest.mark.parametrize("format", WRITTEN)
def test_every_format_keeps_hashtags_and_names_what_is_unfinished(graph, tmp_path, format):
    (tmp_path / "post.txt").write_text("We buy # 1 and sell #canoes", "utf-8")
    task = graph.tasks.new("post", tmp_path / "post.txt", "ann", language="en")
    task.annotator("ann").label("1:2", "buy.01", "ARG1:3-4")
    task.export(path := tmp_path / f"out{FORMATS[format].suffixes[0]}")
    (sentence,) = read_annotations(InputFile(path), format)
    assert len(sentence.words) == 8 and "# lexgraph_unfinished = 6" in sentence.comments

    # A second pass over that export finishes the sentence.
    again = graph.tasks.new("again", path, "ann", language="en", keep_labels=True)
    again.annotator("ann").label("1:2", "buy.01", "ARG0:1")
    again.annotator("ann").label("1:6", "sell.01")
    again.export(path)
    assert "lexgraph_" not in path.read_text()


def test_a_predicate_that_is_its_own_argument(graph, text, tmp_path):
    task = graph.tasks.new("t", text, "ann", language="en", mark="spans")
    task.annotator("ann").label("1:2", "buy.01", "ARG0:2 ARG1:3-4")
    task.export(path := tmp_path / "out.conllu")
    (sentence,) = read_annotations(InputFile(path), "conllu")
    assert [filler.head for filler in sentence.predicates[0].fillers] == [2, 4]
    with pytest.raises(LexgraphError, match="its own argument, as at 1:2"):
        task.export(tmp_path / "out.json")
