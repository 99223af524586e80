"""What the workspace's corpora say. These pages answer from the corpora as they are now, with no rebuild."""

from starlette.requests import Request
from starlette.responses import Response

from lexgraph.errors import LexgraphError, UnknownIdError
from lexgraph.graph import Graph, browse
from lexgraph.graph.framenet import Frame
from lexgraph.graph.metaframes import Metaframe
from lexgraph.graph.node import Node
from lexgraph.graph.verbnet import VerbClass
from lexgraph.web.pages import addresses
from lexgraph.web.pages.cells import Cell
from lexgraph.web.pages.paging import Paged
from lexgraph.web.pages.rendering import argument_colour, colours_of, graph_of, render

_ITEMS_A_LIST = 12
_LINES_A_PAGE = 25
_MOST_LINES = 1000
_DISAGREEMENTS_A_PAGE = 200


def corpora_page(request: Request) -> Response:
    return render(request, "corpora.html", corpora=list(graph_of(request).corpora))


def corpus_page(request: Request) -> Response:
    corpora = graph_of(request).corpora
    (statistics,) = corpora.stats([corpora[request.path_params["name"]].name])
    return render(request, "corpus.html", statistics=statistics)


def usage_page(request: Request) -> Response:
    graph = graph_of(request)
    id, corpus, role, filler = _parameters(request, "id", "corpus", "role", "filler")
    thing = _thing(graph, id)
    profile = graph.corpora.profile(thing.key, corpus, _ITEMS_A_LIST)
    most = _MOST_LINES if {"page", "csv"} & request.query_params.keys() else _LINES_A_PAGE + 1
    lines = graph.corpora.concordance(thing.key, corpus, role, filler, most)
    own = colours_of(_own_roles(thing))
    return render(
        request,
        "usage.html",
        thing=thing,
        profile=profile,
        corpus=corpus,
        role=role,
        filler=filler,
        names=[each.name for each in graph.corpora],
        senses=[(_id_cell(graph, sense.value), sense.count) for sense in profile.senses],
        colour=lambda name: argument_colour(name) if name.startswith("ARG") else own.get(name, "pm"),
        paged=Paged(request, lines, _LINES_A_PAGE),
        is_cut=len(lines) == most,
    )


def fit_page(request: Request) -> Response:
    asked = verb, role, nouns = _parameters(request, "verb", "role", "nouns")
    corpora = graph_of(request).corpora
    wanted = list(dict.fromkeys(filter(None, map(str.strip, nouns.split(","))))) if all(asked) else []
    if len(wanted) > _ITEMS_A_LIST:
        raise LexgraphError(f"give at most {_ITEMS_A_LIST} nouns at a time")
    fits = [(noun, corpora.fit(verb, role, noun)) for noun in wanted]
    fits.sort(key=lambda each: (each[1].score is None, -(each[1].score or 0)))
    return render(request, "fit.html", asked=asked, fits=fits)


def agreement_page(request: Request) -> Response:
    corpora = graph_of(request).corpora
    # `compare` also takes paths, which a request must never choose.
    names = [corpora[name].name for name in _parameters(request, "first", "second")]
    comparison = corpora.compare(*names)
    paged = Paged(request, comparison.disagreements, _DISAGREEMENTS_A_PAGE)
    return render(request, "agreement.html", names=names, comparison=comparison, paged=paged)


def sense_counts(graph: Graph, word: str) -> dict[str, int]:
    """By id. Empty when there is no corpus, or no roleset has the word."""
    try:
        return dict(graph.corpora.senses(word)) if len(graph.corpora) else {}
    except UnknownIdError:
        return {}


def _parameters(request: Request, *names: str) -> list[str]:
    return [request.query_params.get(name, "").strip() for name in names]


def _thing(graph: Graph, id: str) -> Node:
    metaframe = graph.node(f"mf:{id.removeprefix('mf:')}")
    return metaframe if isinstance(metaframe, Metaframe) else graph.identify(id).thing


def _own_roles(thing: Node) -> list[str]:
    """In the order that gives them their colours on its own page."""
    if isinstance(thing, Metaframe):
        return thing.metaroles
    if isinstance(thing, Frame):
        return [element.name for element in thing.elements if element.core_type.startswith("Core")]
    return [role.name for role in thing.roles] if isinstance(thing, VerbClass) else []


def _id_cell(graph: Graph, id: str) -> Cell:
    key = browse.labelled(graph.connection, id)
    return Cell(id, key and addresses.address("/usage", id=key))
