"""What holds of any alignment, on the sample lexicon and on damaged copies of it."""

import os
import pickle
import subprocess
import sys
from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexgraph import ingest
from lexgraph.align.curated import Wordings
from lexgraph.align.inference import Correspondences
from lexgraph.align.pipeline import align, current
from lexgraph.align.state import State
from lexgraph.align.update import update
from lexgraph.ids import owner_of, whole_of
from lexgraph.model import Lexicon, LinkLabel, Location, PairLabel, Review, ScenarioLabel
from lexgraph.resolve.inventory import Inventory
from lexgraph.sources import archives

ENGLISH = ("propbank", "verbnet", "framenet", "semlink", "wordnet", "curated")
BUY_SELL = {("ARG0", "ARG2"), ("ARG1", "ARG1"), ("ARG2", "ARG0"), ("ARG3", "ARG3")}


@pytest.fixture(scope="module")
def read(sample_sources, tmp_path_factory):
    parts = {
        own.source: ingest.read(own)
        for own in archives(tmp_path_factory.mktemp("none"), None, sample_sources)
    }

    def lexicon(sources=ENGLISH):
        whole = Lexicon()
        for source in sources:
            whole.add(parts[source])
        return whole

    return lexicon


def answer(alignment, left, right):
    return Correspondences(alignment.metaframes, alignment.mappings).answer(f"pb:{left}", f"pb:{right}")


def pairs(alignment, left, right):
    return {pair[:2] for pair in answer(alignment, left, right).pairs}


def links(alignment):
    return {link[:3:2]: link for link in alignment.links}


def assert_sound(lexicon, alignment):
    assert len({link[:3] for link in alignment.links}) == len(alignment.links)
    assert len({metaframe.id for metaframe in alignment.metaframes}) == len(alignment.metaframes)
    for link in alignment.links:
        assert set(link.sources) <= lexicon.versions.keys()
        if link.origin == "inferred":
            assert 0 < link.confidence <= 1 and link.evidence and link.method
            assert link.status == "suggested" or link.confidence >= 0.5
    assert len({frozenset(mapping[:2]) for mapping in alignment.mappings}) == len(alignment.mappings)
    for mapping in alignment.mappings:
        assert bool(mapping.pairs) == bool(mapping.relation) and mapping.left != mapping.right
    mains = Counter(m.roleset for metaframe in alignment.metaframes for m in metaframe.members if m.is_main)
    assert mains == Counter({m.roleset for metaframe in alignment.metaframes for m in metaframe.members})
    for metaframe in alignment.metaframes:
        for member in metaframe.members:
            metaroles = [binding.metarole for binding in member.bindings]
            assert len(set(metaroles)) == len({binding.role for binding in member.bindings}) == len(metaroles)
            assert {*metaroles, member.subject} <= {*metaframe.metaroles, ""}
            assert 0 < member.closeness <= 1 and set(member.sources) <= lexicon.versions.keys()
            for binding in member.bindings:
                assert owner_of(binding.role) == member.roleset
                assert 0 < binding.confidence <= 1 and binding.evidence


def test_a_small_lexicon_aligns_a_sale(read):
    alignment = align(read())
    assert pairs(alignment, "buy.01", "sell.01") == BUY_SELL
    assert answer(alignment, "buy.01", "sell.01").relation == "converse"
    assert pairs(alignment, "eat.01", "sell.01") == set()


def test_without_labels_framenet_s_own_relations_join_a_sale(read):
    alignment = align(read(("propbank", "framenet")))
    assert BUY_SELL - {("ARG3", "ARG3")} <= pairs(alignment, "buy.01", "sell.01") <= BUY_SELL
    assert answer(alignment, "buy.01", "sell.01").relation == "converse"
    assert "curated" not in {link.origin for link in alignment.links}


def test_a_label_is_set_aside_when_its_roleset_is_reworded(read):
    lexicon = read()
    assert answer(align(lexicon), "kill.01", "die.01").direct.origin == "curated"

    def reworded(description):
        rolesets = [
            r._replace(description=description(r)) if r.id == "kill.01" else r for r in lexicon.rolesets
        ]
        return align(replace(lexicon, rolesets=rolesets))

    assert "labels-stale" not in {f.code for f in reworded(lambda r: f"{r.description.upper()}!").findings}
    alignment = reworded(lambda r: "spend time idly")
    assert "labels-stale" in {finding.code for finding in alignment.findings}
    assert "curated" not in {mapping.origin for mapping in alignment.mappings if "pb:kill.01" in mapping[:2]}


def test_a_label_against_a_stated_link_contradicts_it_with_its_roles(read):
    lexicon = read()
    ends = "pb:sell.01", "fn:Commerce_sell"
    lexicon.link_labels = [
        k._replace(verdict="no", roles=()) if k[:2] == ends else k for k in lexicon.link_labels
    ]
    alignment = align(lexicon)
    for link in (links(alignment)[ends], links(alignment)["pb:sell.01.ARG0", "fn:Commerce_sell.Seller"]):
        assert (link.origin, link.status) == ("stated", "contradicted")
    assert [f.code for f in alignment.findings if f.subject.startswith(ends[0]) and "frame" in f.code] == [
        "frame-contradicted"
    ]


def reviewed(lexicon, *verdicts):
    state = State()
    built = align(lexicon, state)
    for table in state.tables.values():
        table.before.clear()
    keys = {whole_of(end) for verdict in verdicts for end in verdict[:3:2] if end[:3] in ("pb:", "fi:")}
    for key in keys:
        own = [Review(*verdict, "") for verdict in verdicts if key in map(whole_of, verdict[:3:2])]
        state.reviews.put(key, tuple(sorted(own)))
    update(state, keys)
    pairs = {tuple(sorted((key, other))) for key in list(state.direct) for other in state.direct[key]}
    return current(state, built, [state.unreviewed_mapping(*ends) for ends in pairs])


@pytest.mark.parametrize(
    ("subject", "relation", "target", "gone"),
    [
        ("pb:buy.01.ARG2", "frameElement", "fn:Commerce_buy.Seller", {("ARG2", "ARG0")}),
        ("pb:buy.01", "frame", "fn:Commerce_buy", BUY_SELL),
    ],
)
@pytest.mark.parametrize("with_pair_labels", [False, True])
def test_a_rejected_link_does_not_spread(read, subject, relation, target, gone, with_pair_labels):
    lexicon = read(("propbank", "framenet", "curated"))
    lexicon.pair_labels = lexicon.pair_labels if with_pair_labels else []
    alignment = reviewed(lexicon, (subject, relation, target, False))
    assert pairs(alignment, "buy.01", "sell.01") == BUY_SELL - gone


def bound(alignment, key):
    members = Correspondences(alignment.metaframes).memberships[key]
    sale = members.get("fn.Commercial_transaction")
    return {binding.role[-4:]: binding.metarole for binding in sale.bindings} if sale else None


@pytest.mark.parametrize(
    ("verdict", "bindings"),
    [
        (("pb:sell.01", "frame", "fn:Commerce_sell", False), None),
        (("fi:ostaa.1", "frame", "fn:Commerce_buy", False), None),
        (("fi:ostaa.1", "frame", "fn:Commerce_sell", False), "Buyer Goods Seller Money"),
        (("fi:ostaa.1.ARG2", "frameElement", "fn:Commerce_buy.Seller", False), "Buyer Goods Money"),
        (("fi:ostaa.1.ARG3", "frameElement", "fn:Commerce_buy.Seller", True), "Buyer Goods Seller"),
    ],
)
def test_a_projection_does_not_undo_a_review(read, verdict, bindings):
    found = bound(
        reviewed(read((*ENGLISH, "finnish")), verdict), verdict[0].removesuffix(".ARG2").removesuffix(".ARG3")
    )
    assert (found and " ".join(found.values())) == bindings


def test_accepting_a_frame_of_a_frameset_keeps_those_that_are_carried(read):
    found = links(reviewed(read((*ENGLISH, "finnish")), ("fi:ostaa.1", "frame", "fn:Ingestion", True)))
    assert found["fi:ostaa.1", "fn:Commerce_buy"].status == "accepted"


def test_a_label_against_a_stated_finnish_pair_is_a_finding(read):
    lexicon = read((*ENGLISH, "finnish"))
    ends = "fi:ostaa.1", "pb:buy.01"
    wording = Wordings(Inventory(lexicon)).digest(*ends)
    roles = tuple((name, name) for name in ("ARG0", "ARG1", "ARG2"))
    lexicon.link_labels.append(LinkLabel(*ends, "main", roles, wording, Location("translations.tsv", 9)))
    (found,) = [finding for finding in align(lexicon).findings if finding.code == "counterpart-contradicted"]
    assert (found.subject, found.source) == ("fi:ostaa.1.ARG3", "finnish")


@pytest.mark.parametrize(
    ("kind", "fields", "cause"),
    [
        (PairLabel, ("pb:eat.01", "pb:eat.01", "same", (("ARG0", "ARG0"),), ""), "two rolesets"),
        (PairLabel, ("pb:eat.01", "fi:ostaa.1", None, (), ""), "ostaa.1 is no roleset of PropBank"),
        (
            PairLabel,
            ("pb:eat.01", "pb:love.01", "same", (("ARG0", "ARG7"),), ""),
            "love.01 has no role 'ARG7'",
        ),
        (PairLabel, ("pb:eat.01", "pb:love.01", "same", (), ""), "have pairs of roles"),
        (PairLabel, ("pb:sell.01", "pb:buy.01", None, (), ""), "line 4 judges the same"),
        (LinkLabel, ("pb:look.01", "fn:Killing", "yes", (("ARG0", "Cook"),)), "Killing has no role 'Cook'"),
        (LinkLabel, ("pb:look.01", "pb:eat.01", "yes", ()), "no roleset of another language"),
        (ScenarioLabel, ("fn:Commerce_buy", "fn:Killing", ()), "line 2 judges the same"),
    ],
)
def test_a_malformed_label_is_set_aside_with_its_cause(read, kind, fields, cause):
    lexicon = read((*ENGLISH, "finnish"))
    label = kind(*fields, Wordings(Inventory(lexicon)).digest(*fields[:2]), Location("own.tsv", 99))
    getattr(lexicon, f"{kind.__name__.removesuffix('Label').lower()}_labels").append(label)
    (found,) = [finding for finding in align(lexicon).findings if finding.code == "label-invalid"]
    assert cause in found.message and found.location == label.location


def test_moving_a_role_moves_it_in_a_labelled_pair(read):
    alignment = reviewed(
        read(),
        ("pb:buy.01.ARG3", "frameElement", "fn:Commerce_buy.Goods", True),
        ("pb:buy.01.ARG1", "frameElement", "fn:Commerce_buy.Goods", False),
    )
    assert pairs(alignment, "buy.01", "sell.01") == {("ARG0", "ARG2"), ("ARG2", "ARG0"), ("ARG3", "ARG1")}


def test_a_review_outranks_a_label_and_leaves_its_other_pairs_as_they_were(read):
    alignment = reviewed(read(), ("pb:sell.01.ARG3", "sameParticipant", "pb:buy.01.ARG3", False))
    found = answer(alignment, "buy.01", "sell.01")
    assert {pair[:2] for pair in found.pairs} == BUY_SELL - {("ARG3", "ARG3")}
    assert ({pair.origin for pair in found.pairs}, found.relation) == ({"curated"}, "converse")


def test_a_review_changes_nothing_about_other_rolesets(read):
    def others(alignment):
        return [
            link
            for link in alignment.links
            if link.subject.startswith("pb:") and "look.01" not in link.subject
        ]

    assert others(reviewed(read(), ("pb:look.01", "frame", "fn:Killing", True))) == others(align(read()))


@settings(max_examples=25)
@given(st.sets(st.sampled_from(ENGLISH)), st.randoms(use_true_random=False))
def test_any_part_of_a_lexicon_aligns_soundly(read, left_out, random):
    def some(records):
        return tuple(record for record in records if random.random() > 0.25)

    lexicon = read([source for source in ENGLISH if source not in left_out])
    lexicon.statements = list(some(lexicon.statements))
    lexicon.frame_relations = list(some(lexicon.frame_relations))
    lexicon.rolesets = [
        r._replace(roles=some(r.roles), examples=some(r.examples)) for r in some(lexicon.rolesets)
    ]
    lexicon.frames = [
        f._replace(lexical_units=some(f.lexical_units), elements=some(f.elements)) for f in lexicon.frames
    ]
    lexicon.pair_labels, lexicon.link_labels = (
        list(some(lexicon.pair_labels)),
        list(some(lexicon.link_labels)),
    )
    lexicon.classes = [c._replace(members=some(c.members), roles=some(c.roles)) for c in lexicon.classes]
    assert_sound(lexicon, align(lexicon))


def test_frames_on_a_cycle_of_relations_still_align(read):
    lexicon = read(("propbank", "framenet"))
    lexicon.frame_relations = [
        *lexicon.frame_relations,
        *(
            r._replace(parent=r.child, child=r.parent, elements=tuple(p[::-1] for p in r.elements))
            for r in lexicon.frame_relations
        ),
    ]
    assert_sound(lexicon, align(lexicon))


def test_the_result_does_not_depend_on_hashing(read, tmp_path):
    (tmp_path / "lexicon").write_bytes(pickle.dumps(read()))
    script = (
        "import pickle; from lexgraph.align.pipeline import align; "
        "print(ascii(align(pickle.load(open('lexicon', 'rb')))))"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script], cwd=tmp_path, env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    )
    assert b"Metaframe" in first and first == second
