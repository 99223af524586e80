"""The real lexicons: the cases that users ask about, and the gold sets."""

import pytest

from evaluation import agreement, data
from evaluation.alignment import FIGURES, FromGraph, answers, blind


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
        ("buy.01", "sell.01", "02 11 20 33"),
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


@pytest.mark.parametrize(
    ("left", "relation", "right", "pair"),
    [
        ("begin.01", "same", "start.01", "00"),
        ("love.01", "opposite", "hate.01", "00"),
        ("rent.01", "converse", "rent.02", "02"),
        ("precede.01", "converse", "follow.01", "12"),
        ("seat.01", "causes", "sit.01", "11"),
        ("give.01", "causes", "have.03", "20"),
        ("inform.01", "causes", "know.01", "10"),
        ("die.01", "caused-by", "kill.01", "11"),
        ("fry.01", "sibling", "boil.01", "11"),
    ],
)
def test_the_relation_is_named(real_graph, left, relation, right, pair):
    assert real_graph.align(left, right).relation == relation
    assert pair in pairs(real_graph, left, right)


@pytest.mark.parametrize(
    ("left", "right"), [("desalinate.01", "subvert.01"), ("call.02", "give.01"), ("ignore.01", "buy.01")]
)
def test_unrelated_rolesets_are_not_aligned(real_graph, left, right):
    assert pairs(real_graph, left, right) == set()


@pytest.mark.parametrize(
    ("roleset", "target"),
    [
        ("give.01", "Infecting"),
        ("look_up.05", "Improvement_or_decline"),
        ("decompress.03", "bend-45.2"),
    ],
)
def test_another_sense_s_frame_or_class_is_not_linked(real_graph, roleset, target):
    assert target not in [
        link.object.id for link in real_graph.roleset(roleset).links if link.status == "accepted"
    ]


def test_a_spare_role_is_not_forced_on_a_spare_element(real_graph):
    assert "Purpose" not in [
        k.object.name for k in role(real_graph, "acquire.01", "ARG3").linked("frameElement")
    ]


def test_the_main_metaframe_is_the_usual_sense_with_plain_participants(real_graph):
    assert real_graph.metaframes("see.01")[0].anchor.id == "Perception"
    assert real_graph.metaframes("open.01")[0].anchor.id != "Body_movement"
    murder = next(m for m in real_graph.metaframes("murder.01")[0].members if m.roleset.id == "murder.01")
    assert ([binding.metarole for binding in murder.bindings][:2], murder.subject) == (
        ["Killer", "Victim"],
        "Killer",
    )


def test_evidence_names_both_roles(real_graph):
    [pair] = [pair for pair in real_graph.align("ostaa.1", "sell.01") if pair.left == "ARG2"]
    for words in ("buy.01 ARG2", "sell.01 ARG0", "the Seller of Commerce_sell"):
        assert words in pair.evidence


def test_the_nearest_metaframe_of_buy_is_the_commercial_transaction(real_graph):
    for roleset in ("buy.01", "purchase.01", "sell.01", "pay.01", "cost.01"):
        assert real_graph.metaframes(roleset)[0].id == "fn.Commerce_scenario"


@pytest.mark.parametrize(
    ("roleset", "label", "element", "origin"),
    [
        ("buy.01", "ARG3", "Commerce_buy.Money", "curated"),
        ("buy.01", "ARG4", "Commerce_buy.Recipient", "stated"),
        ("sell.01", "ARG0", "Commerce_sell.Seller", "stated"),
        ("pay.01", "ARG2", "Commerce_pay.Seller", "curated"),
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


# Each is some points below the measured figure, or with a minus above it.
FLOORS = {
    "pairs": {
        "written pairs, F1": 90,
        "written pairs, renumbered F1": 85,
        "written converses, F1": 85,
        "written causatives, F1": 80,
        "relation named rightly": 80,
        "drawn pairs aligned, unrelated": -26,
        "drawn pairs aligned, related": 70,
    },
    "same-frame": {
        "same frame, precision": 94,
        "same frame, F1": 80,
        "same frame, renumbered F1": 67,
    },
    "unrelated": {
        "unrelated.tsv, aligned": -2,
    },
    "links": {
        "accepted frame links that are wrong": -5,
        "common rolesets with a right frame": 96,
        "rare rolesets with a right frame": 80,
        "roles in right frames, precision": 95,
        "roles in right frames, recall": 89,
    },
}


@pytest.mark.parametrize("name", FLOORS)
def test_the_gold_sets_stay_above_their_floors(real_graph, name):
    found = FIGURES[name](answers(FromGraph(real_graph), name, data.gold(f"{name}.tsv")))
    below = {
        figure: found[figure]
        for figure, floor in FLOORS[name].items()
        if not found[figure] * (1 if floor > 0 else -1) >= floor
    }
    assert below == {}


def test_confidence_is_about_the_share_that_is_right(real_graph):
    bands, figures = blind(real_graph)
    assert len(bands) >= 3
    assert all(abs(confidence - right) <= 12 for _, confidence, right in bands.values()), bands
    assert figures["co-members that are unrelated"] <= 20


def test_every_shipped_label_fits_its_entries(real_graph):
    assert "curated" not in {source for source, _ in real_graph.finding_counts()}


def test_the_labels_confidences_are_their_measured_agreement():
    assert (agreement.FIRST / "agreement.tsv").read_text("utf-8") == agreement.table()
