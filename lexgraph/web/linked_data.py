"""Each IRI that we mint answers at its own path: things under the base's, and our terms at /ontology."""

from functools import cache
from typing import Any
from urllib.parse import urlsplit

from pyoxigraph import RdfFormat, parse, serialize
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Match, Route
from starlette.types import Scope

from lexgraph import places
from lexgraph.graph import Graph
from lexgraph.ontology.terms import VOCABULARIES
from lexgraph.sparql.child import convert
from lexgraph.sparql.description import description
from lexgraph.web import pages
from lexgraph.web.endpoint import chosen
from lexgraph.web.negotiation import RDF_TYPES

_VARY = {"Vary": "Accept"}


def _key_at(graph: Graph, path: str) -> str | None:
    base_path = urlsplit(graph.connection.iris.base).path
    return path.removeprefix(base_path).replace("/", ":", 1) if path.startswith(base_path) else None


class _MintedRoute(Route):
    """A rebuild can change the base, and a base can be `/`: so the graph says which paths are its own."""

    def matches(self, scope: Scope) -> tuple[Match, dict[str, Any]]:
        match, found = super().matches(scope)
        if match is not Match.NONE:
            graph = scope["app"].state.site.graph()
            if (key := _key_at(graph, scope["path"])) and graph.node(key):
                return match, {**found, "path_params": {"graph": graph, "key": key}}
        return Match.NONE, {}


def _thing(request: Request) -> Response:
    graph, key = request.path_params["graph"], request.path_params["key"]
    media_type = chosen(request, (*RDF_TYPES, "text/html"), request.query_params.get("format"))
    if media_type == "text/html":
        return RedirectResponse(pages.address_of(graph, key), 303, _VARY)
    data = description(graph, graph.connection.iris.iri(key)).serialize(media_type)
    return Response(data, headers=_VARY, media_type=media_type)


def _ontology(request: Request) -> Response:
    media_type = chosen(request, (*RDF_TYPES, "text/html"), request.query_params.get("format"))
    if media_type == "text/html":
        raise HTTPException(406)
    return Response(_ontology_as(media_type), headers=_VARY, media_type=media_type)


@cache
def _ontology_as(media_type: str) -> bytes:
    turtle = (places.shipped("ontology") / "lexgraph.ttl").read_bytes()
    if media_type == "text/turtle":
        return turtle
    lines = serialize(parse(turtle, RdfFormat.TURTLE), format=RdfFormat.N_TRIPLES) or b""
    return convert("triples", lines, media_type, VOCABULARIES)


routes = [
    Route("/ontology", _ontology),
    Route("/lexgraph/ontology", _ontology),
    _MintedRoute("/{path:path}", _thing),
]
