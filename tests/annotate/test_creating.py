import pytest

from lexgraph import LexgraphError
from lexgraph.annotate.guessing import Guesser
from lexgraph.annotations.records import Filler, Predicate
from lexgraph.curate.workspace import unread_by_curation
from lexgraph.ids import Label


def listed(work):
    return {str(each.at): each.lemma for each in work.occurrences()}


def test_lemmas_by_frequency(task, ann):
    assert [row[:5] for row in task.progress()][:2] == [("buy", 2, 2, 2, 2), ("have", 1, 1, 1, 1)]
    assert listed(ann) == {"1:2": "buy", "3:2": "buy", "2:2": "have", "4:2": "rent", "2:3": "sell"}
    assert "have, rent" in task.notes[0]


def test_plain_text_as_people_save_it(graph, tmp_path):
    (tmp_path / "a.txt").write_bytes("\ufeffAino buys it.\r\nShe looked up the look, eating.\r\n".encode())
    task = graph.tasks.new("plain", tmp_path / "a.txt", "ann")
    assert (task.settings.language, task.settings.marking) == ("en", "spans")
    assert listed(ann := task.annotator("ann")) == {"1:2": "buy", "2:2": "look", "2:7": "eat"}
    assert "pb:look_up.05" in ann.inventory.rolesets("look")


def test_a_language_that_has_only_drafts(graph, tmp_path):
    (tmp_path / "a.txt").write_text("Ana compró pan.", "utf-8")
    with pytest.raises(LexgraphError, match="no rolesets of Spanish"):
        graph.tasks.new("es", tmp_path / "a.txt", "ana", language="es")
    graph.drafts.create("comprar", copy="buy.01", language="es")
    ana = graph.tasks.new("es", tmp_path / "a.txt", "ana", language="spa").annotator("ana")
    assert listed(ana) == {"1:2": "comprar"}
    assert ana.label("1:2", "comprar.01", {"ARG0": 1}).reading.roleset == "draft:comprar.01"


@pytest.mark.parametrize(("within", "doubled"), [(False, [2, 0, 1, 0]), (True, [1, 1, 0, 1])])
def test_a_share_goes_to_both(graph, text, within, doubled):
    task = graph.tasks.new("t", text, "ann,ben", language="en", double=0.5, within_lemmas=within)
    assert [row.double for row in task.progress()] == doubled
    ann, ben = (set(listed(task.annotator(name))) for name in ("ann", "ben"))
    assert (len(ann | ben), len(ann & ben)) == (5, 3)
    with pytest.raises(LexgraphError, match="another annotator has it"):
        task.annotator("ben").label(min(ann - ben), verdict="auxiliary")


def test_nouns_and_chosen_lemmas(graph, text):
    task = graph.tasks.new("t", text, "ann", language="en", nouns=True, lemmas="Eating,sell,vend")
    assert listed(task.annotator("ann")) == {"3:5": "eating", "2:3": "sell"}
    assert task.notes == ["Not in the text: vend."]


def test_a_guess_is_recorded_and_counts_only_once_finished(graph, text, tmp_path):
    def label(file, sentences):
        return [
            [Predicate(2, "buy.01", (Filler(Label("ARG0"), 1),))] * (each.number in (1, 3))
            for each in sentences
        ]

    task = graph.tasks.new("t", text, "ann", language="en", guess=Guesser("a rule", label))
    ann = task.annotator("ann")
    assert (task.settings.guessed_by, ann.reading("1:2").roleset) == ("a rule", "pb:buy.01")
    with pytest.raises(LexgraphError, match="finished yet"):
        task.export(tmp_path / "out.conllu")
    assert ann.label("1:2", "buy.01", "ARG0:1").guess == "accepted"
    assert ann.label("3:2", "buy.01", "ARG0:1 ARG1:3").guess == "changed"
    assert task.export(tmp_path / "out.conllu").accepted_guesses == 1
    assert [row[:4] for row in task.agreement().table()] == [("adjudicated", "guess", 2, 1)]

    kept = graph.tasks.new("kept", tmp_path / "out.conllu", "ben", keep_labels=True).annotator("ben")
    assert kept.reading("2:2").as_json()["arguments"] == "ARG0:1 ARG1:3"
    blind = graph.tasks.new("blind", tmp_path / "out.conllu", "ben")
    assert not any(b"buy.01" in path.read_bytes() for path in blind.folder.iterdir())


@pytest.mark.parametrize(
    ("name", "annotators", "content", "message"),
    [
        ("../t", "ann", b"We buy.", "cannot name a task"),
        ("Harbour", "ann", b"We buy.", "already"),
        ("t", "ann,Ann", b"We buy.", "each annotator once"),
        ("t", "a/b", b"We buy.", "cannot name an annotator"),
        ("t", "ann", b"", "holds no plain text"),
        ("t", "ann", b"We buy.\ncaf\xe9", "a.txt:2: not UTF-8"),
        ("t", "ann", b"Nothing here.", "no word that may be a verb"),
        ("t", "ann", b"We buy.\n\n" + b"buy " * 1001, "a.txt:3: sentence is over the limit"),
        ("t", "ann", b"1\tWe\twe\tPRON\t_\t_\t7\tnsubj\t_\t_\n", "a.txt:1: head '7'"),
    ],
    ids=range(9),
)
def test_bad_input_leaves_no_task(graph, task, tmp_path, name, annotators, content, message):
    (tmp_path / "a.txt").write_bytes(content)
    with pytest.raises(LexgraphError, match=message):
        graph.tasks.new(name, tmp_path / "a.txt", annotators, language="en")
    assert list(task.folder.parent.iterdir()) == [task.folder]


def test_a_task_is_no_part_of_the_graph(graph, ann, workspace):
    connection = graph.connection
    ann.label("1:2", "buy.01")
    graph.refresh()
    assert graph.connection is connection
    assert list(unread_by_curation(workspace)) == []
