"""Pages for a link, a synset and anything's properties, and for the graph's coverage and findings."""

from functools import partial

from pyoxigraph import NamedNode
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from lexgraph.errors import UnknownIdError
from lexgraph.graph import browse
from lexgraph.graph.findings import finding_counts
from lexgraph.graph.links import (
    Synset,
    links_from,
    links_to,
)
from lexgraph.graph.node import Node
from lexgraph.ontology.terms import GWN
from lexgraph.web.pages import addresses
from lexgraph.web.pages.addresses import Cell, exactly, iri_cell
from lexgraph.web.pages.rendering import Paged, graph_of, parameters, render

_REFERRERS_A_PAGE = 100
_POINTERS = {"Kind of": GWN.hypernym, "Causes": GWN.causes, "Entails": GWN.entails, "Opposite": GWN.antonym}


def link_page(request: Request) -> Response:
    graph = graph_of(request)
    subject, relation, target = parameters(request, "subject", "relation", "object")
    links = {k.object_key: k for k in links_from(graph.connection, [subject]) if k.relation == relation}
    if target not in links:
        raise UnknownIdError("the graph has no such link")
    link = links.pop(target)
    things = [exactly(graph, key, Node) for key in (subject, target)]
    return render(
        request,
        "link.html",
        link=link,
        rivals=list(links.values()),
        things=[(thing, addresses.address_of_node(thing)) for thing in things],
    )


def synset_page(request: Request) -> Response:
    graph = graph_of(request)
    synset = exactly(graph, f"wn:{request.path_params['id']}", Synset)
    return render(
        request,
        "synset.html",
        synset=synset,
        incoming=links_to(graph.connection, [synset.key]),
        pointers={
            name: [Synset(graph.connection, iri) for iri in synset.values(predicate)]
            for name, predicate in _POINTERS.items()
        },
    )


def thing_page(request: Request) -> Response:
    graph = graph_of(request)
    thing, iris = exactly(graph, request.query_params.get("key", ""), Node), graph.connection.iris
    cells: dict[str, list[Cell]] = {}
    for predicate, term in graph.connection.properties(thing.iri):
        if isinstance(term, NamedNode):
            cell = iri_cell(iris, term.value)
        else:
            cell = Cell(term.value, language=term.language or "")
        cells.setdefault(predicate, []).append(cell)
    paged = Paged(request, partial(browse.references_to, graph.connection, thing.key), _REFERRERS_A_PAGE)
    return render(
        request,
        "thing.html",
        thing=thing,
        own_page=addresses.address_of_node(thing),
        properties=[(iri_cell(iris, name[1:-1]), sorted(cells[name])) for name in sorted(cells)],
        referrers=[
            (iri_cell(iris, subject), iri_cell(iris, predicate)) for predicate, subject in sorted(paged.items)
        ],
        paged=paged,
    )


def go_page(request: Request) -> Response:
    """Finds a key's page when a link is followed, so that a long table need not look up every key."""
    return RedirectResponse(addresses.address_of(graph_of(request), request.query_params.get("key", "")), 303)


_FINDINGS_A_PAGE = 200
_COUNTED = {
    "verbClass": "Rolesets with a VerbNet class",
    "frame": "Rolesets with a FrameNet frame",
    "synset": "Rolesets with a WordNet synset",
    "translation": "Rolesets with an English translation",
    "sourceVerb": "Rolesets with a source verb",
    "metaframe": "Rolesets in a metaframe",
    "thematicRole": "Roles with a thematic role",
    "frameElement": "Roles with a frame element",
    "counterpart": "Roles with a counterpart",
}


def coverage_page(request: Request) -> Response:
    graph = graph_of(request)
    sources = {source.id: source for source in graph.sources()}
    order = list(_COUNTED)
    rows = sorted(browse.coverage(graph.connection), key=lambda row: order.index(row.relation))
    lexicons = sorted({row.source for row in rows}, key=lambda name: (name != "propbank", name))
    return render(
        request,
        "coverage.html",
        sources=sources,
        coverage=[(_COUNTED[row.relation], row) for name in lexicons for row in rows if row.source == name],
        findings=finding_counts(graph.connection),
    )


def findings_page(request: Request) -> Response:
    graph = graph_of(request)
    code, source = parameters(request, "code", "source")
    counts = finding_counts(graph.connection)
    found = graph.findings(code or None, source or None) if code else []
    paged = Paged(request, found, _FINDINGS_A_PAGE)
    return render(
        request,
        "findings.html",
        paged=paged,
        known=browse.existing(graph.connection, [finding.id for finding in paged.items if finding.id]),
        code=code,
        source=source,
        codes=sorted({name for _, name in counts}),
        sources=sorted({name for name, _ in counts}),
    )
