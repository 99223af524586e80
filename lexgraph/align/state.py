"""The alignment as records by key, so that an edit reads and changes those of a few rolesets alone."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import cached_property
from itertools import starmap
from typing import TYPE_CHECKING, Any, NamedTuple, TypeVar, cast

from lexgraph import precedence
from lexgraph.align.scenarios import Scenarios
from lexgraph.model import (
    ArgumentPair,
    Binding,
    DirectMapping,
    Judged,
    Lexicon,
    Link,
    Membership,
    Metaframe,
    Review,
    Roleset,
    RolesetRelation,
    Wordnet,
)
from lexgraph.resolve.inventory import Inventory

if TYPE_CHECKING:
    from lexgraph.align.counterparts import PairModel
    from lexgraph.align.foreign import Translator
    from lexgraph.align.roles import RoleModel

T = TypeVar("T")

Load = Callable[[str, str], Any]  # a stored record, by its table's name and its key; None if there is none


class Records(dict[str, T]):
    """One table. A record is loaded when it is first asked for, and `before` has those that were replaced."""

    def __init__(self, name: str, default: T, load: Load) -> None:
        self.name, self.default, self._load = name, default, load
        self.before: dict[str, T] = {}

    def __missing__(self, key: str) -> T:
        found = self._load(self.name, key)
        value = self[key] = self.default if found is None else found
        return value

    def put(self, key: str, value: T) -> bool:
        """Whether that was a change."""
        if (old := self[key]) == value:
            return False
        self.before.setdefault(key, old)
        self[key] = value
        return True

    def old(self, key: str) -> T:
        return self.before.get(key, self[key])


class Links(NamedTuple):
    """Of one roleset or class, and of its parts."""

    unreviewed: tuple[Judged, ...] = ()  # from the sources, the labels and the models
    reviewed: tuple[Link, ...] = ()  # the same, as reviews leave them
    counterparts: tuple[tuple[Link, DirectMapping], ...] = ()  # the rolesets that it is linked to, best first
    # By anchor, what these links alone make it a member of. None if that is as the build found it.
    memberships: Mapping[str, Membership] | None = None
    carried: tuple[Link, ...] = ()  # over from its best counterpart

    @property
    def all(self) -> tuple[Link, ...]:
        return self.reviewed + self.carried


class Placement(NamedTuple):
    """A membership before any review of pairs."""

    member: Membership
    anchor: str
    projected_by: DirectMapping | None = None  # from the member to its base
    reviewed: tuple[Binding, ...] = ()  # those of a projected member that rest on its own reviewed links
    subject: str = ""  # the name of a projected member's subject role


class Compared(NamedTuple):
    """What the build's comparison of the English rolesets made of one."""

    placements: Mapping[str, Placement] = {}  # by metaframe
    labelled: tuple[str, ...] = ()  # the rolesets that a label makes more, or less, than its siblings
    paraphrases: tuple[str, ...] = ()
    examples: int = 0


class Placed(NamedTuple):
    placements: Mapping[str, Placement] = {}  # by metaframe
    base: DirectMapping | None = None  # to the counterpart that it is projected from


class Corrected(NamedTuple):
    """What the reviews of pairs do to one metaframe."""

    # Each placed member's base, if it has one, and its relation to it.
    bases: Mapping[str, tuple[str, RolesetRelation | None]] = {}
    moves: Mapping[str, Binding | None] = {}  # by role: its new binding, or None if it leaves the metaframe
    disputed: frozenset[str] = frozenset()  # roles that may be misplaced
    unsettled: tuple[tuple[str, str], ...] = ()  # the roles of each review that does not say which is


class State:
    """With no `load` it starts empty. All tables are by roleset, unless they say otherwise."""

    def __init__(self, load: Load = lambda table, key: None) -> None:
        self.tables: dict[str, Records[Any]] = {}
        self._load = load
        # What a build found, and no edit changes.
        self.fixed: Records[Any] = self.table("fixed", None)  # by name: see the properties below
        self.compared = self.table("compared", Compared())
        self.clusters: Records[Metaframe | None] = self.table("clusters", None)  # by metaframe
        # By partner, the rest of a label's or a model's mapping as plain tuples, which are quicker to store.
        self.direct: Records[Mapping[str, tuple[Any, ...]]] = self.table("direct", {})
        self.wordnets: Records[tuple[Wordnet, ...]] = self.table("wordnets", ())  # by language, less region
        # What an edit sets.
        self.rolesets: Records[Roleset | None] = self.table("rolesets", None)
        self.reviews: Records[tuple[Review, ...]] = self.table("reviews", ())  # of it or of its roles
        # What follows.
        self.links = self.table("links", Links())
        self.dependants: Records[frozenset[str]] = self.table("dependants", frozenset())  # linked to it
        self.placed = self.table("placed", Placed())
        self.corrections = self.table("corrections", Corrected())  # by metaframe
        self.corrected: Records[Mapping[str, Membership | None]] = self.table("corrected", {})
        self.metaframes: Records[Metaframe | None] = self.table("metaframes", None)  # by metaframe
        # By `pair_key`, one mapping or none, where that differs from `direct`.
        self.mappings: Records[tuple[DirectMapping, ...] | None] = self.table("mappings", None)

    def table(self, name: str, default: T) -> Records[T]:
        table = self.tables[name] = Records(name, default, self._load)
        return table

    @cached_property
    def targets(self) -> Lexicon:
        """The classes and frames, with only what a link to them needs."""
        return cast(Lexicon, self.fixed["targets"])

    @cached_property
    def inventory(self) -> Inventory:
        return Inventory(self.targets)

    @property
    def learnt_from(self) -> tuple[str, ...]:
        return ("curated",) if "curated" in self.targets.versions else ()

    @property
    def scenarios(self) -> Scenarios:
        return cast(Scenarios, self.fixed["scenarios"])

    @property
    def subjects(self) -> Mapping[str, str]:
        """The key of each English roleset's subject role."""
        return self.fixed["subjects"] or {}

    @property
    def role_model(self) -> RoleModel:
        return cast("RoleModel", self.fixed["role model"])

    @property
    def pair_model(self) -> PairModel | None:
        return cast("PairModel | None", self.fixed["pair model"])

    @property
    def translator(self) -> Translator:
        return cast("Translator", self.fixed["translator"])

    def unreviewed_mapping(self, left: str, right: str) -> DirectMapping | None:
        """A label's or a model's, read from left to right."""
        if not (found := self.direct[left].get(right)):
            return None
        relation, pairs, *rest = found
        first, second = sorted((left, right))
        mapping = DirectMapping(first, second, relation, tuple(starmap(ArgumentPair, pairs)), *rest)
        return mapping if left < right else precedence.turned(mapping)

    def members(self, key: str) -> dict[str, Membership]:
        """A roleset's memberships as they end up, by metaframe."""
        placed = {id: one.member for id, one in self.placed[key].placements.items()}
        return {id: member for id, member in {**placed, **self.corrected[key]}.items() if member}


def pair_key(one: str, other: str) -> str:
    return f"{min(one, other)}\t{max(one, other)}"
