"""Verb classes side by side: what tells two apart, which are nearest, and which verbs they share.

A class stands here with its subclasses. Frames are the same when they have the same roles in the same
positions and some preposition in common, whatever their labels.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from functools import cached_property
from typing import Any, NamedTuple, cast

from lexgraph.graph.alternations import in_levins_order, members_called, members_of, taken_by
from lexgraph.graph.connection import Connection
from lexgraph.graph.lexicon import SyntacticFrame, VerbClass
from lexgraph.graph.node import Node, decimal, one
from lexgraph.graph.search import UnidentifiedError, identify
from lexgraph.ids import id_of
from lexgraph.ontology.terms import LG, PMO
from lexgraph.slots import ANY_PREPOSITION, Slots, prepositions, skeleton, spelt
from lexgraph.tabular import Cells, FlatTable, RecordList, Tabular
from lexgraph.text import search_key

KINDS = ("alternation", "frame", "role", "restriction", "predicate")
_TRAIT_FIELDS = ("kind", "name", "left.extent", "right.extent")


class Occurrence(NamedTuple):
    verb_class: VerbClass  # the class that is compared, for what it has or inherits; else a subclass
    text: str = ""  # a frame's syntax, or a role's restriction
    examples: tuple[str, ...] = ()


class Presence(NamedTuple):
    """Where one of the two classes has something."""

    verb_class: VerbClass
    occurrences: tuple[Occurrence, ...]

    @property
    def subclasses(self) -> list[VerbClass]:
        """The highest that have it, if the class itself does not."""
        holders = dict.fromkeys(each.verb_class for each in self.occurrences)
        return [
            each for each in holders if holders.keys().isdisjoint(each.ancestors) and each != self.verb_class
        ]

    @property
    def extent(self) -> str:
        return "no" if not self.occurrences else "subclasses" if self.subclasses else "yes"

    def __str__(self) -> str:
        if self.extent == "subclasses":
            return f"only in {', '.join(each.id for each in self.subclasses)}"
        return "yes" if self.occurrences else "not listed"


class Trait(NamedTuple):
    kind: str  # one of KINDS
    name: str
    left: Presence
    right: Presence

    @property
    def differs(self) -> bool:
        """Also where one class has it throughout, and the other only in subclasses."""
        return self.left.extent != self.right.extent

    @property
    def example(self) -> str:
        return next(
            (" ~ ".join(each.examples) for each in self.left.occurrences + self.right.occurrences), ""
        )


class Comparison(Tabular):
    def __init__(self, left: VerbClass, right: VerbClass) -> None:
        self.left, self.right = left, right

    def __repr__(self) -> str:
        return f"Comparison({self.left.id!r}, {self.right.id!r})"

    @cached_property
    def traits(self) -> list[Trait]:
        """What tells them apart comes first; within each kind, what one of them lacks altogether."""
        roles = self._named("role", lambda each: ((role.name, "", ()) for role in each.roles))
        found = [
            *self._named("alternation", _alternations),
            *self._frames(),
            *roles,
            *self._restrictions(
                {role.name for role in roles if role.left.occurrences and role.right.occurrences}
            ),
            *self._named("predicate", _predicates),
        ]
        return sorted(
            found,
            key=lambda t: (
                not t.differs,
                KINDS.index(t.kind),
                bool(t.left.occurrences and t.right.occurrences),
            ),
        )

    @property
    def differences(self) -> list[Trait]:
        return RecordList((trait for trait in self.traits if trait.differs), _TRAIT_FIELDS)

    @property
    def in_common(self) -> list[Trait]:
        return RecordList((trait for trait in self.traits if not trait.differs), _TRAIT_FIELDS)

    @cached_property
    def verbs(self) -> tuple[list[str], list[str], list[str]]:
        """Only the left's, those of both, and only the right's."""
        left, right = ({m.lemma for m in members_of(c.with_subclasses)} for c in (self.left, self.right))
        return sorted(left - right), sorted(left & right), sorted(right - left)

    @property
    def shared_verbs(self) -> list[str]:
        return self.verbs[1]

    def cells(self) -> Cells:
        columns = (
            "kind",
            "name",
            "differs",
            "left",
            "left_subclasses",
            "right",
            "right_subclasses",
            "example",
        )
        return columns, [
            (t.kind, t.name, t.differs, *_extent(t.left), *_extent(t.right), t.example or None)
            for t in self.traits
        ]

    def as_dict(self) -> dict[str, Any]:
        columns, rows = self.cells()
        return {
            "left": self.left.id,
            "right": self.right.id,
            "traits": [dict(zip(columns, row, strict=True)) for row in rows],
            **dict(zip(("left_verbs", "shared_verbs", "right_verbs"), self.verbs, strict=True)),
        }

    def _named(self, kind: str, read: Reader) -> list[Trait]:
        found: dict[str, tuple[list[Occurrence], list[Occurrence]]] = {}
        for side, verb_class in enumerate((self.left, self.right)):
            for each in verb_class.with_subclasses:
                for name, text, examples in dict.fromkeys(read(each)):
                    found.setdefault(name, ([], []))[side].append(Occurrence(each, text, examples))
        return [self._trait(kind, name, *sides) for name, sides in found.items()]

    def _trait(self, kind: str, name: str, left: Iterable[Occurrence], right: Iterable[Occurrence]) -> Trait:
        return Trait(kind, name, Presence(self.left, tuple(left)), Presence(self.right, tuple(right)))

    def _restrictions(self, shared_roles: set[str]) -> list[Trait]:
        def read(each: VerbClass) -> Iterator[Reading]:
            restricted = (role for role in each.roles if role.name in shared_roles and role.restriction)
            return ((f"{role.name}: {role.restriction}", "", ()) for role in restricted)

        return self._named("restriction", read)

    def _frames(self) -> Iterator[Trait]:
        owned: list[tuple[int, VerbClass, SyntacticFrame]] = []
        for side, verb_class in enumerate((self.left, self.right)):
            owned += [(side, verb_class, frame) for frame in verb_class.inherited_frames]
            owned += [(side, each, frame) for each in verb_class.with_subclasses for frame in each.frames]
        for places in _same_frames([frame.slots for _, _, frame in owned]):
            group = [owned[place] for place in places]
            left, right = (
                [Occurrence(c, spelt(f.slots), tuple(f.sentences[:1])) for own, c, f in group if own == side]
                for side in (0, 1)
            )
            yield self._trait("frame", spelt(_merged([frame.slots for _, _, frame in group])), left, right)


Reading = tuple[str, str, tuple[str, ...]]  # a name, with an occurrence's text and examples
Reader = Callable[[VerbClass], Iterable[Reading]]


def _alternations(verb_class: VerbClass) -> Iterator[Reading]:
    for each in taken_by(verb_class):
        yield (
            each.name,
            "",
            tuple(s for frame in each.pair_in(verb_class).frames for s in frame.sentences[:1]),
        )


def _predicates(verb_class: VerbClass) -> Iterator[Reading]:
    for frame in verb_class.all_frames:
        yield from ((predicate.name, "", ()) for predicate in frame.semantics)


def _extent(presence: Presence) -> tuple[str, str | None]:
    return presence.extent, " ".join(each.id for each in presence.subclasses) or None


def _same_frames(frames: list[Slots]) -> list[list[int]]:
    """Their places, in groups. `{to for}` is the same as both `{to}` and `{for}`, and joins them."""
    by_skeleton: dict[str, list[list[int]]] = {}
    for place, frame in enumerate(frames):
        groups = by_skeleton.setdefault(skeleton(frame), [])
        same = [group for group in groups if any(_overlap(frame, frames[other]) for other in group)]
        joined = sorted([place, *(other for group in same for other in group)])
        groups[:] = [group for group in groups if group not in same] + [joined]
    return sorted(group for groups in by_skeleton.values() for group in groups)


def _overlap(one: Slots, other: Slots) -> bool:
    """Of two frames with one skeleton."""
    return all(
        a.marker == b.marker
        or ANY_PREPOSITION in (a.marker, b.marker)
        or not prepositions(a.marker).isdisjoint(prepositions(b.marker))
        for a, b in zip(one, other, strict=True)
    )


def _merged(frames: list[Slots]) -> Slots:
    """With every choice of prepositions that one of them has."""
    return tuple(
        slots[0]._replace(marker=" / ".join(dict.fromkeys(slot.marker for slot in slots)))
        for slots in zip(*frames, strict=True)
    )


class Neighbour(Node, kind=LG.Neighbour):
    shown = ("verb_class", "similarity")

    verb_class = one(LG.nearClass, lambda: VerbClass)
    similarity = decimal(LG.similarity)

    def _nests(self, other: Node) -> bool:
        return False


def nearest_classes(verb_class: VerbClass) -> FlatTable:
    """Top classes other than its own, the nearest first."""
    found = [Neighbour(verb_class.connection, iri) for iri in verb_class.values(LG.neighbour)]
    rows = sorted(((each.verb_class.id, each.similarity or 0) for each in found), key=lambda row: -row[1])
    return FlatTable(("verb_class", "similarity"), rows)


def shared_verbs(verb_class: VerbClass, other: VerbClass | None = None) -> FlatTable:
    """Its verbs that are also in `other`, or in any other top class. The one that shares most comes first."""
    connection, family = verb_class.connection, [each.key for each in verb_class.with_subclasses]
    pattern = f"""?x {LG.member} ?member . ?member {LG.lemma} ?verb ; {PMO.evokingEntry} ?entry .
        ?twin {PMO.evokingEntry} ?entry . ?there {LG.member} ?twin"""
    wanted = {each.key for each in other.with_subclasses} if other else None
    tops: dict[str, VerbClass] = {}
    by_class: dict[VerbClass, set[tuple[str, str, str]]] = {}
    for verb, here, there in connection.select_each("?verb ?x ?there", family, pattern):
        key = connection.iris.key(there)
        if key not in tops:
            tops[key] = VerbClass.of(connection, key).top
        if key in wanted if wanted else tops[key] != verb_class.top:
            row = verb, id_of(connection.iris.key(here)), id_of(key)
            by_class.setdefault(other or tops[key], set()).add(row)
    order = sorted(in_levins_order(by_class), key=lambda each: -len({row[0] for row in by_class[each]}))
    rows = ((each.id, *row) for each in order for row in sorted(by_class[each]))
    return FlatTable(("verb_class", "verb", "member_of", "also_member_of"), rows)


def by_class(shared: FlatTable) -> dict[str, list[str]]:
    """The verbs of `shared_verbs` under each other class."""
    found: dict[str, dict[str, None]] = {}
    for verb_class, verb, *_ in shared:
        found.setdefault(verb_class, {})[verb] = None
    return {verb_class: list(verbs) for verb_class, verbs in found.items()}


def class_meant(connection: Connection, text: str) -> VerbClass:
    """A verb stands for its top class: its only one, or else the one that is named after it."""
    try:
        return cast(VerbClass, identify(connection, text, VerbClass).thing)
    except UnidentifiedError:
        tops = {member.verb_class.top for member in members_called(connection, text)}
        named = {each for each in tops if search_key(each.id.rpartition("-")[0]) == search_key(text)}
        if len(named or tops) != 1:
            raise
        return (named or tops).pop()
