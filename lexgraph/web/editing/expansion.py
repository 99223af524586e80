"""Proposed rolesets, to be saved as drafts."""

from functools import lru_cache

from starlette.requests import Request
from starlette.responses import Response

from lexgraph.curate.drafts import Drafts
from lexgraph.curate.expand import Expansion
from lexgraph.errors import LexgraphError
from lexgraph.graph import Graph
from lexgraph.web.curation import Curation
from lexgraph.web.editing.forms import Form, go_to, listed
from lexgraph.web.pages.addresses import address
from lexgraph.web.pages.paging import Paged
from lexgraph.web.pages.rendering import graph_of, render

PAGE_SIZE = 12


def proposals_page(request: Request) -> Response:
    graph, asked = graph_of(request), request.query_params
    expansion, named, verb_class = (
        _expansion(graph),
        listed(asked.get("verbs", "")),
        asked.get("verb_class", ""),
    )
    paged = Paged(request, named or expansion.lacking(verb_class or None), PAGE_SIZE)
    proposals = {verb: expansion.propose([verb], verb_class or None) for verb in paged.items}
    return render(
        *(request, "edit/expand.html"),
        curation=Curation(request),
        paged=paged,
        proposals=proposals,
        why_none=expansion.why_none,
        verbs=", ".join(named),
        verb_class=verb_class,
    )


def save(request: Request, form: Form) -> Response:
    """A choice is a verb and its class: a form sent twice finds the verb drafted, and proposes nothing."""
    expansion, chosen = _expansion(graph_of(request)), set(form.getlist("chosen"))
    proposals = expansion.propose(sorted({choice.rpartition(" ")[0] for choice in chosen}))
    made = Drafts(expansion.graph).adopt([p for p in proposals if f"{p.verb} {p.basis}" in chosen])
    if not made:
        raise LexgraphError("nothing was saved: tick a proposal for a verb that has no draft yet")
    return go_to(address("/edit/drafts", saved=made[0].id))


@lru_cache(maxsize=1)
def _expansion(graph: Graph) -> Expansion:
    return Expansion(graph)
