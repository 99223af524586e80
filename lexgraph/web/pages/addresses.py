"""From a thing to its page and back. An address is made of the source's own id, so it survives a rebuild."""

from functools import lru_cache
from typing import NamedTuple, TypeVar
from urllib.parse import quote, unquote

from starlette.exceptions import HTTPException
from starlette.requests import Request

from lexgraph.api import Graph
from lexgraph.errors import UnknownIdError
from lexgraph.graph.alternations import Alternation
from lexgraph.graph.lexicon import Group, LexicalUnit
from lexgraph.graph.links import Concept, Link, Linked
from lexgraph.graph.metaframes import Membership, Metaframe, Metarole
from lexgraph.graph.names import Name
from lexgraph.graph.node import Node
from lexgraph.graph.search import identify
from lexgraph.ids import id_of, name_of, owner_of, prefix_of
from lexgraph.ontology.terms import Iris
from lexgraph.sparql.results import prefixed_name

_SECTIONS = {
    "alternation": "alternation",
    "vn": "class",
    "fn": "frame",
    "mf": "metaframe",
    "wn": "synset",
    "pb": "roleset",
}
_GROUPS = ("batch", "copies")


@lru_cache(maxsize=100_000)
def escaped(text: str) -> str:
    return quote(text, safe=":~")


@lru_cache(maxsize=100_000)
def page(key: str) -> str:
    """The page of a roleset, class, frame, metaframe, synset or batch."""
    prefix, id = prefix_of(key), id_of(key)
    kind, _, name = id.partition("/")
    if name and kind in _GROUPS:
        return f"/{kind}/{escaped(f'{prefix}:{name}')}"
    return f"/{_SECTIONS[prefix]}/{escaped(id)}" if prefix in _SECTIONS else f"/roleset/{escaped(key)}"


def part(key: str) -> str:
    """A role, frame element or class member, on its owner's page."""
    return f"{page(owner_of(key))}#{escaped(name_of(key))}"


def word(lemma: str) -> str:
    return f"/word/{escaped(lemma.replace('_', ' '))}"


def link(subject: str, relation: str, target: str) -> str:
    """A link's evidence."""
    return f"/link?subject={escaped(subject)}&relation={relation}&object={escaped(target)}"


def thing(key: str) -> str:
    """The page of properties that everything has."""
    return address("/thing", key=key)


def table_query(name: str, /, **parameters: object) -> str:
    """The console, with the query of `queries/tables/` that gives a table's rows."""
    return address("/query", table=name, **_marked(parameters))


def catalogue_query(name: str, /, **parameters: object) -> str:
    return address(f"/query/{name}", **_marked(parameters))


def _marked(parameters: dict[str, object]) -> dict[str, object]:
    return {f"${name}": value for name, value in parameters.items()}


def address(path: str, /, **parameters: object) -> str:
    given = [_field(name, str(value)) for name, value in parameters.items() if value not in (None, "")]
    return f"{path}?{'&'.join(given)}" if given else path


def changed(request: Request, /, **changes: object) -> str:
    """This page's address, with other values for some parameters. One that is None is left out."""
    return address(quote(request.scope["path"], safe="/:~"), **{**request.query_params, **changes})


# Small, since a value can be a whole query. What a page repeats a thousand times stays in it.
@lru_cache(maxsize=16)
def _field(name: str, value: str) -> str:
    return f"{quote(name, safe=':/')}={quote(value, safe=':/')}"


def address_of(graph: Graph, key: str) -> str:
    """The best page for any key."""
    node = graph.node(key)
    return address_of_node(node) if node else thing(key)


def address_of_node(node: Node) -> str:
    if isinstance(node, Concept | Metaframe | Group | Alternation):
        return page(node.key)
    if isinstance(node, Name):
        is_code = node.kind == "finding code"
        return address("/findings", code=node.id) if is_code else f"/{node.kind}/{escaped(node.id)}"
    if isinstance(node, LexicalUnit):
        return f"{page(node.key.partition('/')[0])}#units"
    if isinstance(node, Link):
        return link(node.subject_key, node.relation, node.object_key)
    if isinstance(node, Membership):
        return address("/membership", key=node.key)
    return part(node.key) if isinstance(node, Linked | Metarole) else thing(node.key)


N = TypeVar("N", bound=Node)
C = TypeVar("C", bound=Concept)


def exactly(graph: Graph, key: str, kind: type[N]) -> N:
    found = graph.node(key)
    if not isinstance(found, kind):
        raise UnknownIdError(f"the graph has no {key[:200]!r}")
    return found


def concept(request: Request, graph: Graph, kind: type[C]) -> C:
    """Any other spelling of its id redirects to its one address."""
    thing = identify(graph.connection, request.path_params["id"], kind).thing
    assert isinstance(thing, kind)
    own = page(thing.key)
    if unquote(own) != request.scope["path"]:
        query = request.url.query
        raise HTTPException(307, headers={"Location": f"{own}?{query}" if query else own})
    return thing


class Cell(NamedTuple):
    text: str
    address: str = ""
    language: str = ""


def iri_cell(iris: Iris, iri: str) -> Cell:
    """Only the graph's own IRIs become links: a query can make up any other."""
    name = prefixed_name(iris, iri)
    return Cell(name, address("/go", key=name) if iri.startswith(iris.base) else "")
