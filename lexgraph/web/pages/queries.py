"""SPARQL: the catalogue as forms, and a query of one's own."""

import re
from collections.abc import Mapping, Sequence
from functools import cache

from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

from lexgraph.api import Graph
from lexgraph.errors import LexgraphError, UnknownIdError
from lexgraph.graph import browse
from lexgraph.sparql.catalogue import Query, catalogue, read
from lexgraph.sparql.results import Iri, Result
from lexgraph.sparql.running import LimitError
from lexgraph.sparql.syntax import QuerySyntaxError
from lexgraph.tabular import Row
from lexgraph.web.pages import addresses
from lexgraph.web.pages.addresses import Cell, iri_cell
from lexgraph.web.pages.rendering import Paged, csv_file, graph_of, render

_ROWS_A_PAGE = 200
_NUMBERED_ID = re.compile(r"\S{1,80}[.-]\d\S{0,20}")
# A frame's name can also be a role's, so only these columns are searched for one.
_FRAME_COLUMN = re.compile(r"frame$|^(id|target|subject|object)$")


async def own_query_page(request: Request) -> Response:
    text = request.query_params.get("query", "")
    try:
        query = read(text)
    except LexgraphError as error:
        return await run_in_threadpool(_answer, request, Query("", "", (), text), {}, error)
    if text.strip():
        return await _run(request, query)
    return await run_in_threadpool(_answer, request, query, {}, None)


async def catalogue_query_page(request: Request) -> Response:
    if request.path_params["name"] not in catalogue():
        raise HTTPException(404, "The catalogue has no query of this name.")
    return await _run(request, catalogue()[request.path_params["name"]])


async def _run(request: Request, query: Query) -> Response:
    values = {name: request.query_params.get(f"${name}", example) for name, example in query.examples.items()}
    outcome: Result | LexgraphError
    try:
        outcome = await request.app.state.site.query_for(
            request, query.name or query.text, query.typed(values)
        )
    except LexgraphError as error:
        outcome = error
    return await run_in_threadpool(_answer, request, query, values, outcome)


def _answer(
    request: Request, query: Query, values: Mapping[str, str], outcome: Result | LexgraphError | None
) -> Response:
    result = outcome if isinstance(outcome, Result) else None
    if result is not None and "csv" in request.query_params:
        return csv_file(
            query.name or "query", result.columns, (list(map(result.short, row)) for row in result)
        )
    paged = Paged(request, () if result is None else result, _ROWS_A_PAGE)
    error = outcome if isinstance(outcome, LexgraphError) else None
    # An example that this graph lacks is no fault of the request.
    is_faulty = error and not (isinstance(error, UnknownIdError) and values == query.examples)
    is_busy = isinstance(error, LimitError) and error.limit == "busy"
    return render(
        request,
        "query.html",
        (503 if is_busy else 400) if is_faulty else 200,
        query=query,
        values=values,
        parameters={f"${name}": value for name, value in values.items()},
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
        if isinstance(value, str) and (_NUMBERED_ID.fullmatch(value) or _FRAME_COLUMN.search(column)):
            return id_cell(value)
        return Cell("" if value is None else str(value).lower() if isinstance(value, bool) else str(value))

    return [[cell(column, value) for column, value in zip(columns, row, strict=True)] for row in rows]
