"""Metaframes, and what two rolesets have in common by way of them."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, overload

from lexgraph.graph.links import Link
from lexgraph.graph.node import Node, any_node, decimal, inverse, name, number, one, optional, ordered, text
from lexgraph.graph.rolesets import Roleset
from lexgraph.keys import name_of
from lexgraph.ontology.terms import LG, RDFS, SKOS
from lexgraph.spelling import natural_order


class Binding(NamedTuple):
    """One role of a roleset, in one metarole."""

    role: str
    metarole: str
    confidence: float
    evidence: str
    exception: str


class Metarole(Node, kind=LG.Metarole):
    name = text(RDFS.label)


class Membership(Node, kind=LG.Membership):
    shown = ("roleset", "closeness", "origin", "subject", "evidence")

    roleset = one(LG.roleset, lambda: Roleset)
    metaframe = one(LG.metaframe, lambda: Metaframe)
    closeness = decimal(LG.closeness)
    origin = name(LG.origin)
    evidence = text(LG.evidence)
    _subject = optional(LG.subjectMetarole, lambda: Metarole)

    @property
    def subject(self) -> str:
        """The metarole that is this roleset's subject, if that is known."""
        return name_of(self._subject.key) if self._subject else ""

    @cached_property
    def bindings(self) -> list[Binding]:
        return _sorted([_binding(Node(self.connection, iri)) for iri in self.values(LG.binding)])

    def as_dict(self) -> dict[str, Any]:
        return super().as_dict() | {"bindings": [binding._asdict() for binding in self.bindings]}

    def _holds(self, other: Node) -> bool:
        return False


def _binding(node: Node) -> Binding:
    role, metarole, confidence, evidence, exception = (
        "".join(node.values(predicate))
        for predicate in (LG.role, LG.fills, LG.confidence, LG.evidence, LG.exception)
    )
    key = node.connection.iris.key
    return Binding(name_of(key(role)), name_of(key(metarole)), float(confidence), evidence, exception)


def _sorted(bindings: list[Binding]) -> list[Binding]:
    return sorted(bindings, key=lambda binding: (natural_order(binding.role), binding.metarole))


class Metaframe(Node, kind=LG.Metaframe):
    shown = ("id", "anchor", "description", "metaroles", "members")

    anchor = any_node(LG.anchor)
    description = text(SKOS.definition)
    member_count = number(LG.memberCount)
    _metaroles = ordered(LG.metarole, lambda: Metarole)
    _members = inverse(LG.metaframe, lambda: Membership)

    @property
    def metaroles(self) -> list[str]:
        return [metarole.name for metarole in self._metaroles]

    @cached_property
    def members(self) -> list[Membership]:
        """English rolesets first, and the closest of them first."""
        return sorted(self._members, key=lambda m: (not m.roleset.key.startswith("pb:"), -(m.closeness or 0)))

    def _holds(self, other: Node) -> bool:
        return isinstance(other, Membership)


class Pair(NamedTuple):
    """Two arguments that name one participant."""

    left: str
    right: str
    metarole: str
    confidence: float
    evidence: str


@dataclass(frozen=True)
class Alignment(Sequence[Pair]):
    """The pairs of two rolesets. It is empty when they are unrelated."""

    left: Roleset
    right: Roleset
    pairs: tuple[Pair, ...] = ()
    memberships: tuple[Membership, Membership] | None = None

    def __iter__(self) -> Iterator[Pair]:
        return iter(self.pairs)

    def __len__(self) -> int:
        return len(self.pairs)

    @overload
    def __getitem__(self, index: int) -> Pair: ...
    @overload
    def __getitem__(self, index: slice) -> Sequence[Pair]: ...
    def __getitem__(self, index: int | slice) -> Pair | Sequence[Pair]:
        return self.pairs[index]

    def __repr__(self) -> str:
        return f"Alignment({self.left.id!r}, {self.right.id!r}: {self.summary or 'no pairs'})"

    @property
    def summary(self) -> str:
        return " ".join(f"{pair.left}={pair.right}" for pair in self.pairs)

    @property
    def metaframe(self) -> Metaframe | None:
        return self.memberships[0].metaframe if self.memberships else None

    @property
    def unpaired(self) -> list[tuple[Roleset, str, str]]:
        """Each argument that has no partner, as its roleset, its label and the reason."""
        return [
            (roleset, role.name, self._why_unpaired(side, role.name))
            for side, roleset in enumerate((self.left, self.right))
            for role in roleset.roles
            if role.name not in {pair[side] for pair in self.pairs}
        ]

    def _why_unpaired(self, side: int, role: str) -> str:
        if not self.memberships:
            return "the two rolesets share no metaframe"
        membership, other = self.memberships[side], (self.right, self.left)[side]
        if membership.origin == "reviewed":
            return f"it has no partner in the reviewed alignment with {other.id}"
        if filled := [binding.metarole for binding in membership.bindings if binding.role == role]:
            return f"it is {' and '.join(filled)}, for which no argument of {other.id} is known"
        return f"no evidence places it in {membership.metaframe.id}"

    def as_dict(self) -> dict[str, Any]:
        return {
            "left": self.left.id,
            "right": self.right.id,
            "metaframe": self.metaframe.id if self.metaframe else None,
            "pairs": [pair._asdict() for pair in self.pairs],
            "unpaired": [
                {"roleset": r.id, "argument": role, "reason": why} for r, role, why in self.unpaired
            ],
        }


def memberships(roleset: Roleset) -> list[Membership]:
    """The one that describes it best, then the others, closest first."""
    seats, main = _seats(roleset), roleset.values(LG.mainMembership)
    nearest = sorted(seats, key=lambda iri: (seats[iri][0] not in main, -seats[iri][1], iri))
    return [Membership(roleset.connection, seats[metaframe][0]) for metaframe in nearest]


def align(left: Roleset, right: Roleset) -> Alignment:
    """Pair the roles in the one metaframe that is nearest to both, as `queries/align.rq` does."""
    if left == right:
        pairs = [Pair(role.name, role.name, role.name, 1.0, "the same role") for role in left.roles]
        return Alignment(left, right, tuple(pairs))
    ours, theirs = _seats(left), _seats(right)
    shared = ours.keys() & theirs.keys()
    if not shared:
        return Alignment(left, right)
    nearest = min(shared, key=lambda metaframe: (-ours[metaframe][1] * theirs[metaframe][1], metaframe))
    first, second = (Membership(left.connection, seats[nearest][0]) for seats in (ours, theirs))
    pairs = [
        Pair(a.role, b.role, a.metarole, _product(a.confidence, b.confidence), _joined(a, b))
        for a in first.bindings
        for b in second.bindings
        if a.metarole == b.metarole
    ]
    # Two roles can meet in two metaroles, when both are reflexive.
    best = {pair[:2]: pair for pair in sorted(pairs, key=lambda pair: pair.confidence)}
    return Alignment(left, right, tuple(pair for pair in pairs if best[pair[:2]] is pair), (first, second))


def _product(first: float, second: float) -> float:
    """To three places, rounding a half up as SPARQL does."""
    return (round(first * 1000) * round(second * 1000) + 500) // 1000 / 1000


def _joined(ours: Binding, theirs: Binding) -> str:
    return f"{ours.evidence.rstrip('.')}. {theirs.evidence.rstrip('.')}."


def _seats(roleset: Roleset) -> dict[str, tuple[str, int]]:
    """By metaframe, the roleset's membership and its closeness in thousandths, so that ties are exact."""
    pattern = f"?m {LG.roleset} <{roleset.iri}> ; {LG.metaframe} ?f ; {LG.closeness} ?c"
    rows = roleset.connection.select(f"SELECT ?f ?m ?c WHERE {{ {pattern} }}")
    return {metaframe: (member, round(float(closeness) * 1000)) for metaframe, member, closeness in rows}


@dataclass(frozen=True)
class Translation:
    """A roleset in another language. It iterates its pairs, with the asked roleset on the left."""

    roleset: Roleset
    link: Link
    pairs: Alignment

    def __iter__(self) -> Iterator[Pair]:
        return iter(self.pairs)

    def __repr__(self) -> str:
        return f"Translation({self.id!r}: {self.pairs.summary})"

    @property
    def id(self) -> str:
        return self.roleset.id

    @property
    def confidence(self) -> float | None:
        return self.link.confidence

    def as_dict(self) -> dict[str, Any]:
        link = {name: getattr(self.link, name) for name in ("origin", "confidence", "sources", "evidence")}
        pairs = [pair._asdict() for pair in self.pairs]
        return {"id": self.id, "language": self.roleset.language, **link, "pairs": pairs}


def translate(roleset: Roleset, language: str | None) -> list[Translation]:
    ends = [(link, link.object) for link in roleset.linked("translation")]
    ends += [(link, link.subject) for link in roleset.backlinks if link.relation == "translation"]
    return [
        Translation(other, link, align(roleset, other))
        for link, other in sorted(ends, key=lambda end: (end[0].rank, end[1].id))
        if isinstance(other, Roleset) and link.status == "accepted" and language in (None, other.language)
    ]
