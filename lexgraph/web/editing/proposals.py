"""The queue of proposed rolesets. Like that of links it is one form, so nothing typed in it is lost."""

import threading
from collections.abc import Iterator
from typing import NamedTuple

from starlette.requests import Request
from starlette.responses import Response

from lexgraph.curate import queue
from lexgraph.curate.draft import NUMBERED, counterparts_of, pieces, role_of
from lexgraph.curate.proposal_file import Correction, Decision, ProposedRoleset
from lexgraph.curate.proposals import STATUSES, ProposalList, Proposals
from lexgraph.curate.saving import GraphBehindError
from lexgraph.errors import LexgraphError
from lexgraph.web.curation import Outcome, remember
from lexgraph.web.editing.forms import QUEUE_PAGE_SIZE, Form, go_to, listed, own_path, skipped, status_of
from lexgraph.web.pages.rendering import curation_of, graph_of, render
from lexgraph.web.pages.sentences import Marked, Piece

KIND = "proposals"

_VERDICTS = {"accept": "accepted", "accept-all": "accepted", "reject": "rejected"}
_LEFT_OUT = "none"
_TEXTS = ("verb", "origin", "description")
# The second request of a double click waits, and then finds its decision made.
_turn = threading.Lock()


class Card(NamedTuple):
    proposal: ProposedRoleset
    fields: dict[str, str]  # by name, without the proposal's id
    proposed: dict[str, str]  # the same, with no correction
    is_corrected: bool
    examples: list[Marked]


def queue_page(request: Request) -> Response:
    proposals, outcome = graph_of(request).proposals, curation_of(request).outcome or Outcome()
    asked = {name: request.query_params.get(name, "").strip() for name in ("language", "verbs", "status")}
    languages, items, last, error = proposals.languages(), ProposalList(), None, None
    shown: list[ProposedRoleset] = []
    try:
        if asked["language"] or languages:
            language = asked["language"] = proposals.language(asked["language"] or languages[0])
            status = asked["status"] = asked["status"] or ("all" if asked["verbs"] else "waiting")
            verbs, skip = listed(asked["verbs"]), skipped(request)
            items = proposals.queue(language, verbs, status=status, limit=QUEUE_PAGE_SIZE, skip=skip)
            shown = [*items, *_displaced(proposals, language, items, outcome)]
            last = proposals.last()
    except LexgraphError as cause:
        error = cause
    ids = [one.id for one in shown]
    return render(
        request,
        "edit/proposals.html",
        status_of(error) if error else 200,
        error=error,
        items=items,
        cards=[_card(one, outcome) for one in shown],
        confirmed_at=next((ids.index(id) for id in outcome.next_proposals if id in ids), len(ids)),
        kinds=queue.KINDS,
        asked={"kind": KIND, **asked},
        languages=languages,
        statuses=(*STATUSES, "all"),
        labels=NUMBERED,
        left_out=_LEFT_OUT,
        size=QUEUE_PAGE_SIZE,
        last=last,
    )


def _displaced(
    proposals: Proposals, language: str, items: ProposalList, outcome: Outcome
) -> list[ProposedRoleset]:
    """A decision or an undo can push a proposal off the page. One that has typed text stays."""
    ids = outcome.typed.keys() - {one.id for one in items}
    return [one for one in proposals.queue(language, status="all") if one.id in ids] if ids else []


def act(request: Request, form: Form) -> Response:
    """A button of the queue: `accept ID`, `reject ID`, `accept-all` or `undo N`."""
    action, id, *_ = *form.get("do", "").split(" ", 1), ""
    rows, decision = form.getlist("row"), None
    error: LexgraphError | None = None
    try:
        with _turn:
            decision = _press(graph_of(request).proposals, form, action, id)
    except GraphBehindError as behind:
        decision, error = behind.saved, behind
    except LexgraphError as cause:
        error = cause
    decided = [one.id for one in decision.proposals] if decision else []
    typed = {row: own for row in rows if row not in decided and (own := _changed(form, row))}
    following = rows[rows.index(id) :] if id in rows else decided if action == "undo" else rows
    outcome = Outcome(None, error, action == "undo", decision=decision, typed=typed, next_proposals=following)
    return go_to(remember(outcome, own_path(form.get("back", ""), f"/edit/queue?kind={KIND}")))


def _press(proposals: Proposals, form: Form, action: str, id: str) -> Decision:
    if action == "undo" and id.isdecimal():
        return proposals.undo(int(id[:15]))
    if action not in _VERDICTS:
        raise LexgraphError("say whether to accept or reject")
    chosen = proposals.find(
        form.get("language", ""), form.getlist("waiting") if action == "accept-all" else id
    )
    return proposals.decide(
        _VERDICTS[action], [(one, _correction(one, _typed(form, one.id))) for one in chosen]
    )


def _typed(form: Form, id: str) -> dict[str, str]:
    """One proposal's fields, which are named `FIELD:ID`."""
    return {name.partition(":")[0]: value for name, value in form.items() if name.partition(":")[2] == id}


def _changed(form: Form, id: str) -> dict[str, str]:
    """Its fields, if any has been changed. The form sends each as it was proposed too, under `was-FIELD`."""
    fields = _typed(form, id)
    own = {name: value for name, value in fields.items() if not name.startswith("was-")}
    return own if any(value != fields.get(f"was-{name}", "") for name, value in own.items()) else {}


def _fields(proposal: ProposedRoleset, typed: Correction) -> dict[str, str]:
    """The inverse of `_correction`."""
    numbers = {theirs: own for own, theirs in counterparts_of(dict(typed.counterparts)).items()}
    descriptions = {role.label: role.description for role in map(role_of, typed.roles)}
    removed = {item.upper() for item in typed.remove}
    fields = {"note": typed.note} | {name: getattr(typed, name) or getattr(proposal, name) for name in _TEXTS}
    for role in proposal.roles:
        label = numbers.get(role.counterpart, role.label)
        fields[f"label-{role.counterpart}"] = _LEFT_OUT if role.counterpart in removed else label
        fields[f"role-{role.counterpart}"] = descriptions.get(label, role.description)
    return fields | {f"example-{n}": _LEFT_OUT if n in removed else "" for n in _example_numbers(proposal)}


def _correction(proposal: ProposedRoleset, fields: dict[str, str]) -> Correction:
    proposed = _fields(proposal, Correction())
    changed = {
        name: value for name, value in fields.items() if value.strip() != proposed.get(name, "").strip()
    }
    remove = [number for number in _example_numbers(proposal) if f"example-{number}" in changed]
    roles, counterparts, taken = [], [], set()
    for role in proposal.roles:
        label = changed.get(f"label-{role.counterpart}", role.label)
        if label == _LEFT_OUT:
            remove.append(role.counterpart)
            continue
        if label in taken:
            raise LexgraphError(
                f"two roles of {proposal.id} are {label}: give one another number, or leave it out"
            )
        taken.add(label)
        if label != role.label:
            counterparts.append((label, role.counterpart))
        if description := changed.get(f"role-{role.counterpart}"):
            roles.append(f"{label}={description}")
    texts = (changed.get(name, "") for name in ("note", *_TEXTS))
    return Correction._make([*texts, tuple(roles), tuple(counterparts), tuple(remove)])


def _example_numbers(proposal: ProposedRoleset) -> Iterator[str]:
    return (str(number) for number in range(1, len(proposal.examples) + 1))


def _card(proposal: ProposedRoleset, outcome: Outcome) -> Card:
    proposed = _fields(proposal, Correction())
    fields = (
        {**proposed, **outcome.typed[proposal.id]}
        if proposal.id in outcome.typed
        else _fields(proposal, proposal.correction)
    )
    is_corrected = any(fields[name] != value for name, value in proposed.items() if name != "note")
    examples = [Marked([Piece(*piece) for piece in pieces(text)], []) for text in proposal.examples]
    return Card(proposal, fields, proposed, is_corrected, examples)
