"""A verb's patterns in all the sources, a lexical unit's own patterns, and the table for a paper."""

import sys

from starlette.requests import Request
from starlette.responses import Response

from lexgraph.api import Graph
from lexgraph.errors import LexgraphError
from lexgraph.graph.alternations import english_verbs
from lexgraph.graph.lexicon import LexicalUnit, Roleset
from lexgraph.graph.links import Threshold
from lexgraph.graph.valence import Valence, patterns_of, unit_table, valence
from lexgraph.graph.verb_table import VerbTable
from lexgraph.web.pages import boxes
from lexgraph.web.pages.addresses import exactly
from lexgraph.web.pages.rendering import Paged, csv_file, graph_of, is_download, parameters, render

_VERBS_A_PAGE = 20  # English ones, each with its translations


def valence_of(graph: Graph, roleset: Roleset) -> Valence | None:
    """For a page about more than this. A corpus that cannot be read is left out, with a note."""
    if not english_verbs(roleset):
        return None
    try:
        found = graph.valence(roleset.key)
    except LexgraphError as error:
        found = valence(roleset, [], Threshold(), f"Corpora are left out: {error}")
    return found if found.rows else None


def valence_page(request: Request) -> Response:
    graph = graph_of(request)
    box, is_stated = boxes.ask(request, graph, "id", Roleset), "stated" in request.query_params
    found = graph.valence(box.thing.key, stated_only=is_stated) if box.thing else None
    if found and is_download(request):
        return csv_file(f"{found.roleset.id}-valence", *found.cells())
    return render(request, "valence.html", boxes.status([box]), box=box, valence=found, is_stated=is_stated)


def unit_page(request: Request) -> Response:
    (key,) = parameters(request, "key")
    unit = exactly(graph_of(request), key, LexicalUnit)
    if is_download(request):
        return csv_file(f"{unit.frame.id}-{unit.name}-patterns", *unit_table([unit]).cells())
    return render(request, "unit.html", unit=unit, patterns=patterns_of([unit])[unit])


def table_page(request: Request) -> Response:
    (id,), is_stated = parameters(request, "id"), "stated" in request.query_params
    if not id:
        return render(request, "verb_table.html", asked=id, table=None)
    listed = graph_of(request).listed_verbs(id, Threshold(is_stated))
    paged = Paged(request, listed.english, sys.maxsize if "all" in request.query_params else _VERBS_A_PAGE)
    table = VerbTable(listed, paged.items)
    if is_download(request):
        return csv_file(f"{table.name}-table", *table.cells())
    return render(request, "verb_table.html", asked=id, table=table, paged=paged, is_stated=is_stated)
