"""Things in the graph as Python objects, which everything that reads the lexicon goes through.

Each attribute is read when it is first used. The embedded store takes about as long for each triple as for a
look-up, so it is asked for that attribute alone. A remote store is asked for the whole thing at once.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, wraps
from typing import Any, ClassVar, Self, TypeVar, cast

from pyoxigraph import NamedNode

from lexgraph.graph.connection import Connection, Embedded
from lexgraph.ids import shown_id
from lexgraph.ontology.terms import LG, RDF
from lexgraph.tabular import RecordList
from lexgraph.text import natural_order

N = TypeVar("N", bound="Node")
T = TypeVar("T")

_CLASS_OF_TYPE: dict[str, type[Node]] = {}


class Node:
    """`shown` lists the attributes that make up `as_dict()`, and the columns too unless `tabulated` does."""

    shown: ClassVar[tuple[str, ...]] = ("id",)
    tabulated: ClassVar[tuple[str, ...]] = ()

    def __init_subclass__(cls, kind: str = "") -> None:
        if kind:
            _CLASS_OF_TYPE[kind] = cls

    def __init__(self, connection: Connection, iri: str) -> None:
        self.connection, self.iri = connection, iri
        self._values: dict[str, list[str]] = {}
        self._is_whole = False

    @classmethod
    def of(cls, connection: Connection, key: str) -> Self:
        """Nothing is read, so this does not check that the graph has it."""
        node = cls(connection, connection.iris.iri(key))
        node.key = key
        return node

    @classmethod
    def list_of(cls, nodes: Iterable[Self]) -> RecordList[Self]:
        """A list that is also a table."""
        return RecordList(nodes, cls.tabulated or cls.shown)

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

    def values(self, predicate: str) -> list[str]:
        """Sorted."""
        if not self._is_whole and predicate not in self._values:
            if self.connection.is_remote:
                read_together([self])
            else:
                self._values[predicate] = sorted(self.connection.values(self.iri, predicate))
        return self._values.get(predicate, [])

    def first(self, predicate: str) -> str:
        values = self.values(predicate)
        return values[0] if values else ""

    def key_at(self, predicate: str) -> str:
        """The key of what it points to, if anything."""
        return self.connection.iris.key(self.first(predicate))

    def as_dict(self) -> dict[str, Any]:
        """Plain data, fit for JSON. What this thing only refers to is given by its id."""
        return {name: self._plain(getattr(self, name)) for name in self.shown}

    def _plain(self, value: object) -> object:
        if isinstance(value, list):
            return [self._plain(item) for item in value]
        if isinstance(value, Node):
            return value.as_dict() if self._nests(value) else value.id
        return value

    def _nests(self, other: Node) -> bool:
        """Whether `as_dict` gives this attribute in full, and not by its id."""
        return True


def read_together(nodes: Sequence[Node]) -> None:
    """Read all the properties of many things ahead, which saves a remote store a request for each."""
    if unread := [node for node in nodes if not node._is_whole]:
        found = unread[0].connection.values_of_each([node.iri for node in unread])
        for node in unread:
            node._values, node._is_whole = found[node.iri], True


def read_ahead(nodes: Sequence[Node], *predicates: str) -> None:
    """Read these properties of many things in one query, which is twice as quick as reading them whole."""
    unread = [node for node in nodes if not node._is_whole and not node._values.keys() >= {*predicates}]
    if unread and isinstance(connection := unread[0].connection, Embedded):
        found = connection.some_values_of_each([node.iri for node in unread], predicates)
        for node, values in zip(unread, found, strict=True):
            node._values.update(zip(predicates, values, strict=True))
    else:
        read_together(unread)


def node_at(connection: Connection, iri: str) -> Node | None:
    """The thing with this IRI, as the class that fits its type."""
    plain = Node(connection, iri)
    for kind in plain.values(RDF.type):
        if f"<{kind}>" in _CLASS_OF_TYPE:
            node = _CLASS_OF_TYPE[f"<{kind}>"](connection, iri)
            node._values, node._is_whole = plain._values, plain._is_whole
            return node
    read_together([plain])
    return plain if plain._values else None


def per_node(read: Callable[[N], T]) -> Callable[[N], T]:
    """For a function of one node: it is read once, like an attribute, and no caller may change the result."""
    slot = f"{read.__module__}.{read.__name__}"

    @wraps(read)
    def remembered(node: N) -> T:
        if slot not in vars(node):
            vars(node)[slot] = read(node)
        return cast(T, vars(node)[slot])

    return remembered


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
    return cached_property(lambda node: typed(node.connection, node.first(predicate)))


def typed(connection: Connection, iri: str) -> Node:
    return node_at(connection, iri) or Node(connection, iri)


def many(predicate: str, kind: Callable[[], type[N]]) -> cached_property[list[N]]:
    return cached_property(lambda node: _nodes(node, kind(), node.values(predicate)))


def ordered(predicate: str, kind: Callable[[], type[N]]) -> cached_property[list[N]]:
    """In the source's order."""

    def read(node: Node) -> list[N]:
        found = _nodes(node, kind(), node.values(predicate))
        return kind().list_of(sorted(found, key=lambda item: int(item.first(LG.position))))

    return cached_property(read)


def inverse(predicate: str, kind: Callable[[], type[N]]) -> cached_property[list[N]]:
    """Those that point to this thing."""
    return cached_property(lambda node: referrers(node, predicate, kind()))


def referrers(node: Node, predicate: str, kind: type[N]) -> list[N]:
    return _nodes(node, kind, node.connection.subjects(predicate, NamedNode(node.iri)))


def _nodes(owner: Node, kind: type[N], iris: Iterable[str]) -> list[N]:
    return kind.list_of([kind(owner.connection, iri) for iri in sorted(iris, key=natural_order)])


def _first(predicate: str, convert: Callable[[str], T], default: T) -> cached_property[T]:
    def read(node: Node) -> T:
        values = node.values(predicate)
        return convert(values[0]) if values else default

    return cached_property(read)


def _local_name(iri: str) -> str:
    return iri.rpartition("/")[2].rpartition("#")[2]
