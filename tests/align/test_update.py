"""Edits redo only what they touch. These tests work on the records alone, so that they can try many."""

import os
from contextlib import closing
from functools import cache
from random import Random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from lexgraph.align.state import State
from lexgraph.align.update import update
from lexgraph.ids import kind_of, name_of, owner_of, whole_of
from lexgraph.model import Judged, Link, Review
from lexgraph.precedence import pairs_through
from lexgraph.store.records import StoredRecords

DRAFTS = [f"draft:{name}.01" for name in "abc"]


@pytest.fixture(scope="module", params=["sample", "real"])
def built(request):
    """The loader of a build's records, and the rolesets of some metaframes."""
    graph = request.getfixturevalue(f"{request.param}_graph")
    with closing(StoredRecords(graph.build.folder)) as records:
        yield cache(records.load), sorted(records.keys("metaframes"))


def after(state):
    """The next edit's state."""
    changes = {name: dict(table) for name, table in state.tables.items()}
    load = state.tables["links"]._load
    return State(lambda table, key: changes[table][key] if key in changes[table] else load(table, key))


def random_review(state, random, rolesets):
    one, other = (state.rolesets[key] for key in random.sample(rolesets, 2))
    links = [
        link
        for key in (one.key, other.key)
        for link in state.links[key].all
        if link.relation != "counterpart"
    ]
    kind, accepted = random.random(), random.random() < 0.5
    if kind < 0.5 and one.roles and other.roles:
        ends = sorted(random.choice(roleset.roles).key for roleset in (one, other))
        return Review(ends[0], "sameParticipant", ends[1], accepted, "", random.choice(["", "", *ends]))
    if kind < 0.85 and links and one.roles:
        subject, relation, target = random.choice(links)[:3]
        subject = random.choice(one.roles).key if kind_of(subject) == "role" else one.key
        return Review(subject, relation, target, accepted, "") if target != one.key else None
    return Review(one.key, random.choice(["copyOf", "translation", "causativeOf"]), other.key, accepted, "")


def put_reviews(state, reviews, triples):
    keys = {end for triple in triples for end in map(whole_of, triple[::2]) if kind_of(end) == "roleset"}
    for key in keys:
        state.reviews.put(key, tuple(sorted(r for r in reviews.values() if key in map(whole_of, r[:3:2]))))
    return keys


def put_draft(state, model, key, origin):
    roles = tuple(role._replace(key=f"{key}.{name_of(role.key)}") for role in model.roles)
    links = [Link(key, "copyOf", origin, "stated", ("drafts",))]
    theirs = {name_of(role.key) for role in (model if origin in DRAFTS else state.rolesets[origin]).roles}
    links += [
        Link(role.key, "counterpart", f"{origin}.{name}", "stated", ("drafts",))
        for role in roles
        if (name := name_of(role.key)) in theirs
    ]
    state.rolesets.put(key, model._replace(key=key, id=key[6:], roles=roles))
    state.links.put(key, state.links[key]._replace(unreviewed=tuple(Judged(link, 1.0) for link in links)))


@settings(max_examples=int(os.environ.get("LEXGRAPH_TEST_SEQUENCES", 15)))
@given(st.integers(0, 2**32))
def test_edits_one_by_one_end_where_all_at_once_do(built, seed):
    (load, metaframes), random = built, Random(seed)
    state, fresh = State(load), State(load)
    rolesets = []
    while len(rolesets) < 5:
        members = [member.roleset for member in state.metaframes[random.choice(metaframes)].members]
        rolesets = sorted({*rolesets, *random.sample(members, min(len(members), 6))})
    model, origins, reviews = state.rolesets[rolesets[-1]], {}, {}
    for key in DRAFTS:
        origins[key] = random.choice(rolesets)
        put_draft(state, model, key, origins[key])
    update(state, DRAFTS)
    rolesets += DRAFTS

    for _ in range(25):
        state, kind = after(state), random.random()
        if kind < 0.1:
            key = random.choice(DRAFTS)
            origins[key] = random.choice([other for other in rolesets if other != key])
            put_draft(state, model, key, origins[key])
            update(state, {key})
        elif kind < 0.3 and reviews:
            update(state, put_reviews(state, reviews, [reviews.pop(random.choice(sorted(reviews)))[:3]]))
        elif review := random_review(state, random, rolesets):
            reviews[review[:3]] = review
            update(state, put_reviews(state, reviews, [review[:3]]))

    for key, origin in origins.items():
        put_draft(fresh, model, key, origin)
    update(fresh, {*DRAFTS, *put_reviews(fresh, reviews, reviews)})
    touched = {(name, key) for one in (state, fresh) for name in one.tables for key in one.tables[name]}
    assert [
        ends for ends in sorted(touched) if state.tables[ends[0]][ends[1]] != fresh.tables[ends[0]][ends[1]]
    ] == []

    # Working out every roleset in reach once more finds nothing that the edits missed.
    again = after(state)
    update(again, {key for name, key in touched if name == "placed"})
    assert {name: list(table.before) for name, table in again.tables.items() if table.before} == {}

    for subject, relation, target, accepted, *_ in reviews.values():
        ours, theirs = (state.members(owner_of(end)) for end in (subject, target))
        for id in ours.keys() & theirs.keys() if relation == "sameParticipant" and not accepted else ():
            undisputed = (
                [b for b in own[id].bindings if b.exception != "disputed"] for own in (ours, theirs)
            )
            assert (name_of(subject), name_of(target)) not in [
                pair[:2] for pair in pairs_through(*undisputed)
            ]
