"""Confirming a verdict, taking it back, and judging all pairs of two rolesets at once."""

import shlex

import pytest
from lxml import html

from lexgraph.curate import review_file
from lexgraph.curate.review_file import UNDO_FOLDER
from lexgraph.curate.saving import ConflictError, GraphBehindError
from lexgraph.curate.workspace import unread_by_curation
from lexgraph.errors import InputError, LexgraphError
from lexgraph.places import REVIEWS_FILE

PRICE = ("buy.01.ARG3", "sell.01.ARG3")


def test_each_undo_gives_back_the_file_as_it_was(reviews, workspace):
    path, states = workspace / REVIEWS_FILE, []
    reviews.reject(*PRICE, note='=not "always"', misplaced="sell.01")
    path.write_text(
        path.read_text().replace("misplaced\n", "misplaced\tauthor\n").replace("ARG3\n", "ARG3\tAino\n")
    )
    for edit in (
        lambda: reviews.accept(*PRICE),
        lambda: reviews.reject("buy.01", "sell.01", note="all", replace=True),
        lambda: reviews.accept("myydä.1", "buy.01"),
        lambda: reviews.withdraw("buy.01", "sell.01"),
    ):
        states.append(path.read_bytes())
        edit()
    for state in reversed(states):
        reviews.undo()
        assert path.read_bytes() == state
    assert not list(unread_by_curation(workspace))


def test_an_undo_never_overwrites_a_later_edit(reviews, workspace):
    first = reviews.accept("eat.01", "Ingestion", note="first").number
    second = reviews.accept("buy.01", "Commerce_buy", note="mine").number
    path = workspace / REVIEWS_FILE
    path.write_text(path.read_text().replace("mine", "by hand"))
    with pytest.raises(ConflictError, match=f"edited after change {second}.*review undo {first}"):
        reviews.undo()
    reviews.undo(first)
    assert [review.note for review in reviews] == ["by hand"]
    with pytest.raises(LexgraphError, match="undone already"):
        reviews.undo(first)

    early = reviews.accept("eat.01", "Ingestion").number
    reviews.reject("eat.01", "Ingestion")
    reviews.accept("eat.01", "Ingestion")
    with pytest.raises(ConflictError):
        reviews.undo(early)


def test_a_repeated_verdict_is_no_change_to_undo(reviews):
    assert [reviews.accept("eat.01", "Ingestion").number for _ in range(2)] == [1, 0]
    assert [row.after for row in reviews.undo().rows] == [None]
    with pytest.raises(LexgraphError, match="no change"):
        reviews.undo()


def test_only_the_latest_changes_are_recorded(reviews, workspace, monkeypatch):
    monkeypatch.setattr(review_file, "MAX_UNDOABLE", 2)
    for note in "abc":
        reviews.accept("eat.01", "Ingestion", note=note)
    assert review_file.undoable(workspace) == [3, 2]


@pytest.mark.parametrize(("text", "message"), [('{"format": 2}', "newer lexgraph"), ("[", "is no record")])
def test_a_record_that_cannot_be_read_undoes_nothing(reviews, workspace, client, text, message):
    reviews.accept("eat.01", "Ingestion")
    (workspace / UNDO_FOLDER / "1.done.json").write_text(text)
    with pytest.raises(InputError, match=message):
        reviews.undo()
    assert len(list(reviews)) == 1
    assert client.get("/edit/queue").status_code == 200


def test_a_save_leaves_the_file_parsed_as_it_would_be_read(reviews, workspace, monkeypatch):
    workspace.mkdir()
    header = "My notes\n\nsubject_id;predicate_id;predicate_modifier;object_id;z;a\n\n"
    (workspace / REVIEWS_FILE).write_text(f"{header}pb:sell.01;lg:frame;;fn:Commerce_sell;1;2\n")
    reviews.reject("myydä.1", "buy.01", note="'=a\u0308  b")
    reviews.reject("buy.01", "sell.01", misplaced="buy.01")
    read = review_file.parse(review_file.saving.read(workspace / REVIEWS_FILE))
    monkeypatch.delattr(review_file, "parse")
    assert review_file.current(workspace) == read


def test_all_pairs_leaves_single_reviews_alone_unless_told(reviews):
    reviews.reject(*PRICE, note="not always")
    reviews.accept("buy.01.ARG1", "sell.01.ARG1", note="the goods")
    change = reviews.accept("buy.01", "sell.01", note="all")
    assert [(r.verdict, r.note) for r in change.kept] == [("rejected", "not always")]
    assert [r.note for r in reviews] == ["all", "the goods", "all", "not always"]
    reviews.reject("buy.01", "sell.01", replace=True)
    assert {(r.verdict, r.note) for r in reviews} == {("rejected", ""), ("rejected", "not always")}
    with pytest.raises(LexgraphError, match="give --replace"):
        reviews.accept("buy.01", "sell.01")


def test_the_command_confirms_and_undoes(cli, sample_graph_folder, workspace):
    def run(*arguments):
        return cli("review", *arguments, graph=sample_graph_folder, workspace=workspace)

    assert "lexgraph review undo 1" in run("reject", "buy.01", "Commerce_buy").stderr
    assert run("undo").stdout.startswith("unreviewed again: buy.01 frame Commerce_buy\n")
    assert run("undo").returncode == 1


def test_a_verdict_says_what_followed_and_an_undo_takes_that_back(reviews, graph):
    effects = reviews.reject("buy.01", "Commerce_buy").effects
    assert "buy.01.ARG0 frameElement Commerce_buy.Buyer is now rejected" in effects
    assert any(effect.startswith("buy.01 leaves the metaframe") for effect in effects)
    assert any(effect.startswith("ostaa.1 frame Commerce_buy is ") for effect in effects)
    assert not graph.align("buy.01", "sell.01")
    assert "buy.01 frame Commerce_buy is now stated" in reviews.undo().effects
    assert graph.align("buy.01", "sell.01")
    assert "buy.01 and sell.01 now align as ARG0=ARG2 ARG1=ARG1 ARG2=ARG0" in reviews.reject(*PRICE).effects


def test_the_command_prints_the_question_with_the_commands_that_answer(
    cli, sample_graph_folder, workspace, graph
):
    places = ["--graph", sample_graph_folder, "--workspace", workspace]
    lines = cli("review", "reject", *PRICE, "--note", "kept", *places).stdout.splitlines()
    assert any("money paid" in line for line in lines)
    answers = [shlex.split(line) for line in lines if "--misplaced" in line]
    assert {words[words.index("--misplaced") + 1] for words in answers} == set(PRICE)
    graph.refresh()
    assert graph.reviews.queue()[0].reason == "question"
    assert "misplaced" not in cli(*answers[0][1:]).stdout
    assert [(review.note, bool(review.misplaced)) for review in graph.reviews] == [("kept", True)]


def test_a_verdict_that_the_graph_cannot_take_is_still_saved(reviews, workspace, client):
    (workspace / "drafts").mkdir(parents=True)
    (workspace / "drafts" / "broken.xml").write_text("<frameset")
    with pytest.raises(GraphBehindError, match=r"is saved, but .*broken\.xml"):
        reviews.accept("eat.01", "Ingestion")
    page = client.post(
        "/edit/review", data={"subject": "buy.01", "object": "Commerce_buy", "action": "reject"}
    )
    assert "is saved, but" in page.text
    assert html.fromstring(page.text).xpath("//td[last()]/small/text()") == ["saved", "saved"]
    assert len(list(reviews)) == 2


def test_a_draft_can_be_reviewed_at_once(reviews, drafts, graph):
    drafts.create("acquire", copy="buy.01")
    reviews.reject("acquire.01.ARG3", "buy.01.ARG3")
    assert "ARG3" not in graph.align("acquire.01", "buy.01").summary
    assert [standing.state for _, standing in reviews.standings()] == ["applied"]
