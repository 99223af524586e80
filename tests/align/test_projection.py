from hypothesis import given
from hypothesis import strategies as st

from lexgraph.align.inference import Correspondences
from lexgraph.align.pipeline import current, keep_compared
from lexgraph.align.scenarios import Scenarios
from lexgraph.align.state import Links, State
from lexgraph.align.update import update
from lexgraph.ids import id_of, owner_of, whole_of
from lexgraph.model import (
    AlignedLexicon,
    ArgumentPair,
    Binding,
    DirectMapping,
    Judged,
    Lexicon,
    Link,
    Location,
    Membership,
    Metaframe,
    Role,
    Roleset,
)
from lexgraph.resolve.inventory import Inventory


def roleset(key, flags=()):
    roles = tuple(Role(f"{key}.ARG{number}", f"ARG{number}", "") for number in range(3))
    return Roleset(key, id_of(key), "", "", roles, Location(""), flags=flags)


def counterpart(subject, relation, target, pairs, status="accepted"):
    """`pairs` such as "00 11": the subject's number, then the target's."""
    roles = [(f"{subject}.ARG{own}", "counterpart", f"{target}.ARG{other}") for own, other in pairs.split()]
    whole = Link(subject, relation, target, "stated", ("finnish",), status=status)
    return [whole, *(Link(*ends, "stated", ("finnish",)) for ends in roles)]


def member(key, *metaroles):
    bindings = tuple(Binding(f"{key}.ARG{n}", metarole, 1.0, "") for n, metarole in enumerate(metaroles))
    return Membership(key, bindings, metaroles[0], 1.0, "stated", ("framenet",), paraphrase_of=key)


TRADE = Metaframe(
    "fn.Trade",
    "fn:Trade",
    ("buyer", "goods", "seller"),
    (member("pb:buy.01", "buyer", "goods"), member("pb:sell.01", "seller", "goods", "buyer")),
    relations=(("pb:buy.01", "converse", "pb:sell.01"), ("pb:sell.01", "converse", "pb:buy.01")),
)


def join(links, exclusive=(), mappings=(), subjects=None):
    keys = {"pb:buy.01", "pb:sell.01"} | {end for one in (*links, *mappings) for end in one[:3] if end}
    keys = sorted(key for key in keys if ":" in key and ".ARG" not in key and not key.startswith("fn:"))
    rolesets = [roleset(key, ("exclusive-arguments",) if key in exclusive else ()) for key in keys]
    state, lexicon = State(), Lexicon(rolesets=rolesets)
    for name, value in (
        ("targets", Lexicon()),
        ("subjects", subjects),
        ("scenarios", Scenarios(Inventory(lexicon), ())),
    ):
        state.fixed.put(name, value)
    for one in rolesets:
        own = [Judged(link, 0) for link in links if whole_of(link.subject) == one.key]
        state.rolesets.put(one.key, one)
        state.links.put(one.key, Links(tuple(own)))
    compared = Correspondences([TRADE], mappings)
    keep_compared(state, lexicon, compared)
    update(state, keys)
    alignment = current(state, AlignedLexicon(), compared.mappings.values())
    known = Correspondences(alignment.metaframes, alignment.mappings)
    known.carried = [link for key in keys for link in state.links[key].carried]
    return known


def aligned(known, left, right):
    return " ".join(sorted(pair.left[-1] + pair.right[-1] for pair in known.answer(left, right).pairs))


def test_a_translation_meets_the_converse_and_keeps_a_role_that_no_metaframe_binds():
    known = join(counterpart("fi:ostaa.1", "translation", "pb:buy.01", "00 11 22"))
    assert aligned(known, "fi:ostaa.1", "pb:sell.01") == "02 11"
    assert aligned(known, "fi:ostaa.1", "pb:buy.01") == "00 11 22"
    assert [known.answer("fi:ostaa.1", key).relation for key in ("pb:buy.01", "pb:sell.01")] == [
        "same",
        "converse",
    ]
    assert known.memberships["fi:ostaa.1"]["fn.Trade"].sources == ("finnish", "framenet")


def test_a_direct_mapping_needs_no_metaframe_of_its_own():
    known = join(counterpart("fi:sulkeutua.1", "automativeOf", "fi:sulkea.1", "11"))
    assert list(known.metaframes) == ["fn.Trade"]
    pair = ArgumentPair("ARG1", "ARG1", 1.0, "stated")
    assert known.answer("fi:sulkea.1", "fi:sulkeutua.1")[:2] == ("causes", (pair,))


def test_a_label_of_its_translation_holds_for_a_frameset():
    pairs = (ArgumentPair("ARG0", "ARG1", 0.9, "curated"),)
    label = DirectMapping("pb:own.01", "pb:buy.01", "caused-by", pairs, "curated", ("curated",), "")
    known = join(counterpart("fi:ostaa.1", "translation", "pb:buy.01", "21"), mappings=[label])
    pair = ArgumentPair("ARG2", "ARG0", 0.9, "curated")
    assert known.answer("fi:ostaa.1", "pb:own.01")[:2] == ("causes", (pair,))


def test_paraphrases_form_no_chain():
    pairs = (ArgumentPair("ARG0", "ARG0", 0.9, "inferred"),)
    ends = ("pb:a.01", "pb:buy.01"), ("pb:b.01", "pb:a.01")
    known = join([], mappings=[DirectMapping(*two, "same", pairs, "curated", (), "") for two in ends])
    assert aligned(known, "pb:a.01", "pb:sell.01") == "02"
    assert aligned(known, "pb:b.01", "pb:buy.01") == ""
    assert list(known.memberships["pb:b.01"]) == ["pb.b.01"]


def test_a_draft_reaches_english_through_the_frameset_it_copies():
    links = counterpart("draft:a.1", "copyOf", "fi:myydä.1", "00 11") + counterpart(
        "fi:myydä.1", "translation", "pb:sell.01", "00 11"
    )
    assert aligned(join(links), "draft:a.1", "pb:buy.01") == "11"


def test_a_rejected_translation_does_not_return_as_a_model():
    links = counterpart("fi:a.1", "translation", "pb:buy.01", "00", "rejected") + counterpart(
        "fi:a.1", "modelledOn", "pb:buy.01", ""
    )
    assert aligned(join(links), "fi:a.1", "pb:buy.01") == ""


def test_the_two_exceptions_are_recorded():
    links = counterpart("fi:pukeutua.1", "translation", "pb:sell.01", "00 01")
    links += counterpart("fi:liikkua.1", "translation", "pb:sell.01", "01 11")
    known = join(links, exclusive={"fi:liikkua.1"})
    bindings = [
        b for metaframe in known.metaframes.values() for one in metaframe.members for b in one.bindings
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
        *counterpart("fi:ostaa.1", "translation", "pb:buy.01", "10"),
        *counterpart("fi:ostattaa.1", "causativeOf", "fi:ostaa.1", "11"),
    ]
    new = join(given_links).carried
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
    st.integers(1, 3),
)


@given(st.dictionaries(ends.filter(lambda pair: pair[0] < pair[1]), pairings))
def test_every_counterpart_aligns_with_exactly_its_own_pairs(mappings):
    known = join(
        [link for (a, b), pairs in mappings.items() for link in counterpart(a, "translation", b, pairs)]
    )
    assert {pair: aligned(known, *pair) for pair in mappings} == mappings
    assert aligned(known, "pb:buy.01", "pb:sell.01") == "02 11"
    assert aligned(known, "pb:buy.01", "pb:eat.01") == ""
    for metaframe in known.metaframes.values():
        for one in metaframe.members:
            assert len({binding.metarole for binding in one.bindings}) == len(one.bindings)
            assert all(owner_of(b.role) == one.roleset for b in one.bindings)


def test_a_ring_of_copies_ends():
    links = counterpart("draft:a.1", "copyOf", "draft:b.1", "01") + counterpart(
        "draft:b.1", "copyOf", "draft:a.1", "10"
    )
    assert aligned(join(links), "draft:a.1", "draft:b.1") == "01"


def test_a_weak_guess_at_a_paraphrase_joins_no_metaframe():
    pairs = (ArgumentPair("ARG0", "ARG0", 0.4, "inferred"),)
    known = join([], mappings=[DirectMapping("pb:a.01", "pb:buy.01", "same", pairs, "inferred", (), "")])
    assert list(known.memberships["pb:a.01"]) == ["pb.a.01"]


def test_a_frameset_without_the_causer_is_no_paraphrase_of_a_causative():
    pairs = tuple(ArgumentPair(name, name, 0.9, "curated") for name in ("ARG0", "ARG1"))
    label = DirectMapping("pb:drown.02", "pb:kill.01", "same", pairs, "curated", ("curated",), "")
    links = counterpart("fi:hukkua.1", "translation", "pb:drown.02", "11")
    links += counterpart("fi:hukuttaa.1", "translation", "pb:drown.02", "00 11")
    known = join(
        links, mappings=[label], subjects={"pb:drown.02": "pb:drown.02.ARG1", "pb:kill.01": "pb:kill.01.ARG0"}
    )
    relations = [known.answer(key, "pb:kill.01").relation for key in ("fi:hukkua.1", "fi:hukuttaa.1")]
    assert relations == ["caused-by", "same"]
