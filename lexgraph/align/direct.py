"""The direct mapping between two rolesets, if they have one. Each step here outranks those before it.

1. A label's or the model's mapping, amended where a review has moved a role.
2. The link that makes one the other's counterpart. Failing that and the first, a label of one's base.
3. The reviews of their pairs.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache

from lexgraph import precedence
from lexgraph.align import memberships
from lexgraph.align.projection import merged
from lexgraph.align.state import State
from lexgraph.ids import kind_of, name_of, owner_of, prefix_of, shown_id, shown_role, source_of, whole_of
from lexgraph.model import PART_OF, ArgumentPair, DirectMapping, Membership, Review, RolesetRelation
from lexgraph.resolve.reviews import SOURCES

_Change = tuple[Membership | None, Membership | None]  # before the reviews, and after them


class DirectMappings:
    """Of a state whose metaframes are up to date."""

    def __init__(self, state: State) -> None:
        self._state = state
        self._members, self._relations = cache(state.members), cache(self._read_relations)
        self._unreviewed, self._moved = cache(self._read_unreviewed), cache(self._read_moved)
        self._amended = cache(self._read_amended)

    def partners(self, key: str) -> Iterator[tuple[str, str]]:
        """Each two rolesets whose mapping may differ, now that this roleset's records have changed."""
        state = self._state
        others = {
            link.object for own in (state.links.old(key), state.links[key]) for link, _ in own.counterparts
        }
        for base in filter(None, (state.placed.old(key).base, state.placed[key].base)):
            others.update(state.compared[base.right].labelled if base.relation == "same" else ())
        reviews = (*state.reviews.old(key), *state.reviews[key])
        reviewed = (whole_of(other) for review in reviews for other in review[:3:2])
        others.update(other for other in reviewed if kind_of(other) == "roleset")
        is_reviewed = any(own.memberships is not None for own in (state.links.old(key), state.links[key]))
        has_moved = key in state.placed.before and state.placed.old(key).placements
        if is_reviewed or has_moved or state.corrected.old(key) or state.corrected[key]:
            others.update(state.direct[key])
        for labelled in state.compared[key].labelled:
            others |= state.dependants[labelled]
            yield from ((dependant, labelled) for dependant in state.dependants[key] - {labelled})
        if kind_of(key) == "roleset":
            yield from ((key, other) for other in others - {key})

    def between(self, left: str, right: str) -> DirectMapping | None:
        """`left` is the first of the two keys."""
        state, mapping = self._state, self._amended(left, right)
        if not (state.rolesets[left] and state.rolesets[right]):
            return None
        linked = [(link, m) for link, m in state.links[left].counterparts if link.object == right] or [
            (link, precedence.turned(m)) for link, m in state.links[right].counterparts if link.object == left
        ]
        if linked and any(pair.origin != "reviewed" for pair in linked[0][1].pairs):
            mapping = linked[0][1]
        elif linked:
            mapping = self._related(mapping, linked[0][1], is_reviewed=linked[0][0].origin == "reviewed")
        if not mapping:
            opposed = self._through_base(right, left)
            mapping = self._through_base(left, right) or (opposed and precedence.turned(opposed))
        reviews = [
            review
            for review in state.reviews[left]
            if review.relation == "sameParticipant" and right in map(owner_of, review[:3:2])
        ]
        return self._reviewed(left, right, mapping, reviews) if reviews else mapping

    def _answer(self, left: str, right: str, direct: DirectMapping | None) -> precedence.Answer:
        ours, theirs = self._members(left), self._members(right)
        return precedence.answer(direct, ours, theirs, lambda id, *keys: self._relations(id).get(keys))

    def _read_relations(self, id: str) -> dict[tuple[str, str], RolesetRelation]:
        metaframe = self._state.metaframes[id]
        return {(a, b): relation for a, relation, b in metaframe.relations} if metaframe else {}

    def _sources(self, left: str, right: str, found: precedence.Answer) -> tuple[str, ...]:
        """Of a review, and of all that the answer's pairs and their evidence reveal."""
        state = self._state
        if found.direct:
            return merged([SOURCES, found.direct.sources])
        if not (found.pairs and (metaframe := state.metaframes[found.metaframe])):
            return SOURCES
        own = source_of(metaframe.anchor), *state.learnt_from
        return merged([SOURCES, own, *(self._members(key)[metaframe.id].sources for key in (left, right))])

    def _with_grounds(self, left: str, right: str, found: precedence.Answer) -> tuple[ArgumentPair, ...]:
        """The answer's pairs, each with the evidence that it has there, to keep under a review's mapping."""
        if direct := found.direct:
            return tuple(pair._replace(evidence=pair.evidence or direct.evidence) for pair in found.pairs)
        ours, theirs = (self._members(key).get(found.metaframe) for key in (left, right))
        met = precedence.meetings(ours.bindings, theirs.bindings) if ours and theirs else {}
        return tuple(p._replace(evidence=" ".join(b.evidence for b in met[p[:2]])) for p in found.pairs)

    def _related(
        self, direct: DirectMapping | None, linked: DirectMapping, is_reviewed: bool
    ) -> DirectMapping | None:
        """A reviewed link that brings no pairs of its own names the relation, and the pairs stay."""
        if linked.pairs and not is_reviewed:
            return linked
        found = self._answer(*linked[:2], direct)
        if not (is_reviewed and found.pairs):
            return linked if linked.pairs else direct
        return linked._replace(
            relation=linked.relation or found.relation,
            pairs=self._with_grounds(*linked[:2], found),
            sources=merged([linked.sources, self._sources(*linked[:2], found)]),
        )

    def _read_unreviewed(self, key: str) -> dict[str, Membership]:
        """By anchor."""
        state = self._state
        placed = state.placed[key].placements.values()
        found = {one.anchor: one.member for one in placed if one.projected_by or one.anchor == key}
        if roleset := state.rolesets[key]:
            judged, subject = state.links[key].unreviewed, state.subjects.get(key, "")
            found |= memberships.of_roleset(roleset, state.inventory, state.scenarios, judged, subject)
        return found

    def _read_moved(self, key: str) -> dict[str, _Change]:
        """By anchor, the memberships in which reviews have moved a role."""
        state = self._state
        by_links, corrected = state.links[key].memberships, state.corrected[key]
        if by_links is None and not corrected:
            return {}
        placements, before = state.placed[key].placements, self._unreviewed(key)
        after: dict[str, Membership | None] = {
            one.anchor: one.member for one in placements.values() if one.projected_by or one.anchor == key
        }
        after |= before if by_links is None else by_links
        after |= {placements[id].anchor: member for id, member in corrected.items()}
        changes = {anchor: (before.get(anchor), after.get(anchor)) for anchor in sorted({*before, *after})}
        return {anchor: both for anchor, both in changes.items() if _filled(both[0]) != _filled(both[1])}

    def _read_amended(self, left: str, right: str) -> DirectMapping | None:
        """What the model or a label says of two rolesets gives way where they shared a link that changed."""
        mapping = self._state.unreviewed_mapping(left, right) if prefix_of(left) == "pb" else None
        if not mapping:
            return None
        for key, other in sorted([(left, right), (right, left)]):
            for anchor, (old, new) in self._moved(key).items():
                if mapping and (partner := self._unreviewed(other).get(anchor)):
                    now = self._moved(other).get(anchor, (partner, partner))[1]
                    own = mapping if mapping.left == key else precedence.turned(mapping)
                    mapping = _amended(own, (old, new), (partner, now))
        return precedence.turned(mapping) if mapping and mapping.left != left else mapping

    def _through_base(self, key: str, other: str) -> DirectMapping | None:
        """A label of buy.01 and sell.01 holds for ostaa.1 too, unless its metaframes say the same already."""
        own, subjects = self._state.placed[key].base, self._state.subjects
        if not own or own.relation != "same" or other not in self._state.compared[own.right].labelled:
            return None
        if not (theirs := self._amended(own.right, other)):
            return None
        pairs = [
            ArgumentPair(
                a.left,
                b.right,
                round(a.confidence * b.confidence, 2),
                precedence.weakest([a.origin, b.origin]),
            )
            for a in own.pairs
            for b in theirs.pairs
            if a.right == b.left
        ]
        relation, found = theirs.relation, self._answer(key, other, None)
        if parted := self._parted(own, other):
            met = [pair for pair in found.pairs if pair.left in parted]
            pairs = sorted(met + [p for p in pairs if p.left not in parted and not _is_displaced(p, met)])
        # The label is of drown.02 with its causer, whom hukkua.1 lacks: hukkua.1 is no paraphrase of kill.01.
        lost = [pair for pair in theirs.pairs if all(pair.left != one.right for one in own.pairs)]
        subject, their_subject = (name_of(subjects.get(key, "")) for key in theirs[:2])
        if relation == "same" and any(pair.right == their_subject == "ARG0" for pair in lost):
            relation = "caused-by"
        elif relation == "causes" and subject and all(pair.right != subject for pair in own.pairs):
            relation = "sibling"
        if bool(pairs) != bool(theirs.pairs) or found.says(relation, pairs):
            return None
        origin, sources = (
            precedence.weakest([own.origin, theirs.origin]),
            merged([own.sources, theirs.sources]),
        )
        evidence = f"{own.evidence} A curated label relates that to {shown_id(other)}."
        if parted:
            sources = merged([sources, self._sources(key, other, found)])
            evidence += f" A review has moved a role of {shown_id(key)}."
        return DirectMapping(key, other, relation, tuple(pairs), origin, sources, evidence)

    def _parted(self, own: DirectMapping, other: str) -> set[str]:
        """The roles that reviews have taken from their counterparts' places, where the base meets `other`."""
        state, key = self._state, own.left
        is_reviewed = any(r.relation in (*PART_OF, *PART_OF.values()) for r in state.reviews[key])
        if not (is_reviewed or state.corrected[key]):
            return set()

        def places(member: Membership | None, name: str) -> set[str]:
            return {metarole for role, metarole in _filled(member) if name_of(role) == name}

        return {
            pair.left
            for id, base in self._members(own.right).items()
            if id in self._members(other)
            for pair in own.pairs
            if places(self._members(key).get(id), pair.left) != places(base, pair.right)
        }

    def _reviewed(
        self, left: str, right: str, direct: DirectMapping | None, reviews: list[Review]
    ) -> DirectMapping:
        """The answer that the two would get, with the verdicts applied."""
        found = self._answer(left, right, direct)
        verdicts, said = {}, {}
        for review in reviews:
            ours, theirs = sorted(review[:3:2], key=owner_of)
            names = name_of(ours), name_of(theirs)
            verdicts[names], said[names] = review.accepted, _said(review, ours, theirs)
        pairs = tuple(
            pair._replace(evidence=said.get(pair[:2], pair.evidence))
            for pair in with_verdicts(self._with_grounds(left, right, found), verdicts)
        )
        evidence, sources = " ".join(said.values()), self._sources(left, right, found)
        return DirectMapping(
            left, right, found.relation if pairs else None, pairs, "reviewed", sources, evidence
        )


def with_verdicts(
    pairs: tuple[ArgumentPair, ...], verdicts: Mapping[tuple[str, str], bool]
) -> tuple[ArgumentPair, ...]:
    """An added pair displaces those that its roles were in, unless they are accepted too."""
    accepted = [names for names, verdict in verdicts.items() if verdict]
    added = [names for names in accepted if names not in [pair[:2] for pair in pairs]]
    kept = [pair for pair in pairs if pair[:2] not in verdicts and not _is_displaced(pair, added)]
    return tuple(sorted(kept + [ArgumentPair(*names, 1.0, "reviewed") for names in accepted]))


def _amended(mapping: DirectMapping, ours: _Change, theirs: _Change) -> DirectMapping | None:
    """A label, with the left roleset's moved roles where they are now. An inference just goes.

    A pair that the label makes against the metaframe did not rest on the role's place, and so stays.
    """
    old, new = ours
    if mapping.origin != "curated" or not old or not mapping.pairs:
        return mapping if mapping.origin == "curated" else None
    roles = {name_of(role) for role, _ in set(_filled(old)) ^ set(_filled(new))}
    lost, added = (
        [pair for pair in precedence.pairs_through(a.bindings, b.bindings) if pair.left in roles]
        if a and b
        else []
        for a, b in zip(ours, theirs, strict=True)
    )
    rested = {pair[:2] for pair in lost}
    kept = [p for p in mapping.pairs if p[:2] not in rested and not _is_displaced(p, added)]
    evidence = f"A curated label says so, but a review has moved a role of {shown_id(mapping.left)}."
    sources = tuple(sorted({*mapping.sources, *SOURCES}))
    pairs = tuple(sorted(kept + added))
    if pairs == tuple(sorted(mapping.pairs)):
        return mapping
    return mapping._replace(pairs=pairs, sources=sources, evidence=evidence) if pairs else None


def _is_displaced(pair: ArgumentPair, added: Iterable[Sequence[object]]) -> bool:
    return any(pair.left == other[0] or pair.right == other[1] for other in added)


def _filled(member: Membership | None) -> list[tuple[str, str]]:
    return sorted(binding[:2] for binding in member.bindings) if member else []


def _said(review: Review, left: str, right: str) -> str:
    verb = "accepts" if review.accepted else "rejects"
    note = f" Its note: {review.note}" if review.note else ""
    return f"A review {verb} {shown_role(left)} as {shown_role(right)}.{note}"
