"""Metaframes, their memberships, and the direct mappings that outrank them."""

from __future__ import annotations

from collections.abc import Sequence
from functools import cached_property
from typing import Any, NamedTuple, cast, get_args

from pyoxigraph import NamedNode

from lexgraph import model, precedence
from lexgraph.graph.node import Node, any_node, decimal, name, number, one, ordered, read_together, text
from lexgraph.graph.rolesets import Roleset
from lexgraph.keys import id_of, name_of
from lexgraph.ontology.terms import LG, RDFS, SKOS
from lexgraph.spelling import natural_order

RELATIONS: tuple[model.RolesetRelation, ...] = get_args(model.RolesetRelation)


class Binding(NamedTuple):
    """One role of a roleset, in one metarole."""

    role: str
    metarole: str
    confidence: float
    evidence: str
    exception: str
    origin: str


class Metarole(Node, kind=LG.Metarole):
    name = text(RDFS.label)


class Membership(Node, kind=LG.Membership):
    shown = ("roleset", "closeness", "origin", "subject", "evidence")

    roleset = one(LG.roleset, lambda: Roleset)
    metaframe = one(LG.metaframe, lambda: Metaframe)
    closeness = decimal(LG.closeness)
    origin = name(LG.origin)
    evidence = text(LG.evidence)

    @property
    def subject(self) -> str:
        """The metarole that is this roleset's subject, if that is known."""
        return name_of(self.connection.iris.key("".join(self.values(LG.subjectMetarole))))

    @cached_property
    def paraphrase_of(self) -> str:
        """The key of the roleset that stands for its group of paraphrases, which may be its own."""
        return self.connection.iris.key(self.values(LG.paraphraseGroup)[0]).partition("/group/")[2]

    @cached_property
    def group_relations(self) -> dict[str, model.RolesetRelation]:
        """By another group's IRI, how its own group is related to that one. Siblings are not listed."""
        group = Node(self.connection, self.values(LG.paraphraseGroup)[0])
        return {other: relation for relation in RELATIONS for other in group.values(LG[relation])}

    @cached_property
    def binding_nodes(self) -> list[Node]:
        return [Node(self.connection, iri) for iri in self.values(LG.binding)]

    @cached_property
    def binding_records(self) -> list[model.Binding]:
        return [_binding(node) for node in self.binding_nodes]

    @cached_property
    def bindings(self) -> list[Binding]:
        found = [
            Binding(name_of(b.role), b.metarole, b.confidence, b.evidence, b.exception, b.origin)
            for b in self.binding_records
        ]
        return sorted(found, key=lambda binding: (natural_order(binding.role), binding.metarole))

    def as_dict(self) -> dict[str, Any]:
        return super().as_dict() | {"bindings": [binding._asdict() for binding in self.bindings]}

    def _holds(self, other: Node) -> bool:
        return False


def _binding(node: Node) -> model.Binding:
    own: dict[str, Any] = {predicate: values[0].value for predicate, values in node.properties.items()}
    key = node.connection.iris.key
    return model.Binding(
        key(own[LG.role]),
        name_of(key(own[LG.fills])),
        float(own[LG.confidence]),
        own.get(LG.evidence, ""),
        own[LG.origin].removeprefix(LG.iri),
        own.get(LG.statedTarget, ""),
        own.get(LG.exception, ""),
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

    @property
    def listed(self) -> list[Membership]:
        """Its memberships, unordered and unread: a membership's key ends in its roleset's."""
        iris, found = self.connection.iris, []
        for iri in self.connection.subjects(LG.metaframe, NamedNode(self.iri)):
            member = Membership(self.connection, iri)
            member.roleset = Roleset(self.connection, iris.iri(member.key.removeprefix(f"{self.key}/")))
            found.append(member)
        return found

    @cached_property
    def members(self) -> list[Membership]:
        """English rolesets first, and the closest of them first."""
        found = self.listed
        read_together(found)
        return sorted(found, key=lambda m: (not m.roleset.key.startswith("pb:"), -(m.closeness or 0), m.iri))

    def _holds(self, other: Node) -> bool:
        return isinstance(other, Membership)


class DirectMapping(Node, kind=LG.DirectMapping):
    """An answer for two rolesets that outranks their metaframes. With no pairs, they are unrelated."""

    shown = ("left", "right", "relation", "origin", "evidence")

    left = one(LG.left, lambda: Roleset)
    right = one(LG.right, lambda: Roleset)
    relation = text(LG.rolesetRelation)
    origin = name(LG.origin)
    evidence = text(LG.evidence)

    def read_from(self, key: str) -> model.DirectMapping:
        """With this roleset on the left."""
        # A pair's key spells all that there is to know of it, which saves a look-up for each.
        spelt = (id_of(self.connection.iris.key(iri)).split("/") for iri in self.values(LG.pair))
        pairs = tuple(model.ArgumentPair(a, b, float(p), cast(model.Origin, how)) for a, b, p, how in spelt)
        relation, origin = cast(model.RolesetRelation, self.relation), cast(model.Origin, self.origin)
        mapping = model.DirectMapping(
            self.left.key, self.right.key, relation or None, pairs, origin, (), self.evidence
        )
        return mapping if mapping.left == key else precedence.turned(mapping)

    def _holds(self, other: Node) -> bool:
        return False


def direct_mappings(roleset: Roleset) -> list[model.DirectMapping]:
    """Each with this roleset on the left."""
    connection, term = roleset.connection, NamedNode(roleset.iri)
    iris = connection.subjects(LG.left, term) + connection.subjects(LG.right, term)
    nodes = [DirectMapping(connection, iri) for iri in sorted(iris)]
    read_together(nodes)
    return [node.read_from(roleset.key) for node in nodes]


def by_metaframe(roleset: Roleset) -> dict[str, Membership]:
    """The roleset's memberships by their metaframes' ids, which their keys spell."""
    found = (
        Membership(roleset.connection, iri)
        for iri in roleset.connection.subjects(LG.roleset, NamedNode(roleset.iri))
    )
    return {id_of(m.key).removesuffix(f"/{roleset.key}"): m for m in found if m.key.startswith("mf:")}


def memberships(roleset: Roleset) -> list[Membership]:
    """That of its usual sense, then the others, closest first."""
    main = roleset.values(LG.mainMembership)
    return sorted(
        by_metaframe(roleset).values(), key=lambda m: (m.iri not in main, -(m.closeness or 0), m.iri)
    )


def read_memberships(members: Sequence[Membership]) -> None:
    """Read these and their bindings ahead, in a few requests if the store is remote."""
    read_together(members)
    read_together([node for member in members for node in member.binding_nodes])
