"""From links to memberships, metaframes and direct mappings, for the rolesets that have changed.

A build runs this for every roleset, and an edit for those that it names. Each record is a function of a few
others, and is worked out again only if one of those has changed. So any order of edits ends in the same
state. No model is trained here, and so no review changes what is learnt.
"""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping

from lexgraph import precedence
from lexgraph.align import memberships, projection
from lexgraph.align.corrections import Corrections
from lexgraph.align.direct import DirectMappings
from lexgraph.align.state import State, pair_key
from lexgraph.ids import is_added, owner_of, prefix_of, role_key, whole_of
from lexgraph.model import PART_OF, Judged, Link, Membership, Metaframe, Review, RolesetRelation
from lexgraph.resolve.reviews import override, override_counterparts

_Linked = tuple[str, str]


def update(state: State, keys: Collection[str]) -> None:
    """`keys` are the rolesets and classes whose unreviewed links, reviews or own records have changed."""
    update_alignments(state, keys, update_links(state, keys))


def update_links(state: State, keys: Collection[str]) -> set[str]:
    """Returns the rolesets whose memberships may change with them."""
    in_rings = {other for key in keys for other in projection.reachable(state, key)}
    role_links, counterpart_links = _inferred_under_reviews(state, keys)
    gained: dict[str, dict[str, bool]] = defaultdict(dict)
    for key in keys:
        old = state.links[key]
        _review_links(state, key, role_links, counterpart_links.get(key, {}))
        for own, is_linked in (old, False), (state.links[key], True):
            for link, _ in own.counterparts:
                gained[link.object][key] = is_linked
    for key, changes in gained.items():
        linked = {other for other, is_linked in changes.items() if is_linked}
        state.dependants.put(key, state.dependants[key].difference(changes) | linked)
    in_rings.update(other for key in keys for other in projection.reachable(state, key))

    def carry(key: str) -> bool:
        own, carried = state.links[key], projection.carried(state, key)
        if reviews := _link_reviews(state, key):
            known = {link[:3] for link in own.reviewed}
            carried = [link for link in override([*own.reviewed, *carried], reviews) if link[:3] not in known]
        return state.links.put(key, own._replace(carried=tuple(carried)))

    def with_dependants(changed: Iterable[str]) -> set[str]:
        return {other for key in changed for other in (key, *_projectable(state, key))}

    _spread({*keys, *in_rings, *with_dependants(_relinked(state))}, carry, state.dependants.__getitem__)
    return {*keys, *in_rings, *with_dependants(_relinked(state))}


def _relinked(state: State) -> list[str]:
    return [key for key, old in state.links.before.items() if old.all != state.links[key].all]


def _projectable(state: State, key: str) -> Iterator[str]:
    """The rolesets that may be projected from this one."""
    yield from state.dependants[key]
    yield from state.compared[key].paraphrases


def _spread(
    keys: Iterable[str], redo: Callable[[str], bool], affected: Callable[[str], Iterable[str]]
) -> None:
    """Redo each, and then what each change affects, until nothing changes."""
    # Backwards, since PropBank's rolesets are the bases of NomBank's, the Finnish ones and the drafts.
    waiting = dict.fromkeys(sorted(keys))
    while waiting:
        later: dict[str, None] = {}
        while waiting:
            key, _ = waiting.popitem()
            if redo(key):
                later |= {other: None for other in affected(key) if other not in waiting}
        waiting = dict.fromkeys(sorted(later))


def _link_reviews(state: State, key: str) -> list[Review]:
    return [r for r in state.reviews[key] if r.relation != "sameParticipant" and whole_of(r.subject) == key]


def _inferred_under_reviews(
    state: State, keys: Iterable[str]
) -> tuple[Mapping[_Linked, list[Judged]], dict[str, dict[str, list[Link]]]]:
    """The roles' links under each link that a review accepts: into frames and classes, and into rolesets."""
    wholes, questions = [], []
    for key in sorted(keys):
        roleset, reviews = state.rolesets[key], _link_reviews(state, key)
        for link in override([], reviews) if roleset else ():
            if link.subject != key or link.status != "accepted":
                continue
            if link.relation in PART_OF and prefix_of(key) == "pb":
                wholes.append(link[:3:2])
            elif link.relation in ("translation", "modelledOn") and prefix_of(key) != "pb" == prefix_of(
                link.object
            ):
                paired = (
                    one.link for one in state.links[key].unreviewed if one.link.relation == "counterpart"
                )
                # The model has only the Finnish PropBank's stated pairs.
                is_own = (prefix_of(key) == "draft" or is_added(key)) and any(
                    owner_of(k.object) == link.object for k in paired
                )
                if roleset and (other := state.rolesets[link.object]) and not is_own:
                    questions.append((link, roleset, other))
    counterparts: dict[str, dict[str, list[Link]]] = defaultdict(dict)
    if questions and state.pair_model:
        for (link, _, _), links in zip(questions, state.pair_model.counterparts(questions), strict=True):
            counterparts[link.subject][link.object] = links
    return state.role_model.parts(wholes) if wholes else {}, counterparts


def _review_links(
    state: State,
    key: str,
    role_links: Mapping[_Linked, list[Judged]],
    counterpart_links: Mapping[str, list[Link]],
) -> None:
    own, roleset, reviews = state.links[key], state.rolesets[key], _link_reviews(state, key)
    judged = list(own.unreviewed)
    if reviews and prefix_of(key) == "pb":
        judged = _with_roles_mapped(state, key, judged, reviews, role_links)
    if counterpart_links:
        judged = [
            *(
                j
                for j in judged
                if j.link.relation != "counterpart" or owner_of(j.link.object) not in counterpart_links
            ),
            *(Judged(link, 1.0) for links in counterpart_links.values() for link in links),
        ]
    links = override([one.link for one in judged], reviews)
    pairs = [review for review in state.reviews[key] if review.relation == "sameParticipant"]
    links = override(override_counterparts(links, pairs), reviews) if pairs else links

    members = None
    if roleset and (reviews or prefix_of(key) == "draft"):
        known = {one.link[:3]: one for one in judged}
        kept = [
            old if old and old.link == link else Judged(link, 1.0, bool(old and old.is_main))
            for link in links
            for old in [known.get(link[:3])]
        ]
        subject = state.subjects.get(key) or role_key(key, projection.lowest_role(roleset))
        members = memberships.of_roleset(roleset, state.inventory, state.scenarios, kept, subject)
    counterparts = projection.counterparts(roleset, links) if roleset else ()
    if roleset and prefix_of(key) == "draft":
        counterparts = tuple((link, projection.with_subjects_compared(state, m)) for link, m in counterparts)
    state.links.put(key, own._replace(reviewed=tuple(links), counterparts=counterparts, memberships=members))


def _with_roles_mapped(
    state: State,
    key: str,
    judged: list[Judged],
    reviews: list[Review],
    role_links: Mapping[_Linked, list[Judged]],
) -> list[Judged]:
    """What was inferred under a reviewed frame or class goes. Under an accepted one, it is inferred anew."""
    inventory = state.inventory
    verdicts = {k.object: k for k in override([], reviews) if k.subject == key and k.relation in PART_OF}
    accepted = [target for target, link in verdicts.items() if link.status == "accepted"]
    trees = {inventory.top(target) for target in accepted if target in inventory.classes}
    found = {}
    for one in judged:
        link = one.link
        is_fallen = link.relation == "classMember" and link.status == "contradicted"
        if is_fallen and inventory.top(inventory.class_of[link.object]) in trees:
            one = Judged(link._replace(status="accepted", evidence=""), 1.0)
        if (
            link.origin == "stated"
            or link.relation not in PART_OF.values()
            or owner_of(link.object) not in verdicts
        ):
            found[link[:3]] = one
    found |= {one.link[:3]: one for target in accepted for one in role_links[key, target]}
    return list(found.values())


def update_alignments(state: State, keys: Collection[str], relinked: Collection[str]) -> None:
    def place(key: str) -> bool:
        return state.placed.put(key, projection.placed(state, key))

    _spread(relinked, place, lambda key: _projectable(state, key))
    changed = {*keys, *state.placed.before}
    for id, members in _by_metaframe(state, changed).items():
        _correct(state, id, members)
    changed.update(state.corrected.before)
    for id, members in _by_metaframe(state, changed).items():
        state.metaframes.put(id, _metaframe(state, id, members))
    changed.update(_regrouped(state))

    mappings = DirectMappings(state)
    for pair in {pair_key(*pair) for key in changed for pair in mappings.partners(key)}:
        left, right = pair.split("\t")
        mapping = mappings.between(left, right)
        is_unreviewed = mapping == (
            state.unreviewed_mapping(left, right) if prefix_of(left) == "pb" else None
        )
        state.mappings.put(pair, None if is_unreviewed else (mapping,) if mapping else ())


def _by_metaframe(state: State, keys: Iterable[str]) -> dict[str, list[str]]:
    """Each roleset under the metaframes that it is, or was, placed in."""
    found: dict[str, list[str]] = defaultdict(list)
    for key in keys:
        for id in {*state.placed.old(key).placements, *state.placed[key].placements}:
            found[id].append(key)
    return found


def _correct(state: State, id: str, keys: list[str]) -> None:
    old = state.corrections[id]
    bases = dict(old.bases)
    for key in keys:
        bases.pop(key, None)
        if placement := state.placed[key].placements.get(id):
            by = placement.projected_by
            bases[key] = (by.right, by.relation) if by else ("", None)
    corrections = Corrections(state, id, bases)
    new = corrections.settle()
    state.corrections.put(id, new)
    stale = {owner_of(role) for one in (old, new) for role in (*one.moves, *one.disputed)}
    if not stale:
        return
    stale.update(keys)
    while more := {key for key, (base, _) in bases.items() if base in stale} - stale:
        stale |= more
    for key in stale:
        own = {other: member for other, member in state.corrected[key].items() if other != id}
        if key in bases and (member := corrections.member(key)) != state.placed[key].placements[id].member:
            own[id] = member
        state.corrected.put(key, own)


def _metaframe(state: State, id: str, keys: list[str]) -> Metaframe | None:
    """With these rolesets' memberships brought up to date, members in order, and metaroles by weight."""
    old = state.metaframes[id]
    members = {member.roleset: member for member in old.members} if old else {}
    for key in keys:
        own = state.members(key)
        members.pop(key, None)
        if id in own:
            members[key] = own[id]._replace(is_main=id == memberships.main_of(own))
    if not members:
        return None
    ordered = sorted(members.values(), key=lambda m: (prefix_of(m.roleset) != "pb", -m.closeness, m.roleset))
    weights: dict[str, float] = defaultdict(float)
    for member in ordered:
        for binding in member.bindings:
            weights[binding.metarole] += member.closeness
    cluster = state.clusters[id] or _unclustered(
        state, state.placed[ordered[0].roleset].placements[id].anchor
    )
    return cluster._replace(
        metaroles=tuple(sorted(weights, key=lambda name: -weights[name])),
        members=tuple(ordered),
        relations=_relations(cluster, members, state.corrections[id].bases),
    )


def _unclustered(state: State, anchor: str) -> Metaframe:
    metaframe, roleset = memberships.metaframe(state.inventory, anchor, [], []), state.rolesets[anchor]
    return metaframe._replace(description=roleset.description) if roleset else metaframe


def _relations(
    cluster: Metaframe,
    members: Mapping[str, Membership],
    bases: Mapping[str, tuple[str, RolesetRelation | None]],
) -> tuple[tuple[str, RolesetRelation, str], ...]:
    """Those that the comparison found, and those of each member that has come since as a group of one.

    It is related to its base as its link says, and to the other groups as its base is. If the two differ in
    their subjects, or it has no base, the subjects alone decide.
    """
    related: dict[str, dict[str, RolesetRelation]] = defaultdict(dict)
    for left, relation, right in cluster.relations:
        related[left][right] = relation

    def relate(left: str, relation: RolesetRelation | None, right: str) -> None:
        if relation and relation != "sibling" and left != right:
            related[left][right], related[right][left] = relation, precedence.inverse(relation)

    def depth(key: str) -> int:
        steps = 0
        while key := bases[key][0]:
            steps += 1
        return steps

    heads = [member for member in cluster.members if member.paraphrase_of == member.roleset]
    compared = {member.roleset for member in cluster.members}
    new = [key for key, member in members.items() if member.paraphrase_of == key and key not in compared]
    for key in sorted(new, key=lambda key: (prefix_of(key) == "draft", depth(key), key)):
        member, base = members[key], members.get(bases[key][0])
        if base and member.subject == base.subject:
            for other, relation in list(related[base.paraphrase_of].items()):
                # Each of a batch against each of another would be millions.
                if relation != "same" and not prefix_of(key) == prefix_of(other) == "draft":
                    relate(key, relation, other)
        else:
            for head in heads:
                relate(key, memberships.by_subjects(member, head), head.roleset)
        if base:
            relate(key, bases[key][1], base.paraphrase_of)
    groups = {member.paraphrase_of for member in members.values()}
    return tuple((a, r, b) for a in sorted(groups) for b, r in sorted(related[a].items()) if b in groups)


def _regrouped(state: State) -> set[str]:
    """The members whose group's relations have changed, as they may when another member joins or leaves."""
    found: set[str] = set()
    for id, old in state.metaframes.before.items():
        new = state.metaframes[id]
        if old and new and old.relations != new.relations:
            lasting = {m.paraphrase_of for m in old.members} & {m.paraphrase_of for m in new.members}
            groups = {a for a, _, b in set(old.relations) ^ set(new.relations) if b in lasting} & lasting
            found.update(member.roleset for member in new.members if member.paraphrase_of in groups)
    return found
