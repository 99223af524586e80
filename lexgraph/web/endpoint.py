"""The SPARQL 1.1 Protocol, for queries only."""

from threading import Event
from urllib.parse import parse_qsl

from starlette.datastructures import ImmutableMultiDict
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.routing import Route

from lexgraph.errors import LexgraphError, QueryError
from lexgraph.ontology.provenance import DATASET
from lexgraph.sparql.catalogue import find, read
from lexgraph.sparql.description import service_description
from lexgraph.sparql.limits import LimitError, Limits
from lexgraph.sparql.running import prepared_for, run_guarded
from lexgraph.sparql.text import NO_GRAPHS
from lexgraph.web.negotiation import RDF_TYPES, RESULT_TYPES, negotiate
from lexgraph.web.site import Site

Fields = ImmutableMultiDict[str, str]

# The protocol has 400 for a query that is at fault, and 500 for one that the service refuses to finish.
_STATUS_OF_LIMIT = {"length": 413, "busy": 503, "cancelled": 503}
_READ_ONLY = "updates are refused: the graph is read-only, and only `lexgraph build` changes it"
_VARY = {"Vary": "Accept"}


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
        return PlainTextResponse(f"{error.detail}\n", error.status_code, _VARY)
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
        if len(body) > 4 * 1024 * limits.query_kb:  # percent-encoding can treble a query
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
    return Response(data, headers=_VARY, media_type=media_type)


def _description(request: Request, fields: Fields) -> Response:
    media_type = chosen(request, (*RDF_TYPES, "text/html"), fields.get("format"))
    if media_type == "text/html":
        return RedirectResponse("/query", 303, _VARY)
    address = str(request.url.replace(query=""))
    described = service_description(request.app.state.site.graph(), address)
    return Response(described.serialize(media_type), headers=_VARY, media_type=media_type)


def chosen(request: Request, offers: tuple[str, ...], asked: str | None) -> str:
    media_type = negotiate(offers, ",".join(request.headers.getlist("accept")), asked)
    if media_type is None:
        raise HTTPException(406, f"this can be had as {', '.join(offers)}")
    return media_type


routes = [Route("/sparql", _sparql, methods=["GET", "POST"])]
