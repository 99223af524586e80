"""The queue, the list of reviews, and the page on which one is given."""

from contextlib import suppress
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import Response

from lexgraph.curate import queue, relations
from lexgraph.curate.review_file import Review, Triple
from lexgraph.errors import LexgraphError
from lexgraph.graph.links import shown_origin
from lexgraph.ids import kind_of, name_of, whole_of
from lexgraph.web.curation import Curation
from lexgraph.web.editing.forms import Form, go_to, own_path, skipped, status_of
from lexgraph.web.pages.rendering import Paged, curation_of, render

QUEUE_PAGE_SIZE = 15
LIST_PAGE_SIZE = 50


class Claim(NamedTuple):
    """A link or an aligned pair, as the graph and the workspace have it."""

    subject: str
    relation: str
    object: str
    state: str
    confidence: float | None
    evidence: str
    review: Review | None


def queue_page(request: Request) -> Response:
    curation, asked = curation_of(request), request.query_params
    kind, id, skip = asked.get("kind", "all"), asked.get("id", ""), skipped(request)
    return render(
        request,
        "edit/queue.html",
        items=curation.reviews.queue(kind, id, QUEUE_PAGE_SIZE, skip),
        kinds=queue.KINDS,
        kind=kind,
        id=id,
        size=QUEUE_PAGE_SIZE,
    )


def list_page(request: Request) -> Response:
    curation = curation_of(request)
    newest = sorted(curation.file.reviews.values(), key=lambda review: review.date, reverse=True)
    return render(request, "edit/reviews.html", paged=Paged(request, newest, LIST_PAGE_SIZE))


def review_page(request: Request) -> Response:
    form = Form(request.query_params.multi_items())
    curation = curation_of(request)
    if not form.get("relation"):
        subject, target = (curation.reviews.ends.key(form.get(end, "")) for end in ("subject", "object"))
        if choices := _choices(curation, subject, target):
            back = own_path(form.get("back", ""), "/edit/reviews")
            return render(request, "edit/choose.html", subject=subject, choices=choices, back=back)
    return _page(request, form)


def save(request: Request, form: Form) -> Response:
    curation, action, seen = curation_of(request), form.get("action"), form.get("seen", "")
    try:
        if action == "withdraw":
            curation.reviews.remove(_triples(curation, form), seen)
        elif action in ("accept", "reject"):
            triples = curation.reviews.triples(*_asked(form))
            curation.reviews.record(triples, action == "accept", form.get("note", ""), seen)
        else:
            raise LexgraphError("say whether to accept, reject or withdraw")
    except LexgraphError as error:
        return _page(request, form, error)
    return go_to(own_path(form.get("back", ""), "/edit/reviews"))


def _page(request: Request, form: Form, error: LexgraphError | None = None) -> Response:
    curation = curation_of(request)
    triples = _triples(curation, form)
    claims = [_claim(curation, triple) for triple in triples]
    notes = {claim.review.note if claim.review else "" for claim in claims}
    return render(
        request,
        "edit/review.html",
        status_of(error) if error else 200,
        claims=claims,
        asked=_asked(form),
        note=form.get("note", "") if error else notes.pop() if len(notes) == 1 else "",
        seen=curation.file.revision(triples),
        back=own_path(form.get("back", ""), "/edit/reviews"),
        error=error,
    )


def _asked(form: Form) -> tuple[str, str, str | None]:
    return form.get("subject", ""), form.get("object", ""), form.get("relation") or None


def _triples(curation: Curation, form: Form) -> list[Triple]:
    """A saved review is found even if its ends are gone."""
    subject, target, relation = _asked(form)
    exact = relations.canonical(subject, relation or "", target)
    return [exact] if exact in curation.file.reviews else curation.reviews.triples(subject, target, relation)


def _choices(curation: Curation, subject: str, target: str) -> list[tuple[str, str]]:
    """The relations and objects to choose from, when the two ends do not make one link."""
    if kind_of(subject) == kind_of(target) == "roleset":
        ways = [(relation, target) for relation in (relations.SAME_PARTICIPANT, *relations.BETWEEN_ROLESETS)]
    elif relations.possible(subject, target) or relations.possible(target, subject):
        return []
    else:
        ways = [("", part) for part in curation.reviews.ends.parts(target)]
    choices = []
    for relation, end in ways:
        with suppress(LexgraphError):
            choices.append((curation.reviews.triples(subject, end, relation or None)[0][1], end))
    return choices


def _claim(curation: Curation, triple: Triple) -> Claim:
    subject, relation, target = triple
    reviews, review = curation.reviews, curation.file.reviews.get(triple)
    if relation != relations.SAME_PARTICIPANT:
        if link := reviews.link(triple):
            state = shown_origin(link.origin) if link.status == "accepted" else link.status
            evidence = link.evidence or f"Stated by {' and '.join(link.sources)}."
            return Claim(*triple, state, link.confidence, evidence, review)
    elif None not in (reviews.ends.label(subject), reviews.ends.label(target)):
        for pair in reviews.graph.align(whole_of(subject), whole_of(target)):
            if pair[:2] == (name_of(subject), name_of(target)):
                return Claim(*triple, "aligned", pair.confidence, pair.evidence, review)
    return Claim(*triple, "not in the graph", None, "", review)
