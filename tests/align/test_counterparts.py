from hypothesis import given
from hypothesis import strategies as st

from lexgraph.align import counterparts
from lexgraph.keys import id_of, owner_of
from lexgraph.model import Alignment, Binding, Lexicon, Link, Location, Membership, Metaframe, Role, Roleset


def roleset(key, flags=()):
    roles = tuple(Role(f"{key}.ARG{number}", f"ARG{number}", "") for number in range(3))
    return Roleset(key, id_of(key), "", "", roles, Location(""), flags=flags)


def tie(subject, relation, target, pairs, status="accepted"):
    """`pairs` such as "00 11": the subject's number, then the target's."""
    roles = [(f"{subject}.ARG{own}", "counterpart", f"{target}.ARG{other}") for own, other in pairs.split()]
    whole = Link(subject, relation, target, "stated", ("finnish",), status=status)
    return [whole, *(Link(*ends, "stated", ("finnish",)) for ends in roles)]


def seat(key, *metaroles):
    bindings = tuple(Binding(f"{key}.ARG{n}", metarole, 1.0, "") for n, metarole in enumerate(metaroles))
    return Membership(key, bindings, metaroles[0], 1.0, "stated", ("framenet",))


TRADE = Metaframe(
    "fn.Trade",
    "fn:Trade",
    ("buyer", "goods", "seller"),
    (seat("pb:buy.01", "buyer", "goods"), seat("pb:sell.01", "seller", "goods", "buyer")),
)


def join(links, exclusive=()):
    keys = {"pb:buy.01", "pb:sell.01"} | {end for link in links for end in (link.subject, link.object)}
    keys = sorted(key for key in keys if ".ARG" not in key and not key.startswith("fn:"))
    rolesets = [roleset(key, ("exclusive-arguments",) if key in exclusive else ()) for key in keys]
    return counterparts.join(Lexicon(rolesets=rolesets), Alignment(links=links, metaframes=[TRADE]))


def aligned(alignment, left, right):
    """As the graph answers: by the nearest metaframe that both are in."""
    shared = []
    for metaframe in alignment.metaframes:
        seats = {member.roleset: member for member in metaframe.members}
        if left in seats and right in seats:
            shared.append(
                (-seats[left].closeness * seats[right].closeness, metaframe.id, seats[left], seats[right])
            )
    if not shared:
        return ""
    *_, ours, theirs = min(shared)
    pairs = {
        a.role[-1] + b.role[-1] for a in ours.bindings for b in theirs.bindings if a.metarole == b.metarole
    }
    return " ".join(sorted(pairs))


def test_a_translation_meets_the_converse_and_keeps_a_role_that_no_metaframe_binds():
    alignment = join(tie("fi:ostaa.1", "translation", "pb:buy.01", "00 11 22"))
    assert aligned(alignment, "fi:ostaa.1", "pb:sell.01") == "02 11"
    assert aligned(alignment, "fi:ostaa.1", "pb:buy.01") == "00 11 22"
    assert alignment.metaframes[0].members[-1].sources == ("finnish", "framenet")


def test_no_metaframe_is_made_where_a_shared_one_gives_the_pairs():
    alignment = join(tie("nb:sale.01", "sourceVerb", "pb:sell.01", "00 11 22"))
    assert [metaframe.id for metaframe in alignment.metaframes] == ["fn.Trade"]


def test_a_draft_reaches_english_through_the_frameset_it_copies():
    links = tie("draft:a.1", "copyOf", "fi:myydä.1", "00 11") + tie(
        "fi:myydä.1", "translation", "pb:sell.01", "00 11"
    )
    assert aligned(join(links), "draft:a.1", "pb:buy.01") == "11"


def test_a_rejected_translation_does_not_return_as_a_model():
    links = tie("fi:a.1", "translation", "pb:buy.01", "00", "rejected") + tie(
        "fi:a.1", "modelledOn", "pb:buy.01", ""
    )
    assert aligned(join(links), "fi:a.1", "pb:buy.01") == ""


def test_the_two_exceptions_are_recorded():
    links = tie("fi:pukeutua.1", "reflexiveOf", "fi:pukea.1", "00 01 22")
    links += tie("fi:liikuttaa.1", "causativeOf", "fi:liikkua.1", "10 11")
    alignment = join(links, exclusive={"fi:liikkua.1"})
    assert aligned(alignment, "fi:liikuttaa.1", "fi:liikkua.1") == "10 11"
    bindings = [
        b for metaframe in alignment.metaframes for member in metaframe.members for b in member.bindings
    ]
    assert {b.role: b.exception for b in bindings if b.exception} == {
        "fi:pukeutua.1.ARG0": "reflexive",
        "fi:liikkua.1.ARG0": "exclusive",
        "fi:liikkua.1.ARG1": "exclusive",
    }


def test_sound_links_carry_over_a_translation_but_not_a_derivation():
    given_links = [
        Link("pb:buy.01", "frame", "fn:Buy", "stated", ("propbank",)),
        Link("pb:buy.01", "frame", "fn:Fail", "stated", ("propbank",), status="contradicted"),
        Link("pb:buy.01.ARG0", "frameElement", "fn:Buy.Buyer", "inferred", ("framenet",), confidence=0.8),
        *tie("fi:ostaa.1", "translation", "pb:buy.01", "10"),
        *tie("fi:ostattaa.1", "causativeOf", "fi:ostaa.1", "11"),
    ]
    new = join(given_links).links[len(given_links) :]
    assert [(link.subject, link.object, link.origin, link.confidence, link.sources) for link in new] == [
        ("fi:ostaa.1", "fn:Buy", "inferred", 1.0, ("finnish", "propbank")),
        ("fi:ostaa.1.ARG1", "fn:Buy.Buyer", "inferred", 0.8, ("finnish", "framenet")),
    ]


FINNISH = ["fi:a.1", "fi:b.1", "fi:c.1"]
ends = st.tuples(
    st.sampled_from(FINNISH), st.sampled_from([*FINNISH, "pb:buy.01", "pb:sell.01", "pb:eat.01"])
)
pairings = st.builds(
    lambda numbers, count: " ".join(f"{own}{other}" for own, other in enumerate(numbers[:count])),
    st.permutations("012"),
    st.integers(0, 3),
)


@given(st.dictionaries(ends.filter(lambda pair: pair[0] < pair[1]), pairings))
def test_every_tie_aligns_with_exactly_its_own_pairs(ties):
    alignment = join([link for (a, b), pairs in ties.items() for link in tie(a, "translation", b, pairs)])
    assert {pair: aligned(alignment, *pair) for pair in ties} == ties
    assert aligned(alignment, "pb:buy.01", "pb:sell.01") == "02 11"
    assert aligned(alignment, "pb:buy.01", "pb:eat.01") == ""
    for metaframe in alignment.metaframes:
        for member in metaframe.members:
            assert len({binding.metarole for binding in member.bindings}) == len(member.bindings)
            assert all(owner_of(b.role) == member.roleset for b in member.bindings)


def test_a_ring_of_copies_ends():
    links = tie("draft:a.1", "copyOf", "draft:b.1", "01") + tie("draft:b.1", "copyOf", "draft:a.1", "10")
    assert aligned(join(links), "draft:a.1", "draft:b.1") == "01"
