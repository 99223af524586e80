from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

import click
from click.core import ParameterSource

from lexgraph.cli.options import format_option, limit_option, note, note_if_cut, open_graph, place_options
from lexgraph.cli.output import answer, say
from lexgraph.ids import shown_id

if TYPE_CHECKING:
    from lexgraph.curate.review_file import Review
    from lexgraph.curate.reviews import Reviews

_QUEUED = 20
_places = place_options("graph", "workspace")
_note = click.option("--note", "text", default="", metavar="TEXT", help="Why.")
_misplaced = click.option(
    "--misplaced", default="", metavar="ROLE", help="Of two roles, the one that fills the wrong metarole."
)


@click.group()
def review() -> None:
    """Accept, reject or add links and alignments.

    Name each end by its id, and a role as ID.NAME: buy.01, buy.01.ARG3, Commerce_buy.Money, get-13.5.1.Theme.
    Two roles of rolesets make an aligned pair. Two rolesets with no link stand for all of their pairs.
    """


def _two_ends(command: Callable[..., None]) -> Callable[..., None]:
    text = "Between two rolesets: translation, modelledOn, copyOf…, or sameParticipant for their pairs."
    relation = click.option("--relation", metavar="NAME", help=text)
    return click.argument("subject")(click.argument("object")(relation(_places(command))))


def _reviews() -> Reviews:
    from lexgraph.curate.reviews import Reviews

    return Reviews(open_graph())


def _report(reviews: list[Review], done: str = "") -> None:
    for one in reviews:
        say(f"{done or one.verdict}: {shown_id(one.subject)} {one.relation} {shown_id(one.object)}")
    note("The graph follows from the next `lexgraph build`.")


@review.command()
@_two_ends
@_note
@_misplaced
def accept(subject: str, object: str, relation: str | None, text: str, misplaced: str) -> None:
    """Confirm a link or a pair, or add one that the graph lacks."""
    _report(_reviews().accept(subject, object, relation=relation, note=text, misplaced=misplaced))


review.add_command(
    click.Command("add", callback=accept.callback, params=accept.params, help="The same as accept.")
)


@review.command()
@_two_ends
@_note
@_misplaced
def reject(subject: str, object: str, relation: str | None, text: str, misplaced: str) -> None:
    """Overrule a link or a pair, and keep it from being inferred."""
    _report(_reviews().reject(subject, object, relation=relation, note=text, misplaced=misplaced))


@review.command()
@_two_ends
def withdraw(subject: str, object: str, relation: str | None) -> None:
    """Delete a review."""
    _report(_reviews().withdraw(subject, object, relation=relation), "withdrawn")


@review.command("list")
@click.option("--stale", is_flag=True, help="Only those whose target has gone or changed.")
@format_option
@_places
def list_(stale: bool, output_format: str) -> None:
    """List the reviews, and say whether the graph has each yet."""
    reviews = _reviews()
    rows = [
        (
            *(shown_id(one.subject), one.relation, shown_id(one.object), one.verdict),
            ": ".join(filter(None, standing)),
            ", ".join(dict.fromkeys(filter(None, (one.subject_release, one.object_release)))),
            one.note,
        )
        for one in reviews
        if (standing := reviews.standing(one)).reason or not stale
    ]
    answer(output_format, ("subject", "relation", "object", "verdict", "state", "releases", "note"), rows)


@review.command()
@click.argument("id", required=False)
@click.option(
    "--kind", type=click.Choice(["all", "contradicted", "suggested", "links", "alignments"]), default="all"
)
@limit_option(_QUEUED)
@format_option
@_places
def queue(id: str | None, kind: str, limit: int | None, output_format: str) -> None:
    """List what most needs a review: the contradicted, the suggested, then the least certain.

    ID keeps to one thing's. Listing the whole graph's uncertain items takes minutes, so even in CSV that
    needs `--limit all`.
    """
    from lexgraph.curate.queue import is_short

    is_default = click.get_current_context().get_parameter_source("limit") is ParameterSource.DEFAULT
    if is_default and not is_short(kind, bool(id)):
        limit = _QUEUED
    items = _reviews().queue(kind, id, limit)
    rows = [item._replace(subject=shown_id(item.subject), object=shown_id(item.object)) for item in items]
    answer(output_format, ("subject", "relation", "object", "reason", "confidence", "evidence"), rows)
    note_if_cut(items, "items")
