"""From an address to the thing that it names."""

from typing import TypeVar
from urllib.parse import unquote

from starlette.exceptions import HTTPException
from starlette.requests import Request

from lexgraph.api import Graph
from lexgraph.errors import UnknownIdError
from lexgraph.graph.links import Concept
from lexgraph.graph.lookup import identify
from lexgraph.graph.node import Node
from lexgraph.web.pages import addresses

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
    address = addresses.page(thing.key)
    if unquote(address) != request.scope["path"]:
        query = request.url.query
        raise HTTPException(307, headers={"Location": f"{address}?{query}" if query else address})
    return thing
