"""Reviews of pairs that contradict a metaframe.

If ARG1 of win.01 is accepted as ARG1 of lose.03 and the two fill different metaroles, one of them is
misplaced. It moves to its partner's metarole, and the rolesets that are projected from it follow. If the two
are rejected and fill one metarole, the misplaced one leaves it.

The review may say which is misplaced. Otherwise it is the one that has no place yet, is projected from the
other, or has the less trusted place. If nothing tells them apart, nothing moves: the less certain is marked
as disputed, and the user is asked.
"""

from collections.abc import Iterator, Mapping

from lexgraph.align.projection import merged, projected
from lexgraph.align.state import Corrected, State
from lexgraph.ids import owner_of, shown_role, source_of
from lexgraph.model import Binding, Membership, Review, RolesetRelation
from lexgraph.resolve.reviews import SOURCES

# Sources and labels are wrong about as often as each other, so neither settles a conflict with the other.
_TRUST = {"inferred": 1, "curated": 2, "stated": 2, "reviewed": 3}
# One round follows one more step of a chain of reviews. Reviews that contradict each other never settle.
_MAX_ROUNDS = 8


class Corrections:
    """Of one metaframe, whose members are the keys of `bases`."""

    def __init__(
        self, state: State, id: str, bases: Mapping[str, tuple[str, RolesetRelation | None]]
    ) -> None:
        self._state, self._id, self._bases = state, id, bases
        self._moves: dict[str, Binding | None] = {}
        self._partners: dict[str, str] = {}  # by moved role, the roleset that it took its metarole from
        self._disputed: set[str] = set()
        self._reviews = sorted(
            {
                review
                for key in bases
                for review in state.reviews[key]
                if review.relation == "sameParticipant"
                and all(owner_of(role) in bases for role in review[:3:2])
            },
            key=lambda review: (not review.accepted, not review.misplaced, review[:3]),
        )
        self._accepted = {frozenset(review[:3:2]) for review in self._reviews if review.accepted}

    def settle(self) -> Corrected:
        for reviews in [review for review in self._reviews if review.misplaced], self._reviews:
            for _ in range(_MAX_ROUNDS):
                if not sum(map(self._move, reviews)):
                    break
        unsettled = []
        for review in self._reviews:
            conflict = self._conflict(review)
            if all(conflict.values()):
                role = review.misplaced or min(
                    conflict, key=lambda key: (max(b.confidence for b in conflict[key]), key)
                )
                self._disputed.update(binding.role for binding in conflict[role])
                if not review.misplaced:
                    unsettled.append((role, _other(review, role)))
        return Corrected(self._bases, self._moves, frozenset(self._disputed), tuple(unsettled))

    def member(self, key: str) -> Membership | None:
        """With the moves so far."""
        member = None
        for step in reversed(list(self._lineage(key))):
            placement, roleset = self._state.placed[step].placements[self._id], self._state.rolesets[step]
            base = self._bases[step][0]
            if base and roleset and member != self._state.placed[base].placements[self._id].member:
                member = member and projected(roleset, placement, member)
            else:
                member = placement.member
            member = member and self._moved(member)
        if member and self._disputed:
            bindings = (
                b._replace(exception="disputed") if b.role in self._disputed else b for b in member.bindings
            )
            return member._replace(bindings=tuple(bindings))
        return member

    def _lineage(self, key: str) -> Iterator[str]:
        """The roleset, its base, and so on."""
        while key:
            yield key
            key = self._bases[key][0]

    def _moved(self, member: Membership) -> Membership | None:
        moves = {role: to for role, to in self._moves.items() if owner_of(role) == member.roleset}
        if not moves:
            return member
        new = [binding for binding in moves.values() if binding]
        kept = [
            b for b in member.bindings if b.role not in moves and all(b.metarole != to.metarole for to in new)
        ]
        subjects = {binding.role for binding in member.bindings if binding.metarole == member.subject}
        partners = [self._partners[binding.role] for binding in new]
        theirs = (self._state.placed[key].placements[self._id].member.sources for key in partners)
        moved = member._replace(
            bindings=tuple(sorted(kept + new)),
            subject=next((binding.metarole for binding in kept + new if binding.role in subjects), ""),
            sources=merged([member.sources, SOURCES if new else (), map(source_of, partners), *theirs]),
        )
        return moved if moved.bindings else None

    def _bindings(self, role: str) -> tuple[Binding, ...]:
        """Those of the role's roleset."""
        member = self.member(owner_of(role))
        return member.bindings if member else ()

    def _conflict(self, review: Review) -> dict[str, list[Binding]]:
        """By role, the bindings of that role's roleset that the review contradicts: none, if it holds."""
        keys = review[:3:2]
        bindings = {role: self._bindings(role) for role in keys}
        filled = {role: {b.metarole for b in bindings[role] if b.role == role} for role in keys}
        shared = filled[keys[0]] & filled[keys[1]]
        if not review.accepted:
            return {
                role: [b for b in bindings[role] if b.role == role and b.metarole in shared] for role in keys
            }
        rivals = {
            role: [b for b in bindings[role] if b.metarole in filled[_other(review, role)]] for role in keys
        }
        # A role that is accepted as two of the other's can share a column with only one of them.
        is_taken = any(
            {b.role, _other(review, role)} in self._accepted for role in keys for b in rivals[role]
        )
        if is_taken or not all(bindings.values()):
            return {role: [] for role in keys}
        return {role: rivals[role] + [b for b in bindings[role] if b.role == role] for role in keys}

    def _move(self, review: Review) -> bool:
        """Whether the review moved a role."""
        conflict = self._conflict(review)
        if not any(conflict.values()) or not (role := review.misplaced or self._misplaced(conflict)):
            return False
        partner = _other(review, role)
        places = [binding for binding in self._bindings(partner) if binding.role == partner]
        to = None
        if review.accepted and len(places) == 1:
            evidence = f"{shown_role(role)} is {shown_role(partner)}, as a review says."
            to = places[0]._replace(role=role, evidence=evidence, exception="")
            self._partners[role] = owner_of(partner)
            for other, taken in self._moves.items():
                if (
                    other != role
                    and taken
                    and (owner_of(other), taken.metarole) == (owner_of(role), to.metarole)
                ):
                    self._moves[other] = None
        is_new = self._moves.get(role, False) != to
        self._moves[role] = to
        return is_new

    def _misplaced(self, conflict: Mapping[str, list[Binding]]) -> str:
        """The role that lexgraph can tell is misplaced, if any."""
        one, other = conflict
        for role, partner in (one, other), (other, one):
            if owner_of(partner) in self._lineage(owner_of(role)):
                return role
        trust = {
            key: max((_TRUST["reviewed" if b.role in self._moves else b.origin] for b in own), default=0)
            for key, own in conflict.items()
        }
        return min(conflict, key=trust.__getitem__) if trust[one] != trust[other] else ""


def _other(review: Review, role: str) -> str:
    return review.object if role == review.subject else review.subject
