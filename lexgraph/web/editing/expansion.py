"""Proposed rolesets, to be saved as drafts."""

from starlette.requests import Request
from starlette.responses import Response

from lexgraph.curate.drafts import Drafts
from lexgraph.curate.expand import Expansion
from lexgraph.errors import LexgraphError
from lexgraph.listing import cut
from lexgraph.web.editing.forms import Form, go_to, listed, skipped
from lexgraph.web.pages.addresses import address
from lexgraph.web.pages.rendering import graph_of, render

PAGE_SIZE = 12


def proposals_page(request: Request) -> Response:
    expansion, asked = Expansion(graph_of(request)), request.query_params
    named, verb_class, skip = (
        listed(asked.get("verbs", "")),
        asked.get("verb_class") or None,
        skipped(request),
    )
    verbs = cut(named or expansion.lacking(verb_class), PAGE_SIZE, skip)
    proposals = expansion.propose(verbs, verb_class)
    return render(
        request,
        "edit/expand.html",
        proposals={v: [p for p in proposals if p.verb == expansion.spelt(v)] for v in verbs},
        why_none=expansion.why_none,
        verbs=", ".join(named),
        verb_class=verb_class,
        listed=verbs,
        size=PAGE_SIZE,
    )


def save(request: Request, form: Form) -> Response:
    """A choice is a verb and its class: a form sent twice finds the verb drafted, and proposes nothing."""
    expansion, chosen = Expansion(graph_of(request)), set(form.getlist("chosen"))
    proposals = expansion.propose(sorted({choice.rpartition(" ")[0] for choice in chosen}))
    made = Drafts(expansion.graph).adopt([p for p in proposals if f"{p.verb} {p.basis}" in chosen])
    if not made:
        raise LexgraphError("nothing was saved: tick a proposal for a verb that has no draft yet")
    return go_to(address("/edit/drafts", saved=made[0].id))
