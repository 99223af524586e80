"""Metaframes, their memberships, and the direct mappings that outrank them."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from functools import cached_property
from typing import Any, cast

from pyoxigraph import NamedNode

from lexgraph import mappings, precedence
from lexgraph.graph.connection import Connection
from lexgraph.graph.lexicon import Roleset
from lexgraph.graph.node import (
    Node,
    any_node,
    name,
    number,
    ordered,
    per_node,
    read_ahead,
    read_together,
    text,
)
from lexgraph.ids import id_of, mapping_key, name_of
from lexgraph.mappings import RELATIONS, Binding
from lexgraph.ontology.terms import LG, RDFS, SKOS
from lexgraph.tabular import RecordList
from lexgraph.text import natural_order

_BEFORE_ROLESET = re.compile(r"/(?=[\w-]+:)")
_OF_A_MEMBERSHIP = LG.closeness, LG.paraphraseGroup, LG.subjectMetarole, LG.origin, LG.binding
_OF_A_PAIR = LG.confidence, LG.origin, LG.statedTarget
_OF_A_BINDING = *_OF_A_PAIR, LG.evidence, LG.exception


def binding_dict(binding: Binding) -> dict[str, Any]:
    """As JSON and CSV have it."""
    names = "role", "metarole", "confidence", "evidence", "exception", "origin"
    return {name: getattr(binding, name) for name in names}


class Metarole(Node, kind=LG.Metarole):
    name = text(RDFS.label)


class Membership(Node, kind=LG.Membership):
    """Its key spells its metaframe's and its roleset's, so these need no look-up."""

    shown = ("roleset", "closeness", "origin", "subject", "evidence")

    origin = name(LG.origin)
    evidence = text(LG.evidence)

    def __init__(self, connection: Connection, iri: str) -> None:
        super().__init__(connection, iri)
        self.key = connection.iris.key(iri)
        self.metaframe_key, self.roleset_key = _BEFORE_ROLESET.split(self.key, maxsplit=1)

    @cached_property
    def roleset(self) -> Roleset:
        return Roleset.of(self.connection, self.roleset_key)

    @cached_property
    def metaframe(self) -> Metaframe:
        return Metaframe.of(self.connection, self.metaframe_key)

    @cached_property
    def closeness(self) -> float:
        return float(self.first(LG.closeness))

    @cached_property
    def subject(self) -> str:
        """The metarole that is this roleset's subject, if that is known."""
        return name_of(self.key_at(LG.subjectMetarole))

    @cached_property
    def paraphrase_of(self) -> str:
        """The key of the roleset that stands for its group of paraphrases, which may be its own."""
        return _head(self.key_at(LG.paraphraseGroup))

    @cached_property
    def group_relations(self) -> dict[str, mappings.RolesetRelation]:
        """Its group's relation to each other group, by that one's `paraphrase_of`. Siblings are left out."""
        group, key = Node(self.connection, self.first(LG.paraphraseGroup)), self.connection.iris.key
        read_together([group])
        return {_head(key(other)): relation for relation in RELATIONS for other in group.values(LG[relation])}

    @cached_property
    def bindings(self) -> list[Binding]:
        """Each with its role's name, such as ARG0, in place of its key."""
        read_ahead(self._bindings, *_OF_A_BINDING)
        found = map(_binding, self._bindings)
        return RecordList(sorted(found, key=lambda each: (natural_order(each.role), each.metarole)))

    @cached_property
    def _bindings(self) -> list[Node]:
        return [Node(self.connection, iri) for iri in self.values(LG.binding)]

    def as_dict(self) -> dict[str, Any]:
        return super().as_dict() | {"bindings": list(map(binding_dict, self.bindings))}

    def _nests(self, other: Node) -> bool:
        return False


class Unexplained:
    """A membership without its bindings' evidence, which is the slowest to read. It will do to pair roles."""

    def __init__(self, member: Membership) -> None:
        self._member = member

    @property
    def closeness(self) -> float:
        return self._member.closeness

    @property
    def paraphrase_of(self) -> str:
        return self._member.paraphrase_of

    @cached_property
    def bindings(self) -> list[Binding]:
        return [_binding(node, is_explained=False) for node in self._member._bindings]


def _head(group: str) -> str:
    return group.partition("/group/")[2]


def _binding(node: Node, is_explained: bool = True) -> Binding:
    value: Callable[[str], Any] = node.first
    _, role, metarole = node.key.rsplit("/", 2)
    return Binding(
        role,
        metarole,
        float(value(LG.confidence)),
        value(LG.evidence) if is_explained else "",
        value(LG.origin).removeprefix(LG.iri),
        value(LG.statedTarget),
        value(LG.exception) if is_explained else "",
    )


class Metaframe(Node, kind=LG.Metaframe):
    shown = ("id", "anchor", "description", "metaroles", "members")

    anchor = any_node(LG.anchor)
    description = text(SKOS.definition)
    member_count = number(LG.memberCount)
    _metaroles = ordered(LG.metarole, lambda: Metarole)

    @property
    def metaroles(self) -> list[str]:
        return [metarole.name for metarole in self._metaroles]

    @cached_property
    def listed(self) -> list[Membership]:
        """Its memberships, unordered and unread."""
        return _memberships(self, LG.metaframe)

    @cached_property
    def members(self) -> list[Membership]:
        """English rolesets first, and the closest of them first."""
        read_ahead(self.listed, *_OF_A_MEMBERSHIP)
        found = sorted(self.listed, key=lambda m: (not m.roleset_key.startswith("pb:"), -m.closeness, m.iri))
        return Membership.list_of(found)

    def _nests(self, other: Node) -> bool:
        return isinstance(other, Membership)


class StoredAnswer(Node, kind=LG.Answer):
    """What a direct mapping says. With no pairs, its rolesets are unrelated."""

    relation = text(LG.rolesetRelation)
    origin = name(LG.origin)
    evidence = text(LG.evidence)

    @cached_property
    def pairs(self) -> tuple[mappings.ArgumentPair, ...]:
        return tuple(map(self._pair, self.values(LG.pair)))

    def _pair(self, iri: str) -> mappings.ArgumentPair:
        """Its key spells all but its evidence, which only a pair under this answer's own IRI has."""
        left, right, confidence, origin = id_of(self.connection.iris.key(iri)).split("/")[-4:]
        evidence = Node(self.connection, iri).first(LG.evidence) if iri.startswith(self.iri) else ""
        return mappings.ArgumentPair(left, right, float(confidence), cast(mappings.Origin, origin), evidence)

    def between(self, left: str, right: str) -> mappings.DirectMapping:
        """Of two rolesets in either order, read from left to right."""
        pairs = self.pairs
        relation, origin = cast(mappings.RolesetRelation, self.relation), cast(mappings.Origin, self.origin)
        mapping = mappings.DirectMapping(
            min(left, right), max(left, right), relation or None, pairs, origin, (), self.evidence
        )
        return mapping if mapping.left == left else precedence.turned(mapping)


def direct_mapping(left: Roleset, right: Roleset) -> mappings.DirectMapping | None:
    connection = left.connection
    answers = connection.values(connection.iris.iri(mapping_key(left.key, right.key)), LG.answer)
    return StoredAnswer(connection, answers[0]).between(left.key, right.key) if answers else None


def direct_mappings(roleset: Roleset, among: Collection[str] | None = None) -> list[mappings.DirectMapping]:
    """Each with this roleset on the left. With `among`, only those to the rolesets that have these keys."""
    connection = roleset.connection
    if among is None:
        sides = (
            f"{{ ?m {own} <{roleset.iri}> ; {other} ?other ; {LG.answer} ?answer }}"
            for own, other in ((LG.left, LG.right), (LG.right, LG.left))
        )
        rows = sorted(connection.select(f"SELECT ?other ?answer WHERE {{ {' UNION '.join(sides)} }}"))
    else:
        others = {mapping_key(roleset.key, key): connection.iris.iri(key) for key in among}
        found = connection.select_each("?x ?answer", others, f"?x {LG.answer} ?answer")
        rows = sorted((others[connection.iris.key(mapping)], answer) for mapping, answer in found)
    answers = {iri: StoredAnswer(connection, iri) for _, iri in rows}
    read_ahead(list(answers.values()), LG.rolesetRelation, LG.origin, LG.evidence, LG.pair)
    return [answers[iri].between(roleset.key, connection.iris.key(other)) for other, iri in rows]


def _memberships(thing: Node, predicate: str) -> list[Membership]:
    connection = thing.connection
    within = connection.iris.iri("mf:")
    iris = connection.subjects(predicate, NamedNode(thing.iri))
    return [Membership(connection, iri) for iri in iris if iri.startswith(within)]


@per_node
def by_metaframe(roleset: Roleset) -> dict[str, Membership]:
    """The roleset's memberships by their metaframes' ids."""
    return {id_of(member.metaframe_key): member for member in _memberships(roleset, LG.roleset)}


def memberships(roleset: Roleset) -> list[Membership]:
    """That of its usual sense, then the others, closest first."""
    main = roleset.values(LG.mainMembership)
    return sorted(by_metaframe(roleset).values(), key=lambda m: (m.iri not in main, -m.closeness, m.iri))


def read_memberships(members: Sequence[Membership], is_explained: bool = True) -> None:
    """Read these and their bindings ahead, in two queries."""
    read_ahead(members, *_OF_A_MEMBERSHIP)
    bindings = [node for member in members for node in member._bindings]
    read_ahead(bindings, *(_OF_A_BINDING if is_explained else _OF_A_PAIR))
