"""Metaframes, and any two rolesets side by side."""

from collections import Counter

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from lexgraph.graph import browse
from lexgraph.graph.connection import Connection
from lexgraph.graph.lexicon import Roleset
from lexgraph.graph.links import (
    Concept,
)
from lexgraph.graph.metaframes import Membership, Metaframe, memberships
from lexgraph.graph.names import find_metaframe
from lexgraph.graph.search import MAX_TEXT_LENGTH, senses
from lexgraph.graph.tables import Table, checked_relation
from lexgraph.ids import prefix_of
from lexgraph.web.pages import boxes
from lexgraph.web.pages.addresses import address, exactly
from lexgraph.web.pages.rendering import Paged, colours_of, graph_of, parameters, render

_ROLESETS_A_PAGE = 100
_METAFRAMES_A_PAGE = 200


def metaframes_page(request: Request) -> Response:
    wanted = request.query_params.get("q", "").strip()
    connection = graph_of(request).connection
    own = _of_senses(connection, wanted[:MAX_TEXT_LENGTH])
    entries = [
        entry
        for entry in browse.metaframes(connection)
        if entry.key in own or wanted.casefold() in f"{entry.key} {entry.description}".casefold()
    ]
    entries.sort(key=lambda entry: list(own).index(entry.key) if entry.key in own else len(own))
    return render(
        request, "metaframes.html", paged=Paged(request, entries, _METAFRAMES_A_PAGE), wanted=wanted, own=own
    )


def _of_senses(connection: Connection, text: str) -> dict[str, list[str]]:
    """The keys of the metaframes of a word's or an id's rolesets, each with those of these that it holds."""
    found: dict[str, list[str]] = {}
    for hit in senses(connection, text):
        if isinstance(hit.thing, Roleset) and hit.match != "wordnet":
            for member in memberships(hit.thing):
                found.setdefault(member.metaframe_key, []).append(hit.thing.key)
    return found


def metaframe_page(request: Request) -> Response:
    graph = graph_of(request)
    id = request.path_params["id"]
    named = find_metaframe(graph.connection, id)
    if not named and _of_senses(graph.connection, id[:MAX_TEXT_LENGTH]):
        return RedirectResponse(address("/metaframes", q=id), 303)
    metaframe = named or exactly(graph, f"mf:{id}", Metaframe)
    focus, relation, lexicon = parameters(request, "roleset", "relation", "lexicon")
    asked, relation = graph.node(focus) if focus else None, checked_relation(relation) or ""
    table = Table(metaframe, asked if isinstance(asked, Concept) else None)
    of_relation = [row for row in table.rows if relation in ("", row.relation)]
    of_lexicon = [row for row in table.rows if lexicon in ("", prefix_of(row.roleset.key))]
    chosen = [row for row in of_relation if lexicon in ("", prefix_of(row.roleset.key))]
    # The others are read against its row, so a page always has it.
    paged = Paged(
        request, table.rows[:1] + [row for row in chosen if row is not table.rows[0]], _ROLESETS_A_PAGE
    )
    return render(
        request,
        "metaframe.html",
        metaframe=table,
        paged=paged,
        relation=relation,
        relations=Counter(row.relation for row in of_lexicon),
        lexicon=lexicon,
        lexicons=Counter(prefix_of(row.roleset.key) for row in of_relation),
        rolesets=[row.roleset.key for row in table.rows],
        columns=[(table.metaroles.index(name), name) for name in table.columns(paged.items)],
    )


def membership_page(request: Request) -> Response:
    membership = exactly(graph_of(request), request.query_params.get("key", ""), Membership)
    return render(request, "membership.html", membership=membership)


def alignment_page(request: Request) -> Response:
    graph = graph_of(request)
    left, right = asked = [boxes.ask(request, graph, name, Roleset) for name in ("left", "right")]
    if not (left.thing and right.thing):
        return render(request, "align.html", boxes.status(asked), boxes=asked, alignment=None)
    alignment = graph.align(left.thing.key, right.thing.key)
    # A pair that a review added has no metarole yet.
    metaroles = alignment.metaframe.metaroles if alignment.metaframe else []
    colours = colours_of(dict.fromkeys([*metaroles, *(pair.metarole or pair.left for pair in alignment)]))
    return render(
        request,
        "align.html",
        boxes=asked,
        asked=[alignment.left.id, alignment.right.id],
        alignment=alignment,
        colour=lambda pair: colours[pair.metarole or pair.left],
    )
