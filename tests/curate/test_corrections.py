"""A corrected pair is corrected everywhere, or the user is asked which role is misplaced."""

import pytest

import lexgraph


def column(graph, id, argument):
    """Who fills the same metarole, by the catalogue's query."""
    return {
        (row["roleset"], row["its_argument"]) for row in graph.query("participant", of=id, argument=argument)
    }


def cells(graph, focus, id):
    (row,) = [row for row in graph.metaframes(focus)[0].rows if row.roleset.id == id]
    return {binding.role: binding.metarole for binding in row.bindings}


def test_the_misplaced_role_moves_for_everyone(graph):
    graph.reviews.accept("sell.01.ARG3", "buy.01.ARG1", misplaced="sell.01")
    assert ("sell.01", "ARG3") in column(graph, "buy.01", "ARG1") and ("sell.01", "ARG1") not in column(
        graph, "buy.01", "ARG1"
    )
    assert cells(graph, "pay.01", "sell.01") == {"ARG0": "Seller", "ARG2": "Buyer", "ARG3": "Goods"}
    for seller, buyer in ("sell.01", "buy.01"), ("sell.01", "ostaa.1"), ("myydä.1", "ostaa.1"):
        assert graph.align(seller, buyer).summary == "ARG0=ARG2 ARG2=ARG0 ARG3=ARG1"
    assert not graph.reviews.questions()


def test_a_role_follows_a_partner_that_another_review_moved(graph):
    graph.reviews.accept("pay.01.ARG1", "sell.01.ARG3", misplaced="pay.01")
    graph.reviews.accept("sell.01.ARG3", "buy.01.ARG1", misplaced="sell.01")
    graph.reviews.accept("myydä.1.ARG3", "buy.01.ARG1")
    assert {("pay.01", "ARG1"), ("myydä.1", "ARG3")} <= column(graph, "buy.01", "ARG1")
    assert not graph.reviews.questions()


def test_where_nothing_tells_which_is_misplaced_no_table_pairs_them_and_the_user_is_asked(graph):
    others = [graph.align(id, "pay.01").summary for id in ("buy.01", "sell.01")]
    graph.reviews.reject("buy.01.ARG3", "sell.01.ARG3")
    assert ("sell.01", "ARG3") not in column(graph, "buy.01", "ARG3")
    assert ("buy.01", "ARG3") not in column(graph, "sell.01", "ARG3")
    assert sum("ARG3" in cells(graph, "pay.01", id) for id in ("buy.01", "sell.01")) == 1
    assert [graph.align(id, "pay.01").summary for id in ("buy.01", "sell.01")] == others
    assert [set(question.roles) for question in graph.reviews.questions()] == [
        {"pb:buy.01.ARG3", "pb:sell.01.ARG3"}
    ]

    graph.reviews.reject("buy.01.ARG3", "sell.01.ARG3", misplaced="buy.01")
    assert not graph.reviews.questions()
    assert "ARG3" in cells(graph, "pay.01", "sell.01") and "ARG3" not in cells(graph, "pay.01", "buy.01")
    assert "ARG3=" not in graph.align("ostaa.1", "pay.01").summary


def test_a_role_that_a_review_has_placed_is_not_the_misplaced_one(graph):
    graph.reviews.accept("buy.01.ARG3", "Commerce_buy.Money")
    graph.reviews.reject("buy.01.ARG3", "sell.01.ARG3")
    assert not graph.reviews.questions() and "ARG3" not in cells(graph, "pay.01", "sell.01")


def test_a_reviewed_relation_keeps_the_pairs(graph):
    before = graph.align("feed.01", "eat.01")
    graph.reviews.accept("feed.01", "eat.01", relation="causativeOf")
    after = graph.align("feed.01", "eat.01")
    assert before and (after.summary, after.relation) == (before.summary, "causes")
    assert all(new.evidence.endswith(old.evidence) for old, new in zip(before, after, strict=True))
    first, *rest = before
    graph.reviews.accept(f"feed.01.{first.left}", f"eat.01.{first.right}")
    assert [pair.origin for pair in graph.align("feed.01", "eat.01")] == [
        "reviewed",
        *(p.origin for p in rest),
    ]


@pytest.mark.parametrize("other", ["sell.01", "ostaa.1", "myydä.1"])
def test_each_pair_keeps_its_own_grounds_when_another_is_reviewed(graph, other):
    first, second, *rest = graph.align("buy.01", other)
    graph.reviews.accept(f"buy.01.{first.left}", f"{other}.{first.right}", note="plainly")
    graph.reviews.accept(f"buy.01.{second.left}", f"{other}.{second.right}", note="surely")
    accepted, _, *unjudged = after = graph.align("buy.01", other)
    assert "plainly" in accepted.evidence and "surely" not in accepted.evidence
    for old, new in zip(rest, unjudged, strict=True):
        assert set(old.evidence.split()) <= set(new.evidence.split()) and "review" not in new.evidence
    rows = graph.query("align", left="buy.01", right=other)
    assert [row["evidence"] for row in rows] == [pair.evidence for pair in after]


def test_a_label_of_its_base_does_not_bring_back_a_role_that_has_moved(graph):
    graph.reviews.reject("myydä.1.ARG3", "Commerce_sell.Money")
    assert graph.align("myydä.1", "buy.01").summary == "ARG0=ARG2 ARG1=ARG1 ARG2=ARG0"
    graph.reviews.undo()
    graph.reviews.accept("myydä.1.ARG3", "pay.01.ARG3", misplaced="myydä.1")
    assert graph.align("myydä.1", "buy.01").summary == "ARG0=ARG2 ARG2=ARG0 ARG3=ARG1"


def test_a_labelled_pair_that_never_rested_on_a_roles_place_stays(real_graph_folder, workspace):
    """Both subjects are the Competitor, and yet the label has the loser of one as the loser of the other."""
    graph = lexgraph.open(real_graph_folder, workspace=workspace)
    before = graph.align("win.01", "lose.03").summary
    graph.reviews.accept("win.01.ARG0", "lose.03.ARG2", misplaced="lose.03")
    assert graph.align("win.01", "lose.03").summary == before == "ARG0=ARG2 ARG2=ARG1 ARG4=ARG0"


def test_a_reviewed_relation_takes_no_pair_and_no_main_metaframe_away(real_graph_folder, workspace):
    graph = lexgraph.open(real_graph_folder, workspace=workspace)
    graph.reviews.accept("bob.01.ARG1", "snap.07.ARG2", misplaced="snap.07")
    graph.reviews.reject("bob.01.ARG0", "modes_of_being_with_motion-47.3.Agent")
    before = graph.align("bob.01", "snap.07").summary, graph.metaframes("bob.01")[0].id
    graph.reviews.accept("bob.01", "snap.07", relation="causativeOf")
    assert (graph.align("bob.01", "snap.07").summary, graph.metaframes("bob.01")[0].id) == before


def test_a_translation_that_crosses_subject_and_object_is_a_converse(graph):
    graph.drafts.create(
        "gustar", copy="love.01", language="es", counterparts={"ARG0": "ARG1", "ARG1": "ARG0"}
    )
    graph.drafts.create("amar", copy="love.01", language="es")
    answers = [graph.align(id, "love.01") for id in ("gustar.01", "amar.01")]
    assert [(one.relation, one.summary) for one in answers] == [
        ("converse", "ARG0=ARG1 ARG1=ARG0"),
        ("same", "ARG0=ARG0 ARG1=ARG1"),
    ]
    assert graph.align("gustar.01", "amar.01").relation == "converse"


def test_an_export_calls_only_the_judged_pair_reviewed(graph, tmp_path):
    graph.reviews.accept("buy.01.ARG0", "sell.01.ARG2")
    graph.export(tmp_path / "all.sssom.tsv")
    lines = (tmp_path / "all.sssom.tsv").read_text("utf-8").splitlines()
    assert [line.split("\t")[0] for line in lines if "MappingReview" in line] == ["pb:buy.01.ARG0"]


def test_a_reviewed_mapping_reveals_no_source_that_an_export_leaves_out(graph, tmp_path):
    graph.drafts.create("wug", copy="buy.01")
    graph.reviews.accept("wug.01.ARG0", "sell.01.ARG2")
    assert "Commerce_buy" in graph.align("wug.01", "sell.01")[1].evidence
    graph.export(tmp_path / "some.nt", only="propbank,curated,semlink,verbnet,drafts,reviews")
    assert "Commerce_buy" not in (tmp_path / "some.nt").read_text("utf-8")
