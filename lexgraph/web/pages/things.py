"""Pages for the graph's smaller things: a link, a synset, and the properties of anything at all."""

from functools import partial

from pyoxigraph import Literal, NamedNode
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from lexgraph.errors import UnknownIdError
from lexgraph.graph import browse
from lexgraph.graph.links import Synset
from lexgraph.graph.node import Node
from lexgraph.ontology.terms import GWN, LG
from lexgraph.web.pages import addresses
from lexgraph.web.pages.cells import Cell, iri_cell
from lexgraph.web.pages.links import Links
from lexgraph.web.pages.lookup import exactly
from lexgraph.web.pages.paging import Paged
from lexgraph.web.pages.rendering import graph_of, render

_REFERRERS_A_PAGE = 100
_POINTERS = {"Kind of": GWN.hypernym, "Causes": GWN.causes, "Entails": GWN.entails, "Opposite": GWN.antonym}


def link_page(request: Request) -> Response:
    links = Links(request)
    subject, relation, target = (
        request.query_params.get(name, "") for name in ("subject", "relation", "object")
    )
    edges = {edge.object: edge for edge in links.out_of([subject]) if edge.relation == relation}
    if target not in edges:
        raise UnknownIdError("the graph has no such link")
    edge = edges.pop(target)
    ends = [exactly(links.graph, key, Node) for key in (subject, target)]
    return render(
        request,
        "link.html",
        edge=edge,
        link=links.graph.node(edge.key),  # None if a review has added it since the build
        rivals=list(edges.values()),
        ends=[(end, addresses.address_of_node(end)) for end in ends],
    )


def synset_page(request: Request) -> Response:
    links = Links(request)
    synset = exactly(links.graph, f"wn:{request.path_params['id']}", Synset)
    words: dict[str, list[str]] = {}
    for word in synset.properties.get(LG.word, ()):
        if isinstance(word, Literal):
            words.setdefault(word.language or "", []).append(word.value)
    incoming = links.into([synset.key])
    return render(
        request,
        "synset.html",
        synset=synset,
        words=words,
        incoming=incoming,
        glosses=browse.descriptions(links.connection, [edge.subject for edge in incoming]),
        pointers={
            name: [Synset(links.connection, iri) for iri in synset.values(predicate)]
            for name, predicate in _POINTERS.items()
        },
    )


def thing_page(request: Request) -> Response:
    graph = graph_of(request)
    thing, iris = exactly(graph, request.query_params.get("key", ""), Node), graph.connection.iris
    properties = [
        (
            iri_cell(iris, predicate[1:-1]),
            sorted(iri_cell(iris, v.value) if isinstance(v, NamedNode) else Cell(v.value) for v in values),
        )
        for predicate, values in sorted(thing.properties.items())
    ]
    paged = Paged(request, partial(browse.referrers, graph.connection, thing.key), _REFERRERS_A_PAGE)
    return render(
        request,
        "thing.html",
        thing=thing,
        own_page=addresses.address_of_node(thing),
        properties=properties,
        referrers=[
            (iri_cell(iris, subject), iri_cell(iris, predicate)) for predicate, subject in sorted(paged.items)
        ],
        paged=paged,
    )


def go_page(request: Request) -> Response:
    """Finds a key's page when a link is followed, so that a long table need not look up every key."""
    return RedirectResponse(addresses.address_of(graph_of(request), request.query_params.get("key", "")), 303)
