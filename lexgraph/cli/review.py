"""The command that reviews links and alignments."""

from __future__ import annotations

import re
from collections.abc import Callable
from shlex import quote
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from lexgraph.cli.options import (
    format_option,
    limit_option,
    note,
    note_if_cut,
    open_graph,
    place,
    place_options,
)
from lexgraph.cli.output import answer, say
from lexgraph.ids import prefix_of, shown_id
from lexgraph.listing import cut

if TYPE_CHECKING:
    from lexgraph.curate.review_file import Triple
    from lexgraph.curate.reviews import Change, Reviews

_QUEUED = 20
_EFFECTS = 12
_places = place_options("graph", "workspace")


@click.group()
def review() -> None:
    """Accept, reject or add links and alignments.

    Name a thing by its id, and a role as ID.NAME: buy.01, buy.01.ARG3, Commerce_buy.Money, get-13.5.1.Theme.
    Two roles of rolesets make an aligned pair. Two rolesets with no link stand for all of their pairs.
    """


def _subject_and_object(command: Callable[..., None]) -> Callable[..., None]:
    text = "Between two rolesets: translation, modelledOn, copyOf…, or sameParticipant for their pairs."
    relation = click.option("--relation", metavar="NAME", help=text)
    return click.argument("subject")(click.argument("object")(relation(_places(command))))


def _verdict_options(command: Callable[..., None]) -> Callable[..., None]:
    why = click.option("--note", default="", metavar="TEXT", help="Why.")
    text = "Of two roles, the one that fills the wrong metarole. A roleset means its role in each pair."
    misplaced = click.option("--misplaced", default="", metavar="ROLE", help=text)
    text = "For all pairs of two rolesets: also replace the verdicts and notes that single pairs have."
    return why(misplaced(click.option("--replace", is_flag=True, help=text)(command)))


def _reviews() -> Reviews:
    from lexgraph.curate.reviews import Reviews

    return Reviews(open_graph())


def _shown(triple: Triple) -> str:
    return f"{shown_id(triple[0])} {triple[1]} {shown_id(triple[2])}"


def _confirm(reviews: Reviews, change: Change, done: str = "") -> None:
    for one in change:
        say(f"{done or one.verdict}: {_shown(one.triple)}")
    for one in change.kept:
        say(f"kept as {one.verdict}: {_shown(one.triple)}")
    _report_effects(reviews, change)
    note(
        f"To take it back: {_command('undo', str(change.number))}"
        if change.number
        else "Nothing has changed."
    )


def _report_effects(reviews: Reviews, change: Change) -> None:
    effects = cut(change.effects, _EFFECTS)
    for effect in effects:
        say(f"  {effect}")
    if effects.remaining:
        say(f"  and {effects.remaining:,} more")
    for one, roles in change.questions:
        say(f"Which role is misplaced? For now, {shown_id(roles[0])} is left out of the metaframe's table.")
        # A source may have a draft's id too.
        ids = {key: key if prefix_of(key) == "draft" else shown_id(key) for key in roles}
        for key, id in ids.items():
            say(f"  {id}: {reviews.entities.label(key)}")
            say(f"    {_command('accept' if one.accepted else 'reject', *ids.values(), '--misplaced', id)}")
    if reviews.graph.connection.is_remote:
        note("The endpoint has this once you publish again.")


def _command(*words: str) -> str:
    """One to run next, with the places that this one was given."""
    given = {f"--{name}": place(name) for name in ("graph", "workspace")}
    places = [word for option, value in given.items() if value for word in (option, value)]
    return " ".join(
        w if re.fullmatch(r"[\w.:/-]+", w) else quote(w) for w in ("lexgraph", "review", *words, *places)
    )


@review.command()
@_subject_and_object
@_verdict_options
def accept(subject: str, object: str, **options: Any) -> None:
    """Confirm a link or a pair, or add one that the graph lacks."""
    _confirm(reviews := _reviews(), reviews.accept(subject, object, **options))


review.add_command(
    click.Command("add", callback=accept.callback, params=accept.params, help="The same as accept.")
)


@review.command()
@_subject_and_object
@_verdict_options
def reject(subject: str, object: str, **options: Any) -> None:
    """Overrule a link or a pair, and keep it from being inferred."""
    _confirm(reviews := _reviews(), reviews.reject(subject, object, **options))


@review.command()
@_subject_and_object
def withdraw(subject: str, object: str, relation: str | None) -> None:
    """Delete a review."""
    _confirm(reviews := _reviews(), reviews.withdraw(subject, object, relation=relation), "withdrawn")


@review.command()
@click.argument("number", type=int, required=False)
@_places
def undo(number: int | None) -> None:
    """Take back the last verdict or withdrawal, or the one with this NUMBER.

    Each further undo goes one change further back. Rows that were edited since are never overwritten.
    """
    change = (reviews := _reviews()).undo(number)
    for triple, _, restored in change.rows:
        say(f"{restored.verdict if restored else 'unreviewed'} again: {_shown(triple)}")
    _report_effects(reviews, change)
    note(f"Change {change.number} is undone." if change.rows else "Its rows were already as they had been.")


@review.command("list")
@click.option("--stale", is_flag=True, help="Only those whose target has gone or changed.")
@format_option
@_places
def list_(stale: bool, output_format: str) -> None:
    """List the reviews, and say whether each is applied."""
    rows = [
        (
            *(shown_id(one.subject), one.relation, shown_id(one.object), one.verdict),
            ": ".join(filter(None, standing)),
            ", ".join(dict.fromkeys(filter(None, (one.subject_release, one.object_release)))),
            one.note,
            shown_id(one.misplaced),
        )
        for one, standing in _reviews().standings()
        if standing.reason or not stale
    ]
    answer(
        output_format,
        ("subject", "relation", "object", "verdict", "state", "releases", "note", "misplaced"),
        rows,
    )


@review.command()
@click.argument("id", required=False)
@click.option(
    "--kind", type=click.Choice(["all", "contradicted", "suggested", "links", "alignments"]), default="all"
)
@click.option(
    "--order",
    type=click.Choice(["frequency", "confidence"]),
    default="frequency",
    help="Within each kind: frequent verbs first, or by confidence alone.",
)
@limit_option(_QUEUED)
@format_option
@_places
def queue(id: str | None, kind: str, order: str, limit: int | None, output_format: str) -> None:
    """List what most needs a review: open questions, then the contradicted, suggested and uncertain.

    ID keeps to one thing's. Listing the whole graph's uncertain items takes minutes, so even in CSV that
    needs `--limit all`.
    """
    from lexgraph.curate.queue import is_short

    is_default = click.get_current_context().get_parameter_source("limit") is ParameterSource.DEFAULT
    if is_default and not is_short(kind, bool(id)):
        limit = _QUEUED
    items = _reviews().queue(kind, id, limit, order=order)
    rows = [item._replace(subject=shown_id(item.subject), object=shown_id(item.object)) for item in items]
    answer(
        output_format,
        ("subject", "relation", "object", "reason", "confidence", "evidence", "frequency"),
        rows,
    )
    note(items.order)
    note_if_cut(items, "items")
