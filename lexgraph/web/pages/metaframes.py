"""Metaframes, and any two rolesets side by side."""

from collections import Counter

from pyoxigraph import NamedNode
from starlette.requests import Request
from starlette.responses import Response

from lexgraph.graph import browse, browse_indexes
from lexgraph.graph.links import Concept
from lexgraph.graph.metaframes import Membership, Metaframe
from lexgraph.keys import prefix_of
from lexgraph.ontology.terms import LG
from lexgraph.web.pages.links import Links
from lexgraph.web.pages.lookup import exactly
from lexgraph.web.pages.paging import Paged
from lexgraph.web.pages.rendering import colours_of, graph_of, render

_ROLESETS_A_PAGE = 200
_METAFRAMES_A_PAGE = 200


def metaframes_page(request: Request) -> Response:
    wanted = request.query_params.get("q", "").strip()
    entries = [
        entry
        for entry in browse_indexes.metaframes(graph_of(request).connection)
        if wanted.casefold() in f"{entry.key} {entry.description}".casefold()
    ]
    return render(
        request, "metaframes.html", paged=Paged(request, entries, _METAFRAMES_A_PAGE), wanted=wanted
    )


def metaframe_page(request: Request) -> Response:
    graph = graph_of(request)
    metaframe = exactly(graph, f"mf:{request.path_params['id']}", Metaframe)
    focus = request.query_params.get("roleset", "")
    seats = sorted(
        browse.seats(graph.connection, metaframe.key),
        key=lambda seat: (
            seat.roleset != focus,
            prefix_of(seat.roleset) == "nb",
            -seat.closeness,
            seat.roleset,
        ),
    )
    lexicon = request.query_params.get("lexicon", "")
    chosen = [seat for seat in seats if lexicon in ("", prefix_of(seat.roleset)) or seat.roleset == focus]
    paged = Paged(request, chosen, _ROLESETS_A_PAGE)
    bindings = browse.bindings(graph.connection, [seat.key for seat in paged.items])
    filled = {binding.metarole for own in bindings.values() for binding in own}
    return render(
        request,
        "metaframe.html",
        metaframe=metaframe,
        paged=paged,
        focus=focus,
        lexicon=lexicon,
        lexicons=Counter(prefix_of(seat.roleset) for seat in seats),
        rolesets=[seat.roleset for seat in seats],
        bindings=bindings,
        columns=[(position, name) for position, name in enumerate(metaframe.metaroles) if name in filled],
        glosses=browse.descriptions(graph.connection, [seat.roleset for seat in paged.items]),
    )


def membership_page(request: Request) -> Response:
    membership = exactly(graph_of(request), request.query_params.get("key", ""), Membership)
    return render(request, "membership.html", membership=membership)


def alignment_page(request: Request) -> Response:
    asked = [request.query_params.get(side, "").strip() for side in ("left", "right")]
    if not all(asked):
        return render(request, "align.html", asked=asked, alignment=None)
    links = Links(request)
    alignment = links.graph.align(*asked)
    ties = links.ties(alignment)
    # A pair that a review added has no metarole yet.
    metaroles = alignment.metaframe.metaroles if alignment.metaframe else []
    colours = colours_of(dict.fromkeys([*metaroles, *(tie.pair.metarole or tie.pair.left for tie in ties)]))
    return render(
        request,
        "align.html",
        asked=[alignment.left.id, alignment.right.id],
        alignment=alignment,
        ties=ties,
        colour=lambda tie: colours[tie.pair.metarole or tie.pair.left],
    )


def anchored_at(anchor: Concept) -> list[Metaframe]:
    iris = anchor.connection.subjects(LG.anchor, NamedNode(anchor.iri))
    return [Metaframe(anchor.connection, iri) for iri in sorted(iris)]
