"""Each IRI that we mint answers at its own path: things under the base's, and our terms at /ontology."""

from functools import cache
from typing import Any
from urllib.parse import urlsplit

from pyoxigraph import RdfFormat, parse, serialize
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Match, Route
from starlette.types import Scope

from lexgraph import places
from lexgraph.api import Graph
from lexgraph.ontology.iris import Iris
from lexgraph.ontology.terms import LG
from lexgraph.sparql.description import description
from lexgraph.sparql.results import Result
from lexgraph.web import pages
from lexgraph.web.endpoint import chosen
from lexgraph.web.negotiation import RDF_TYPES
from lexgraph.web.pages.rendering import render

_VARY = {"Vary": "Accept"}


def _key_at(graph: Graph, path: str) -> str | None:
    """The base's own path is for a server at the base's host, and /id/ for one that it redirects to."""
    for start in (urlsplit(graph.connection.iris.base).path, "/id/"):
        if path.startswith(start) and graph.node(key := path.removeprefix(start).replace("/", ":", 1)):
            return key
    return None


class _MintedRoute(Route):
    """A rebuild can change the base, and a base can be `/`: so the graph says which paths are its own."""

    def matches(self, scope: Scope) -> tuple[Match, dict[str, Any]]:
        match, found = super().matches(scope)
        if match is not Match.NONE:
            graph = scope["app"].state.site.graph()
            if key := _key_at(graph, scope["path"]):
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
        response = render(request, "ontology.html", terms=_terms())
        response.headers.update(_VARY)
        return response
    data = _turtle() if media_type == "text/turtle" else _triples().serialize(media_type)
    return Response(data, headers=_VARY, media_type=media_type)


def _turtle() -> bytes:
    return (places.shipped("ontology") / "lexgraph.ttl").read_bytes()


@cache
def _triples() -> Result:
    lines = serialize(parse(_turtle(), RdfFormat.TURTLE), format=RdfFormat.N_TRIPLES)
    return Result("triples", lines or b"", Iris())


def _terms() -> dict[str, dict[str, list[object]]]:
    """By each term's name, its values for each property. The ontology's own header has the empty name."""
    terms: dict[str, dict[str, list[object]]] = {}
    short = _triples().short
    for subject, predicate, value in _triples():
        if f"{subject}#".startswith(LG.iri) and not str(value).startswith("_:"):
            properties = terms.setdefault(subject[len(LG.iri) :], {})
            properties.setdefault(str(short(predicate)), []).append(short(value))
    return terms


routes = [
    Route("/ontology", _ontology),
    Route("/lexgraph/ontology", _ontology),
    _MintedRoute("/{path:path}", _thing),
]
