"""What programs ask for: the SPARQL 1.1 Protocol, for queries only, and linked data.

Each IRI that we mint answers at its own path: things under the base's, and our terms at /ontology.
"""

from functools import cache
from threading import Event
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from pyoxigraph import NamedNode, RdfFormat, parse, serialize
from starlette.datastructures import ImmutableMultiDict
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import Match, Route
from starlette.types import Scope

from lexgraph import places
from lexgraph.api import Graph
from lexgraph.errors import LexgraphError, QueryError
from lexgraph.graph import GraphReader
from lexgraph.ids import id_of
from lexgraph.ontology.terms import DATASET, LG, RDF, Iris, Namespace
from lexgraph.sparql.catalogue import find, read
from lexgraph.sparql.results import Result
from lexgraph.sparql.running import LimitError, Limits, prepared_for, run_guarded
from lexgraph.sparql.syntax import NO_GRAPHS
from lexgraph.web.negotiation import RDF_TYPES, RESULT_TYPES, VARY, chosen, negotiated
from lexgraph.web.pages.addresses import address_of
from lexgraph.web.pages.descriptions import as_result, own_triples
from lexgraph.web.pages.rendering import render
from lexgraph.web.site import Site

Fields = ImmutableMultiDict[str, str]

# The protocol has 400 for a query that is at fault, and 500 for one that the service refuses to finish.
_STATUS_OF_LIMIT = {"length": 413, "busy": 503, "cancelled": 503}
_READ_ONLY = "updates are refused: the graph is read-only, and only `lexgraph build` changes it"


async def _sparql(request: Request) -> Response:
    """Errors are one line of plain text, which is what clients show."""
    site: Site = request.app.state.site
    try:
        fields = await _fields(request, site.limits)
        if "update" in fields:
            raise HTTPException(403, _READ_ONLY)
        if request.method != "POST" and "query" not in fields and "name" not in fields:
            return _description(request, fields)
        return await site.while_connected(request, lambda gone: _answer(request, fields, gone))
    except HTTPException as error:
        return PlainTextResponse(f"{error.detail}\n", error.status_code, VARY)
    except LimitError as error:
        headers = {"X-Limit": error.limit} | ({"Retry-After": "5"} if error.limit == "busy" else {})
        return PlainTextResponse(f"{error}\n", _STATUS_OF_LIMIT.get(error.limit, 500), headers)
    except (LexgraphError, ClientDisconnect) as error:
        return PlainTextResponse(f"{error}\n", 400)


async def _fields(request: Request, limits: Limits) -> Fields:
    content_type = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    try:
        fields = _decoded(request.scope["query_string"])
        if request.method != "POST":
            return Fields(fields)
        if content_type == "application/x-www-form-urlencoded":
            return Fields(fields + _decoded(await _body(request, limits)))
        if content_type == "application/sparql-query":
            return Fields([*fields, ("query", (await _body(request, limits)).decode())])
    except UnicodeError as error:
        raise QueryError("the request is not UTF-8 text") from error
    if content_type == "application/sparql-update":
        raise HTTPException(403, _READ_ONLY)
    raise HTTPException(415, "post application/sparql-query or application/x-www-form-urlencoded")


def _decoded(form: bytes) -> list[tuple[str, str]]:
    return parse_qsl(form.decode(), keep_blank_values=True, errors="strict")


async def _body(request: Request, limits: Limits) -> bytes:
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > limits.request_bytes:
            raise LimitError("length", limits)
    return bytes(body)


def _answer(request: Request, fields: Fields, gone: Event) -> Response:
    site: Site = request.app.state.site
    connection = site.graph().connection
    if len(fields.getlist("query") + fields.getlist("name")) != 1:
        raise QueryError("give one `query`, or the `name` of one in the catalogue")
    whole = connection.iris.iri(DATASET)
    if set(fields.getlist("default-graph-uri")) - {"", whole} or any(fields.getlist("named-graph-uri")):
        raise QueryError(f"{NO_GRAPHS}, so name none")
    query = read(fields["query"]) if "query" in fields else find(fields["name"])
    # A catalogue query's parameters need no `$`, as on the command line.
    values = {name: fields[name] for name in query.examples if query.name and name in fields}
    values |= {name[1:]: value for name, value in fields.items() if name.startswith("$")}
    prepared = prepared_for(connection, query, query.typed(values), site.limits)
    offers = RDF_TYPES if prepared.form in ("CONSTRUCT", "DESCRIBE") else RESULT_TYPES
    # What is no query at all gets its syntax error, whatever the client accepts.
    media_type = chosen(request, offers, fields.get("format")) if prepared.form else offers[0]
    _, data = run_guarded(connection, prepared, site.limits, gone, media_type)
    return negotiated(data, media_type, query.name or "query", offers is RDF_TYPES)


def _description(request: Request, fields: Fields) -> Response:
    media_type = chosen(request, (*RDF_TYPES, "text/html"), fields.get("format"))
    if media_type == "text/html":
        return RedirectResponse("/query", 303, VARY)
    address = str(request.url.replace(query=""))
    described = service_description(request.app.state.site.graph(), address)
    return negotiated(described.serialize(media_type), media_type, "service")


SD = Namespace("http://www.w3.org/ns/sparql-service-description#")
_FORMATS = Namespace("http://www.w3.org/ns/formats/")
_RESULT_FORMATS = (
    *(f"SPARQL_Results_{name}" for name in ("JSON", "XML", "CSV", "TSV")),
    *("Turtle", "N-Triples", "N-Quads", "TriG", "JSON-LD", "RDF_XML"),
)


def service_description(graph: GraphReader, address: str) -> Result:
    service, whole = NamedNode(address), graph.connection.iris.iri(DATASET)
    dataset = NamedNode(f"{address}#dataset")
    triples = [
        f"{service} {RDF.type} {SD.Service}",
        f"{service} {SD.endpoint} {service}",
        f"{service} {SD.supportedLanguage} {SD.SPARQL11Query}",
        *(f"{service} {SD.resultFormat} {_FORMATS[name]}" for name in _RESULT_FORMATS),
        f"{service} {SD.defaultDataset} {dataset}",
        f"{dataset} {RDF.type} {SD.Dataset}",
        f"{dataset} {SD.defaultGraph} <{whole}>",
        f"<{whole}> {RDF.type} {SD.Graph}",
        *own_triples(graph.connection, whole),
    ]
    return as_result(graph.connection, triples)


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
        return RedirectResponse(address_of(graph, key), 303, VARY)
    triples = own_triples(graph.connection, graph.connection.iris.iri(key))
    return negotiated(as_result(graph.connection, triples).serialize(media_type), media_type, id_of(key))


def _ontology(request: Request) -> Response:
    media_type = chosen(request, (*RDF_TYPES, "text/html"), request.query_params.get("format"))
    if media_type == "text/html":
        return render(request, "ontology.html", terms=_terms())
    data = _turtle() if media_type == "text/turtle" else _triples().serialize(media_type)
    return negotiated(data, media_type, "lexgraph")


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
    Route("/sparql", _sparql, methods=["GET", "POST"]),
    Route("/ontology", _ontology),
    Route("/lexgraph/ontology", _ontology),
    _MintedRoute("/{path:path}", _thing),
]
