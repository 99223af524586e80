"""The queue, the list of reviews, and the page on which one is given.

A save redirects to the page that it came from, which shows its `Outcome`.
"""

import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import wraps
from typing import NamedTuple
from urllib.parse import unquote

from starlette.requests import Request
from starlette.responses import Response

from lexgraph.curate import proposal_file, queue, review_file
from lexgraph.curate.entities import SAME_PARTICIPANT, canonical, possible
from lexgraph.curate.queue import Item, Queue
from lexgraph.curate.review_file import Review, ReviewFile, RowChange, Triple, revision
from lexgraph.curate.reviews import Change, Reviews, Verdict
from lexgraph.curate.saving import GraphBehindError
from lexgraph.errors import InputError, LexgraphError
from lexgraph.graph.links import shown_origin
from lexgraph.ids import has_lexicon_prefix, kind_of, name_of, whole_of
from lexgraph.model import BETWEEN_ROLESETS
from lexgraph.web.curation import Curation, Outcome, remember, row_id
from lexgraph.web.editing import proposals
from lexgraph.web.editing.forms import QUEUE_PAGE_SIZE, Form, go_to, own_path, skipped, status_of
from lexgraph.web.pages.rendering import Paged, curation_of, render

LIST_PAGE_SIZE = 50

_LIST = "/edit/reviews"
_VERDICTS = {"accept": True, "reject": False}


class Claim(NamedTuple):
    """A link or an aligned pair, as the graph and the workspace have it."""

    subject: str
    relation: str
    object: str
    state: str
    confidence: float | None
    evidence: str
    review: Review | None

    @property
    def triple(self) -> Triple:
        return self.subject, self.relation, self.object


def _triple_of(id: str) -> Triple:
    subject, relation, target, *_ = *map(unquote, id.split(",")), "", ""
    has_keys = has_lexicon_prefix(subject) and has_lexicon_prefix(target)
    if not has_keys or relation not in possible(subject, target):
        raise LexgraphError("the form names no link")
    return canonical(subject, relation, target)


def _listed(form: Form) -> list[Triple]:
    return list(dict.fromkeys(map(_triple_of, form.getlist("row"))))


# The queue and the list.


def queue_page(request: Request) -> Response:
    if request.query_params.get("kind") == proposals.KIND:
        return proposals.queue_page(request)
    curation, asked = curation_of(request), request.query_params
    kind, id, order = asked.get("kind", "all"), asked.get("id", "").strip(), asked.get("order") or "frequency"
    outcome, error = curation.outcome or Outcome(), None
    try:
        items = curation.reviews.queue(kind, id, QUEUE_PAGE_SIZE, skipped(request), order)
    except LexgraphError as cause:
        items, error = Queue(), cause
    asked_above = {question.review.triple for question in curation.questions}
    cards = [item for item in items if item.triple not in asked_above]
    shown = [item.triple for item in cards]
    # A verdict can settle or displace other items. One that has a typed note stays on the page.
    for triple in outcome.notes.keys() - set(shown):
        claim = _claim(curation, triple)
        place = min(outcome.order.index(triple) if triple in outcome.order else len(cards), len(cards))
        cards.insert(place, Item(*triple, claim.state, claim.confidence, claim.evidence))
    places = (place for place, item in enumerate(cards) if item.triple in outcome.following)
    return render(
        request,
        "edit/queue.html",
        status_of(error) if error else 200,
        error=error if not curation.error else None,
        items=items,
        cards=cards,
        notes=outcome.notes,
        confirmed_at=next(places, 0 if outcome.is_undo else len(outcome.order) - len(outcome.following)),
        kinds=queue.KINDS,
        started=proposal_file.languages(curation.reviews.workspace),
        asked={"kind": kind, "id": id, "order": asked.get("order", "")},
        size=QUEUE_PAGE_SIZE,
        last=_last_change(curation),
    )


def list_page(request: Request) -> Response:
    curation = curation_of(request)
    newest = sorted(curation.file.reviews.values(), key=lambda review: review.date, reverse=True)
    paged = Paged(request, newest, LIST_PAGE_SIZE)
    return render(request, "edit/reviews.html", paged=paged, last=_last_change(curation))


def _last_change(curation: Curation) -> tuple[int, list[RowChange]] | None:
    workspace = curation.reviews.workspace
    with suppress(InputError):  # `lexgraph review undo` says what is wrong with the record
        for number in review_file.undoable(workspace)[:1]:
            return number, review_file.recorded(workspace, number)
    return None


def _once(handler: Callable[[Request, Form], Response]) -> Callable[[Request, Form], Response]:
    """The second request of a double click is led to the first one's outcome."""
    lock = threading.Lock()
    last: list[tuple[Form, ReviewFile, str]] = []

    @wraps(handler)
    def guarded(request: Request, form: Form) -> Response:
        with lock:
            curation = curation_of(request)
            before = curation.file
            for sent, saved, address in last:
                if sent == form and saved is before:
                    return go_to(address)
            response = handler(request, form)
            curation.read_again()
            if curation.file is not before and "location" in response.headers:
                last[:] = [(form, curation.file, response.headers["location"])]
            return response

    return guarded


@_once
def act(request: Request, form: Form) -> Response:
    """A button of the queue or of a confirmation: `accept ROW`, `reject ROW`, `misplaced ROW ROLE`, `undo N`.

    The whole queue is one form, so the notes typed for its other items come along, and go back to the page.
    """
    curation, order = curation_of(request), _listed(form)
    action, id, role, *_ = *form.get("do", "").split(" ", 2), "", ""
    outcome = _attempt(lambda: _press(curation, form, action, id, role), is_undo=action == "undo")
    pressed = next((place for place, triple in enumerate(order) if row_id(triple) == id), None)
    notes = {
        triple: note
        for place, triple in enumerate(order)
        if (note := form.get(f"note:{row_id(triple)}", "")) != form.get(f"was:{row_id(triple)}", "")
        if place != pressed or outcome.change is None
    }
    following = order[pressed:]
    if outcome.is_undo and outcome.change is not None:
        following = [row.triple for row in outcome.change.rows]
        # The item is back in the queue, and so is the note that was typed for it.
        undone = (row.before for row in outcome.change.rows if row.before and not row.after)
        notes |= {review.triple: review.note for review in undone if review.note}
    outcome = outcome._replace(notes=notes, order=order, following=following)
    return go_to(remember(outcome, own_path(form.get("back", ""), _LIST)))


def _press(curation: Curation, form: Form, action: str, id: str, role: str) -> Change:
    reviews = curation.reviews
    if action == "undo" and id.isdecimal():
        return reviews.undo(int(id[:15]))
    triple = _existing(reviews, _triple_of(id))
    note, saved = form.get(f"note:{id}"), curation.file.reviews.get(triple)
    if action in _VERDICTS:
        verdict = Verdict(_VERDICTS[action], note)
    elif action == "misplaced" and saved:
        verdict = Verdict(saved.accepted, note, role)
    else:
        raise LexgraphError("that review has been withdrawn" if action == "misplaced" else "give a verdict")
    return reviews.save({triple: verdict}, {triple: form.get(f"seen:{id}", "")})


def _attempt(edit: Callable[[], Change], is_undo: bool = False) -> Outcome:
    try:
        return Outcome(edit(), is_undo=is_undo)
    except GraphBehindError as error:
        return Outcome(error.saved, error, is_undo)
    except LexgraphError as error:
        return Outcome(None, error, is_undo)


def _existing(reviews: Reviews, triple: Triple) -> Triple:
    """Raises if its subject or object is not in the graph."""
    return reviews.triples(triple[0], triple[2], triple[1])[0]


# One link, or all pairs of two rolesets.


def review_page(request: Request) -> Response:
    form, curation = Form(request.query_params.multi_items()), curation_of(request)
    if not form.get("relation"):
        try:
            subject, target = (
                curation.reviews.entities.key(form.get(key, "")) for key in ("subject", "object")
            )
        except LexgraphError as error:
            return _choice_page(request, form, error)
        if choices := _choices(curation.reviews, subject, target):
            return _choice_page(request, form, None, subject, choices)
    return _page(request, form)


@_once
def save(request: Request, form: Form) -> Response:
    outcome = _attempt(lambda: _save(curation_of(request), form))
    if outcome.change is None:
        return _page(request, form, outcome.error)
    return go_to(remember(outcome, own_path(form.get("back", ""), _LIST)))


def _save(curation: Curation, form: Form) -> Change:
    reviews, action = curation.reviews, form.get("action", "")
    if action not in (*_VERDICTS, "withdraw", "save"):
        raise LexgraphError("say whether to accept, reject or withdraw")
    triples, verdicts = _triples(curation, form), dict[Triple, Verdict | None]()
    if _is_all_pairs(curation, form, triples):
        seen = {triple: form.get(f"seen:{row_id(triple)}", "") for triple in triples}
        verdicts = _verdicts_on_pairs(curation, form, triples)
    else:
        seen = {triples[0]: form.get("seen", "")}
        if action == "save":
            raise LexgraphError("say whether to accept, reject or withdraw")
        given = Verdict(action == "accept", form.get("note"), form.get("misplaced"))
        verdicts[triples[0]] = None if action == "withdraw" else given
    for triple in filter(verdicts.get, verdicts):
        _existing(reviews, triple)
    return reviews.save(verdicts, seen)


def _verdicts_on_pairs(
    curation: Curation, form: Form, triples: Iterable[Triple]
) -> dict[Triple, Verdict | None]:
    """The button and the shared note are for the pairs that have no verdict of their own."""
    action, verdicts = form.get("action", ""), dict[Triple, Verdict | None]()
    shared = form.get("note", "").strip()
    for triple in triples:
        id = row_id(triple)
        choice, note = form.get(f"verdict:{id}", ""), form.get(f"note:{id}", "")
        was_reviewed = form.get(f"seen:{id}", revision(curation.file.reviews.get(triple))) != revision(None)
        if "withdraw" in (action, choice):
            if was_reviewed:
                verdicts[triple] = None
        elif was_reviewed:
            if choice in _VERDICTS and _is_edited(form, id):
                verdicts[triple] = Verdict(_VERDICTS[choice], note)
        elif (choice or action) in _VERDICTS:
            verdicts[triple] = Verdict(_VERDICTS[choice or action], note or ("" if choice else shared))
        elif note.strip():
            raise LexgraphError("a pair has a note but no verdict: accept or reject it")
    if shared and action != "withdraw" and all(not v or v.note != shared for v in verdicts.values()):
        raise LexgraphError("the note for the rest belongs to no verdict: move it to a pair, or clear it")
    return verdicts


def _is_edited(form: Form, id: str) -> bool:
    """Whether a pair's fields differ from what its form showed."""
    return form.get(f"was:{id}", " ") != f"{form.get(f'verdict:{id}', '')} {form.get(f'note:{id}', '')}"


def _page(request: Request, form: Form, error: LexgraphError | None = None) -> Response:
    """After an error it has what was typed, beside the reviews as they are now."""
    curation = curation_of(request)
    curation.read_again()
    try:
        triples = _triples(curation, form)
        is_all_pairs = _is_all_pairs(curation, form, triples)
    except LexgraphError as cause:
        return _choice_page(request, form, cause)
    return render(
        request,
        "edit/pairs.html" if is_all_pairs else "edit/review.html",
        status_of(error) if error else 200,
        claims=[_claim(curation, triple) for triple in triples],
        form=form,
        edited={id for id in map(row_id, triples) if _is_edited(form, id)},
        back=own_path(form.get("back", ""), _LIST),
        error=error,
    )


def _choice_page(
    request: Request,
    form: Form,
    error: LexgraphError | None,
    subject: str = "",
    choices: Iterable[tuple[str, str]] = (),
) -> Response:
    """Subject and object as they were typed, to be corrected, or completed by one of the choices."""
    note = " ".join(text for name, text in form.multi_items() if name.partition(":")[0] == "note" and text)
    context = {"form": form, "note": note, "error": error, "subject": subject, "choices": choices}
    status, back = status_of(error) if error else 200, own_path(form.get("back", ""), _LIST)
    return render(request, "edit/choose.html", status, back=back, **context)


def _triples(curation: Curation, form: Form) -> list[Triple]:
    """Those that the form showed. A saved review is found even if what it links is gone."""
    subject, target, relation = form.get("subject", ""), form.get("object", ""), form.get("relation", "")
    if listed := _listed(form):
        return listed
    exact = canonical(subject, relation, target)
    if exact in curation.file.reviews:
        return [exact]
    return curation.reviews.triples(subject, target, relation or None)


def _is_all_pairs(curation: Curation, form: Form, triples: list[Triple]) -> bool:
    if triples[0][1] != SAME_PARTICIPANT or form.get("subject") in triples[0]:
        return False
    return kind_of(curation.reviews.entities.key(form.get("subject", ""))) == "roleset"


def _choices(reviews: Reviews, subject: str, target: str) -> list[tuple[str, str]]:
    """The relations and objects to choose from, when subject and object do not make one link."""
    if kind_of(subject) == kind_of(target) == "roleset":
        ways = [(relation, target) for relation in (SAME_PARTICIPANT, *BETWEEN_ROLESETS)]
    elif possible(subject, target) or possible(target, subject):
        return []
    else:
        ways = [("", part) for part in reviews.entities.parts(target)]
    choices = []
    for relation, key in ways:
        with suppress(LexgraphError):
            choices.append((reviews.triples(subject, key, relation or None)[0][1], key))
    return choices


def _claim(curation: Curation, triple: Triple) -> Claim:
    subject, relation, target = triple
    reviews, review = curation.reviews, curation.file.reviews.get(triple)
    if relation != SAME_PARTICIPANT:
        if link := reviews.link(triple):
            state = shown_origin(link.origin) if link.status == "accepted" else link.status
            evidence = link.evidence or f"Stated by {' and '.join(link.sources)}."
            return Claim(*triple, state, link.confidence, evidence, review)
    elif None not in (reviews.entities.label(subject), reviews.entities.label(target)):
        for pair in reviews.graph.align(whole_of(subject), whole_of(target)):
            if pair[:2] == (name_of(subject), name_of(target)):
                return Claim(*triple, "aligned", pair.confidence, pair.evidence, review)
    return Claim(*triple, "not in the graph", None, "", review)
