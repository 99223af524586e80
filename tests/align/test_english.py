"""The real lexicons: the cases that users ask about, and the gold sets."""

import pytest

from benchmarks import alignment as benchmark


def pairs(graph, left, right):
    """As "02 11": the left argument's number, then the right's."""
    return {
        pair.left[3:] + pair.right[3:]
        for pair in graph.align(left, right)
        if "M" not in pair.left + pair.right
    }


def links(thing, relation):
    return {link.object.id: link for link in thing.links if link.relation == relation}


def role(graph, roleset, label):
    return next(role for role in graph.roleset(roleset).roles if role.name == label)


@pytest.mark.parametrize(
    ("left", "right", "expected"),
    [
        ("buy.01", "sell.01", "02 11 20 33 44"),
        ("buy.01", "pay.01", "00 13 22 31"),
        ("sell.01", "pay.01", "02 13 20 31"),
        ("buy.01", "cost.01", "03 11 32"),
        ("steal.01", "rob.01", "00 12 21"),
        ("fill.01", "pour.01", "00 13 21"),
        ("lend.01", "borrow.01", "02 11 20"),
        ("teach.01", "learn.01", "02 11 20"),
        ("fear.01", "frighten.01", "01 10"),
        ("fear.01", "scare.01", "01 10"),
        ("give.01", "get.01", "02 11 20"),
        ("kill.01", "die.01", "11"),
        ("show.01", "see.01", "11 20"),
        ("convince.01", "believe.01", "10 21"),
        ("feed.01", "eat.01", "11 20"),
        ("rise.01", "fall.01", "11 22 33 44"),
        ("drop.01", "edge.01", "11 22 33 44"),
        ("fall.01", "add.03", "11 22 44"),
        ("eat.01", "sell.01", ""),
    ],
)
def test_arguments_pair_up_both_ways(real_graph, left, right, expected):
    assert pairs(real_graph, left, right) == set(expected.split())
    assert pairs(real_graph, right, left) == {pair[::-1] for pair in expected.split()}


def test_evidence_names_both_roles_and_the_way_between_them(real_graph):
    [pair] = [pair for pair in real_graph.align("buy.01", "sell.01") if pair.left == "ARG2"]
    for words in ("buy.01 ARG2", "sell.01 ARG0", "Commerce_sell.Seller", "Perspective_on"):
        assert words in pair.evidence


def test_the_nearest_metaframe_of_buy_is_the_commercial_transaction(real_graph):
    assert real_graph.metaframes("buy.01")[0].id == "fn.Commerce_scenario"


@pytest.mark.parametrize(
    ("roleset", "label", "element", "origin"),
    [
        ("buy.01", "ARG3", "Commerce_buy.Money", "inferred"),
        ("buy.01", "ARG4", "Commerce_buy.Recipient", "stated"),
        ("sell.01", "ARG0", "Commerce_sell.Seller", "stated"),
        ("pay.01", "ARG2", "Commerce_pay.Seller", "inferred"),
    ],
)
def test_a_role_has_its_frame_element(real_graph, roleset, label, element, origin):
    found = links(role(real_graph, roleset, label), "frameElement")
    assert {name: (link.origin, link.status) for name, link in found.items()} == {
        element: (origin, "accepted")
    }


def test_a_contradicted_link_stays_stated_and_does_not_spread(real_graph):
    classes = links(real_graph.roleset("fall.01"), "verbClass")
    for name in ("neglect-75.1-1", "succeed-74-3-1-1"):
        assert (classes[name].origin, classes[name].status) == ("stated", "contradicted")
    assert not real_graph.align("fall.01", "neglect.01")
    elements = links(role(real_graph, "bequeath.01", "ARG0"), "frameElement")
    statuses = [elements[f"Giving.{name}"].status for name in ("Donor", "Recipient", "Theme")]
    assert statuses == ["accepted", "contradicted", "contradicted"]


def test_a_link_to_verbnet_3_3_goes_to_the_class_that_has_the_verb_now(real_graph):
    link = links(real_graph.roleset("appeal.03"), "verbClass")["appeal-31.4-2"]
    assert (link.origin, list(link.versions)) == ("stated", ["3.3"])


def test_the_gold_sets_meet_their_targets(real_graph, shared):
    assert benchmark.report_gold(real_graph, shared / "eval")
