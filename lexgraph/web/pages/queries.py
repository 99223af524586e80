"""SPARQL: the catalogue as forms, and the console for a query of one's own."""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from lexgraph.api import Graph
from lexgraph.errors import LexgraphError, UnknownIdError
from lexgraph.graph import browse
from lexgraph.sparql.catalogue import Parameter, Query, catalogue, read, table_queries
from lexgraph.sparql.completion import completions
from lexgraph.sparql.results import Iri, Result, Tagged
from lexgraph.sparql.running import LimitError
from lexgraph.sparql.syntax import QuerySyntaxError, tokens
from lexgraph.tabular import Row
from lexgraph.text import shortened
from lexgraph.web.negotiation import negotiated
from lexgraph.web.pages import addresses
from lexgraph.web.pages.addresses import Cell, iri_cell
from lexgraph.web.pages.rendering import Paged, csv_file, graph_of, rdf_wanted, render

_ROWS_A_PAGE = 200
_NUMBERED_ID = re.compile(r"\S{1,80}[.-]\d\S{0,20}")
# A frame's name can also be a role's, so only these columns are searched for one.
_FRAME_COLUMN = re.compile(r"frame$|^(id|target|subject|object)$")


class Asked(NamedTuple):
    """`text` is what the editor shows. `query` may declare more parameters, which its form has kept."""

    text: str
    query: Query
    values: Mapping[str, str]
    name: str = "query"  # of its downloads


async def own_query_page(request: Request) -> Response:
    """With `table=NAME`, the query behind one of the explorer's tables."""
    fields = request.query_params
    text, table = fields.get("query", ""), fields.get("table", "")
    if table:
        if table not in table_queries():
            raise HTTPException(404, "No table has a query of this name.")
        text = table_queries()[table].text
    try:
        asked = await run_in_threadpool(_own, text, fields)
    except LexgraphError as error:
        return await run_in_threadpool(_answer, request, Asked(text, Query("", "", (), text), {}), error)
    if text.strip():
        return await _run(request, asked._replace(name=table or asked.name))
    return await run_in_threadpool(_answer, request, asked, None)


def _own(text: str, fields: Mapping[str, str]) -> Asked:
    """The form sends each parameter's value as `$NAME`, and its declaration as it last was as `@NAME`.

    A declaration that has been given another example outranks the value. One that has been deleted holds for
    as long as the query has `$NAME` and the field a value.
    """
    query = read(text)
    declared = ((name[1:], *value.partition(" ")[::2]) for name, value in fields.items() if name[:1] == "@")
    last = {parameter.name: parameter for parameter in map(Parameter._make, declared)}
    variables = {token[0] for token in tokens(text) if token.lastgroup == "variable"}
    kept = [
        last.get(name[1:], Parameter(name[1:], "term", ""))
        for name, value in fields.items()
        if value and name.startswith("$") and name in variables and name[1:] not in query.examples
    ]
    if kept:  # at the end, where they move no error
        query = read(text + "".join(f"\n# @param {' '.join(parameter)}" for parameter in kept))
    changed = [p.name for p in query.parameters if last.get(p.name, p).example != p.example]
    values = {name: fields.get(f"${name}", example) for name, example in query.examples.items()}
    values |= {name: query.examples[name] for name in changed}
    return Asked(text, query, values)


async def catalogue_query_page(request: Request) -> Response:
    if not (query := catalogue().get(request.path_params["name"])):
        raise HTTPException(404, "The catalogue has no query of this name.")
    values = {name: request.query_params.get(f"${name}", example) for name, example in query.examples.items()}
    return await _run(request, Asked(query.text, query, values, query.name))


def completion_list(request: Request) -> Response:
    found = completions(graph_of(request).connection, request.query_params.get("q", "")[:200])
    return JSONResponse([{"text": text, "description": shortened(meaning, 200)} for text, meaning in found])


async def _run(request: Request, asked: Asked) -> Response:
    query = asked.query
    outcome: Result | LexgraphError
    try:
        outcome = await request.app.state.site.query_for(
            request, query.name or query.text, query.typed(asked.values)
        )
    except LexgraphError as error:
        outcome = error
    return await run_in_threadpool(_answer, request, asked, outcome)


def _answer(request: Request, asked: Asked, outcome: Result | LexgraphError | None) -> Response:
    result = outcome if isinstance(outcome, Result) else None
    if result is not None and "csv" in request.query_params:
        return csv_file(asked.name, *result.cells_with_languages())
    if result is not None and result.kind == "triples" and (media_type := rdf_wanted(request)):
        return negotiated(result.serialize(media_type), media_type, asked.name)
    paged = Paged(request, () if result is None else result, _ROWS_A_PAGE)
    error = outcome if isinstance(outcome, LexgraphError) else None
    # An example that this graph lacks is no fault of the request.
    is_faulty = error and not (isinstance(error, UnknownIdError) and asked.values == asked.query.examples)
    is_busy = isinstance(error, LimitError) and error.limit == "busy"
    return render(
        request,
        "query.html",
        (503 if is_busy else 400) if is_faulty else 200,
        **asked._asdict(),
        parameters={f"${name}": value for name, value in asked.values.items()},
        catalogue=catalogue(),
        result=result,
        paged=paged,
        rows=_cells(graph_of(request), () if result is None else result.columns, paged.items),
        error=error,
        fault=error if isinstance(error, QuerySyntaxError) else None,
    )


def _cells(graph: Graph, columns: Sequence[str], rows: Sequence[Row]) -> list[list[Cell]]:
    @cache
    def id_cell(text: str) -> Cell:
        key = browse.labelled(graph.connection, text)
        return Cell(text, key and addresses.page(key))

    def cell(column: str, value: object) -> Cell:
        if isinstance(value, Iri):
            return iri_cell(graph.connection.iris, value)
        if isinstance(value, Tagged):
            return Cell(value, language=value.language)
        if isinstance(value, str) and (_NUMBERED_ID.fullmatch(value) or _FRAME_COLUMN.search(column)):
            return id_cell(value)
        return Cell("" if value is None else str(value).lower() if isinstance(value, bool) else str(value))

    return [[cell(column, value) for column, value in zip(columns, row, strict=True)] for row in rows]
