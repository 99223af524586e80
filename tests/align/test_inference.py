"""What holds of any alignment, on the sample lexicon and on damaged copies of it."""

import os
import pickle
import subprocess
import sys
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexgraph import ingest
from lexgraph.align import align
from lexgraph.keys import name_of, owner_of
from lexgraph.model import Lexicon, Location, Review
from lexgraph.sources.locate import archives

ENGLISH = ("propbank", "verbnet", "framenet", "semlink", "wordnet")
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


def pairs(alignment, left, right):
    """The graph's rule, on the records."""
    shared = []
    for metaframe in alignment.metaframes:
        seats = {member.roleset: member for member in metaframe.members}
        if (one := seats.get(f"pb:{left}")) and (other := seats.get(f"pb:{right}")):
            shared.append((-one.closeness * other.closeness, metaframe.id, one.bindings, other.bindings))
    *_, ours, theirs = min(shared, default=((), ()))
    return {(name_of(a.role), name_of(b.role)) for a in ours for b in theirs if a.metarole == b.metarole}


def assert_sound(lexicon, alignment):
    assert len({link[:3] for link in alignment.links}) == len(alignment.links)
    assert len({metaframe.id for metaframe in alignment.metaframes}) == len(alignment.metaframes)
    for link in alignment.links:
        assert set(link.sources) <= lexicon.versions.keys()
        if link.origin == "inferred":
            assert 0 < link.confidence <= 1 and link.evidence and link.method
    for metaframe in alignment.metaframes:
        for member in metaframe.members:
            metaroles = [binding.metarole for binding in member.bindings]
            assert len(set(metaroles)) == len({binding.role for binding in member.bindings}) == len(metaroles)
            assert {*metaroles, member.subject} <= {*metaframe.metaroles, ""}
            assert 0 < member.closeness <= 1 and set(member.sources) <= lexicon.versions.keys()
            for binding in member.bindings:
                assert owner_of(binding.role) == member.roleset
                assert 0 < binding.confidence <= 1 and binding.evidence


@pytest.mark.parametrize("sources", [ENGLISH, ("propbank", "framenet")])
def test_ten_rolesets_are_enough_to_align_a_sale(read, sources):
    alignment = align(read(sources))
    assert pairs(alignment, "buy.01", "sell.01") == BUY_SELL
    assert pairs(alignment, "sell.01", "pay.01") == {
        ("ARG0", "ARG2"),
        ("ARG1", "ARG3"),
        ("ARG2", "ARG0"),
        ("ARG3", "ARG1"),
    }
    assert pairs(alignment, "eat.01", "sell.01") == set()


def test_frames_are_found_without_any_stated_link(read):
    alignment = align(replace(read(), statements=[]))
    assert pairs(alignment, "buy.01", "sell.01") == BUY_SELL
    assert {link.origin for link in alignment.links if link.subject.startswith("pb:")} == {"inferred"}


@pytest.mark.parametrize(
    ("subject", "relation", "target", "left"),
    [
        ("pb:buy.01.ARG2", "frameElement", "fn:Commerce_buy.Seller", BUY_SELL - {("ARG2", "ARG0")}),
        ("pb:buy.01.ARG3", "frameElement", "fn:Commerce_buy.Money", BUY_SELL - {("ARG3", "ARG3")}),
        ("pb:buy.01", "frame", "fn:Commerce_buy", set()),
    ],
)
def test_a_rejected_link_does_not_spread(read, subject, relation, target, left):
    review = Review(subject, relation, target, False, "", Location("reviews.tsv", 2))
    alignment = align(replace(read(("propbank", "framenet")), reviews=[review]))
    assert pairs(alignment, "buy.01", "sell.01") == left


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
    lexicon.classes = [c._replace(members=some(c.members), roles=some(c.roles)) for c in lexicon.classes]
    assert_sound(lexicon, align(lexicon))


def test_frames_on_a_cycle_of_relations_still_align(read):
    lexicon = read()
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
        "import pickle; from lexgraph.align import align; "
        "print(ascii(align(pickle.load(open('lexicon', 'rb')))))"
    )
    first, second = (
        subprocess.check_output(
            [sys.executable, "-c", script], cwd=tmp_path, env=os.environ | {"PYTHONHASHSEED": seed}
        )
        for seed in "12"
    )
    assert b"Metaframe" in first and first == second
