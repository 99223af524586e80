"""Frames as slots, and the definitions of alternations on frames of our own."""

import pytest

from lexgraph import data, levin
from lexgraph.similarity import nearest
from lexgraph.slots import prepositions, skeleton, slots_of, spelt


def frame(text, understood=""):
    """`V` is the verb, `at` a preposition, `+loc` a class of them, `"there` a word, `Theme+plural` a role."""
    parts = []
    for word in text.split():
        name, _, feature = word.partition("+")
        if word in ("V", "ADV"):
            parts.append(("VERB" if word == "V" else word, "", []))
        elif word[0] == '"':
            parts.append(("LEX", word[1:], []))
        else:
            parts.append(("NP" if name[:1].isupper() else "PREP", name, [f"+{feature}"] if feature else []))
    return levin.Frame(slots_of(parts), frozenset(understood.split()))


def taken(*frames, **restrictions):
    frames = [frame(each) if isinstance(each, str) else each for each in frames]
    features = {role: frozenset([feature]) for role, feature in restrictions.items()}
    return {name for name, each in levin.definitions().items() if levin.plainest(each, frames, features)}


@pytest.mark.parametrize(
    ("one", "other", "names"),
    [
        ("Agent V Theme to Recipient", "Agent V Recipient Theme", {"dative"}),
        ("Agent V Theme +dest Destination", "Agent V Destination Theme", {"dative"}),
        ("Agent V Theme from Recipient", "Agent V Recipient Theme", set()),
        ("Agent V Theme to Goal", "Agent V Recipient Theme", set()),
        ("Agent V Topic to Recipient", "Agent V Recipient Topic+that_comp", set()),
        ("Agent V Theme to Recipient", "Agent V to Recipient Theme", set()),
        ("Agent V Theme for Beneficiary", "Agent V Beneficiary Theme", {"benefactive"}),
        ("Agent V Theme +loc Destination", "Agent V Destination with Theme", {"locative"}),
        ("Agent V Patient", "Patient V", {"causative-inchoative"}),
        ("Agent V Patient", "Patient V ADV", {"middle"}),
        ("Agent V Patient", "Theme V", set()),
        ("Agent V Patient", 'Agent V "at Patient', {"conative"}),
        ("Agent V Patient", "Agent V", set()),
        ("Theme V", '"there V Theme +loc Location', {"there-insertion"}),
        ("Theme V", '"there V +loc Location Theme', {"there-insertion"}),
        ("Theme V", '"there V +path Initial_Location Theme', {"directional-there-insertion"}),
        ("Agent V with Co-Agent", "Agent+plural V", {"reciprocal"}),
        ("Agent V with Co-Agent", "Agent V", set()),
        ("Agent V Patient", "Agent V at Theme", {"conative"}),
        ("Theme V +path Trajectory", "Theme V Location", {"locative-preposition-drop"}),
        ("Agent V Theme", "Agent V Experiencer on Theme", {"possessor-ascension"}),
        ("Experiencer V Stimulus", "Experiencer V Stimulus for Attribute", {"possessor-attribute"}),
        ("Agent V Instrument against Patient", 'Agent V Patient+plural "together', {"together-reciprocal"}),
        ("Agent V Theme +path Trajectory", "Agent V Theme Result", {"resultative"}),
        ("Agent V Theme", "Agent V Theme Result", set()),  # name the ship Seafarer
    ],
)
def test_two_frames_make_an_alternation_by_their_roles_and_positions(one, other, names):
    assert taken(one, other) == taken(other, one) == names


def test_an_object_is_unspecified_only_if_it_is_understood():
    frames = "Agent V Patient", frame("Agent V", understood="Patient")
    assert taken(*frames) == {"unspecified-object"}
    assert taken(*frames, Patient="+body_part") == {"body-part-object"}


def test_causatives_are_told_apart():
    frames = "Agent V Theme", "Theme V"
    assert taken(*frames) == {"causative-inchoative"}
    assert taken(*frames, Theme="+animate") == {"induced-action"}
    assert taken(*frames, "Theme V +loc Location") == {"other-causative"}


def test_the_plainest_pair_differs_in_nothing_else():
    frames = [frame(f) for f in ("Agent V Patient with Instrument", "Patient V", "Agent V Patient")]
    assert levin.plainest(levin.definitions()["causative-inchoative"], frames, {})[:2] == (2, 1)


def test_every_name_for_roles_is_defined_and_used():
    definitions = [*levin.definitions().values(), *levin.definitions("kinds").values()]
    slots = (slot for each in definitions for pair in each.patterns for side in pair for slot in side.slots)
    assert {slot.role for slot in slots if slot.role.islower()} == data.table("alternations")["roles"].keys()


def test_a_preposition_is_spelt_alike_however_verbnet_writes_it():
    def at(category, value):
        return spelt(slots_of([("VERB", "", []), (category, value, []), ("NP", "Theme", [])]))

    assert at("LEX", "at") == at("PREP", "at") == at("PREP", "?at") == "V {at} Theme"
    assert at("PREP", "to | for") == at("PREP", "for to") == "V {for to} Theme"
    assert at("PREP", "off off of from") == "V {from off off_of} Theme"
    assert skeleton(frame("Agent V at Theme").slots) == "Agent V {*} Theme"
    assert prepositions("+dest -dest_dir") == {"into", "onto"}


def test_a_rare_trait_makes_classes_nearer_than_a_common_one():
    frames = {"a": "xy", "a-1": "xy", "b": "yq", "c": "xr", "d": "xs", "e": "xt"}
    found = nearest(
        {key: {"frame": set(own)} for key, own in frames.items()}, {key: key[0] for key in frames}
    )
    assert [other for key, other, _ in found if key == "a-1"] == ["b", "c", "d", "e"]


def test_a_definition_is_spelt_in_verbnets_roles():
    assert levin.definitions()["source-subject"].spelt() == [
        "Beneficiary V {from} Causer ~ Causer V Beneficiary"
    ]
    assert levin.definitions()["wipe"].spelt() == [
        "Agent V Theme {+src} Source|Initial_Location ~ Agent V Source|Initial_Location[-animate]"
    ]
