"""Things in the graph as Python objects. Each attribute is read from the store when it is first used."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from typing import Any, ClassVar, TypeVar

from pyoxigraph import NamedNode

from lexgraph.ids import shown_id
from lexgraph.ontology.terms import LG, RDF
from lexgraph.sparql.connection import Connection, Term
from lexgraph.text import natural_order

N = TypeVar("N", bound="Node")
T = TypeVar("T")

_VIEWS: dict[str, type[Node]] = {}


class Node:
    """`shown` lists the attributes that make up `as_dict()`."""

    shown: ClassVar[tuple[str, ...]] = ("id",)

    def __init_subclass__(cls, kind: str = "") -> None:
        if kind:
            _VIEWS[kind] = cls

    def __init__(self, connection: Connection, iri: str) -> None:
        self.connection, self.iri = connection, iri

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Node) and self.iri == other.iri

    def __hash__(self) -> int:
        return hash(self.iri)

    def __repr__(self) -> str:
        return f"{type(self).__name__}({self.id!r})"

    @cached_property
    def key(self) -> str:
        return self.connection.iris.key(self.iri)

    @property
    def id(self) -> str:
        return shown_id(self.key)

    @cached_property
    def properties(self) -> dict[str, list[Term]]:
        return _by_predicate(self.connection.properties(self.iri))

    def values(self, predicate: str) -> list[str]:
        return sorted([term.value for term in self.properties.get(predicate, ())])

    def as_dict(self) -> dict[str, Any]:
        """Plain data, fit for JSON. What this thing only refers to is given by its id."""
        return {name: self._plain(getattr(self, name)) for name in self.shown}

    def _plain(self, value: object) -> object:
        if isinstance(value, list):
            return [self._plain(item) for item in value]
        if isinstance(value, Node):
            return value.as_dict() if self._holds(value) else value.id
        return value

    def _holds(self, other: Node) -> bool:
        return True


def _by_predicate(properties: Iterable[tuple[str, Term]]) -> dict[str, list[Term]]:
    found: dict[str, list[Term]] = {}
    for predicate, value in properties:
        found.setdefault(predicate, []).append(value)
    return found


def read_together(nodes: Sequence[Node]) -> None:
    """Read the properties of many things ahead, which saves a remote store a request for each."""
    if unread := [node for node in nodes if "properties" not in vars(node)]:
        found = unread[0].connection.properties_of_each([node.iri for node in unread])
        for node in unread:
            node.properties = _by_predicate(found[node.iri])


def view(connection: Connection, iri: str) -> Node | None:
    """The thing with this IRI, as the class that fits its type."""
    plain = Node(connection, iri)
    for kind in plain.properties.get(RDF.type, ()):
        if str(kind) in _VIEWS:
            typed = _VIEWS[str(kind)](connection, iri)
            typed.properties = plain.properties
            return typed
    return plain if plain.properties else None


def text(predicate: str) -> cached_property[str]:
    return _first(predicate, str, "")


def number(predicate: str) -> cached_property[int]:
    return _first(predicate, int, 0)


def decimal(predicate: str) -> cached_property[float | None]:
    return _first(predicate, float, None)


def flag(predicate: str) -> cached_property[bool]:
    return _first(predicate, lambda value: value in ("true", "1"), False)


def name(predicate: str) -> cached_property[str]:
    """The last part of an IRI: `stated` for lg:stated."""
    return _first(predicate, _local_name, "")


def names(predicate: str) -> cached_property[list[str]]:
    return cached_property(lambda node: [_local_name(iri) for iri in node.values(predicate)])


def texts(predicate: str) -> cached_property[list[str]]:
    return cached_property(lambda node: node.values(predicate))


def one(predicate: str, kind: Callable[[], type[N]]) -> cached_property[N]:
    return cached_property(lambda node: kind()(node.connection, node.values(predicate)[0]))


def optional(predicate: str, kind: Callable[[], type[N]]) -> cached_property[N | None]:
    return cached_property(lambda node: next(iter(_nodes(node, kind(), node.values(predicate))), None))


def any_node(predicate: str) -> cached_property[Node]:
    def read(node: Node) -> Node:
        iri = node.values(predicate)[0]
        return view(node.connection, iri) or Node(node.connection, iri)

    return cached_property(read)


def many(predicate: str, kind: Callable[[], type[N]]) -> cached_property[list[N]]:
    return cached_property(lambda node: _nodes(node, kind(), node.values(predicate)))


def ordered(predicate: str, kind: Callable[[], type[N]]) -> cached_property[list[N]]:
    """In the source's order."""

    def read(node: Node) -> list[N]:
        found = _nodes(node, kind(), node.values(predicate))
        return sorted(found, key=lambda item: int(item.values(LG.position)[0]))

    return cached_property(read)


def inverse(predicate: str, kind: Callable[[], type[N]]) -> cached_property[list[N]]:
    """Those that point to this thing."""
    return cached_property(lambda node: referrers(node, predicate, kind()))


def referrers(node: Node, predicate: str, kind: type[N]) -> list[N]:
    return _nodes(node, kind, node.connection.subjects(predicate, NamedNode(node.iri)))


def _nodes(owner: Node, kind: type[N], iris: Iterable[str]) -> list[N]:
    return [kind(owner.connection, iri) for iri in sorted(iris, key=natural_order)]


def _first(predicate: str, convert: Callable[[str], T], default: T) -> cached_property[T]:
    def read(node: Node) -> T:
        values = node.values(predicate)
        return convert(values[0]) if values else default

    return cached_property(read)


def _local_name(iri: str) -> str:
    return iri.rpartition("/")[2].rpartition("#")[2]
