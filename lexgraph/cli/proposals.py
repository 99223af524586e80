"""The commands that start a lexicon: they propose its rolesets, take decisions on them, and export it."""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from lexgraph.cli.draft import role_options
from lexgraph.cli.options import (
    force_option,
    format_option,
    limit_option,
    note,
    note_if_cut,
    open_graph,
    place_options,
)
from lexgraph.cli.output import answer, facts, say, table, wrapped
from lexgraph.text import counted

if TYPE_CHECKING:
    from lexgraph.curate.proposal_file import Decision, ProposedRoleset
    from lexgraph.curate.proposals import Proposals

_places = place_options("graph", "workspace")
_DECISIONS_LISTED = 20


def _filters(command: Callable[..., None]) -> Callable[..., None]:
    confidence = click.option(
        "--min-confidence",
        type=click.FloatRange(0, 1),
        metavar="N",
        help="Those with at least this confidence.",
    )
    instances = click.option(
        "--min-instances",
        type=click.IntRange(0),
        default=0,
        metavar="N",
        help="Those that the corpus has N times.",
    )
    return confidence(instances(_places(command)))


def _choice(command: Callable[..., None]) -> Callable[..., None]:
    for option in (
        click.option("--note", default="", metavar="TEXT", help="Your note on each."),
        _filters,
        click.option("--first", type=click.IntRange(1), metavar="N", help="The first N that wait."),
        click.option("--all", "every", is_flag=True, help="All that wait, or all of the verbs named."),
        click.argument("names", metavar="[PROPOSAL]...", nargs=-1),
        click.argument("language"),
    ):
        command = option(command)
    return command


def _chosen(proposals: Proposals, language: str, options: dict[str, Any]) -> list[ProposedRoleset]:
    """Takes the options that choose out of `options`."""
    names, every, first = (options.pop(name) for name in ("names", "every", "first"))
    filters = {name: options.pop(name) for name in ("min_confidence", "min_instances")}
    if every or first or filters["min_instances"] or filters["min_confidence"] is not None:
        return proposals.queue(language, names, limit=first, **filters)
    if not names:
        raise click.UsageError("Name proposals, or choose them with --all, --first or --min-confidence.")
    return proposals.find(language, names)


@click.command()
@click.argument("language")
@click.argument("corpora", metavar="[CORPUS]...", nargs=-1)
@click.option("--no-wordnet", is_flag=True, help="Propose from the corpora alone.")
@_places
def start(language: str, corpora: tuple[str, ...], no_wordnet: bool) -> None:
    """Propose a language's rolesets, from its wordnet and from corpora with English rolesets.

    A CORPUS is a file, a folder, a zip or the name of an added corpus. Starting again keeps your decisions.
    """
    started = open_graph().proposals.start(language, corpora, not no_wordnet)
    used = [
        name for name, is_used in (("the corpus", corpora), ("the wordnet", started.has_wordnet)) if is_used
    ]
    counts = ", ".join(f"{count:,} {status}" for status, count in started.counts.most_common())
    say(
        f"Proposed {started.counts.total():,} rolesets for {started.verbs:,} verbs in {started.language}, "
        f"from {' and '.join(used)}: {counts}."
    )
    if started.left_out:
        note(
            "Left out:\n" + table((), [(f"{n:,}", what) for what, n in started.left_out.most_common()], "  ")
        )
    note(f"`lexgraph lexicon proposals {started.language}` lists them, as does the explorer's queue.")


@click.command()
@click.argument("language")
@click.argument("verbs", nargs=-1)
@click.option(
    "--status",
    type=click.Choice(["waiting", "accepted", "rejected", "covered", "all"], case_sensitive=False),
    help="By default those that wait, or all of the verbs named.",
)
@_filters
@limit_option(20)
@format_option
def proposals(
    language: str, verbs: tuple[str, ...], status: str | None, output_format: str, **filters: Any
) -> None:
    """List a language's proposed rolesets, commonest first, or show those of some verbs in full."""
    status = status or ("all" if verbs else "waiting")
    found = open_graph().proposals.queue(language, verbs, status=status, **filters)
    if output_format != "table":
        answer(output_format, *found.cells(), [one.as_dict() for one in found])
    elif verbs:
        for one in sorted(found, key=lambda one: one.verb):
            _print(one)
    elif found:
        rows = (
            (p.id, p.instances, p.confidence, p.description, " ".join(p.paraphrases[:3]), _standing(p))
            for p in found
        )
        header = ("proposal", "instances", "confidence", "meaning", "paraphrases", "status")
        say(table(header, wrapped(rows)))
    if not found:
        note(f"No proposal{'' if status == 'all' else f' that is {status}'} fits.")
    note_if_cut(found, "proposals")


def _standing(one: ProposedRoleset) -> str:
    return one.status + {"accepted": f" as {one.roleset}", "covered": f" by {one.roleset}"}.get(
        one.status, ""
    )


def _print(one: ProposedRoleset) -> None:
    say(f"{one.id}  {one.description}  (confidence {one.confidence:.2f}, {_standing(one)})")
    seen = (f"{r.instances:,} of {one.instances:,} {r.expression}" if r.instances else "" for r in one.roles)
    say(
        table(
            (), [(r.label, r.tag, r.description, how) for r, how in zip(one.roles, seen, strict=True)], "  "
        )
    )
    named = [("paraphrases", ", ".join(one.paraphrases)), ("overlapping", ", ".join(one.overlapping))]
    named += [("evidence", one.evidence), ("note", one.correction.note)]
    named += [(f"example {number}", text) for number, text in enumerate(one.examples, 1)]
    say(facts(named) + "\n")


def _report(decision: Decision) -> None:
    for one in decision.proposals[:_DECISIONS_LISTED]:
        if decision.is_undone:
            say(f"undone: {one.id}{one.draft and f' as {one.draft}'}")
        else:
            say(f"{decision.verdict}: {one.id}{one.draft and f' as {one.draft}'}")
    if more := len(decision.proposals[_DECISIONS_LISTED:]):
        say(f"and {more:,} more")
    if not decision.is_undone:
        note(f"`lexgraph lexicon undo {decision.number}` takes this back.")


@click.command()
@_choice
@click.option("--verb", default="", metavar="VERB", help="The right spelling of its verb.")
@click.option("--origin", default="", metavar="ID", help="The English roleset that it really translates.")
@click.option("--description", default="", metavar="TEXT", help="What it means.")
@role_options
@click.option("--remove", multiple=True, metavar="WHAT", help="A role's label, or an example's number.")
def accept(language: str, **options: Any) -> None:
    """Save proposals as drafts. Name one like comprar=buy.01, or by its verb, and correct it as you do."""
    proposals = open_graph().proposals
    chosen = _chosen(proposals, language, options)
    _report(proposals.accept(language, chosen, **options))


@click.command()
@_choice
def reject(language: str, **options: Any) -> None:
    """Reject proposals, so that they are not made again."""
    proposals = open_graph().proposals
    chosen = _chosen(proposals, language, options)
    _report(proposals.reject(language, chosen, **options))


@click.command()
@click.argument("number", type=int, required=False)
@_places
def undo(number: int | None) -> None:
    """Take back the last decision on proposals, or the one with this number."""
    _report(open_graph().proposals.undo(number))


@click.command()
@click.argument("language")
@click.argument("path", type=click.Path(path_type=Path))
@click.option("--notes", is_flag=True, help="Include the drafts' notes.")
@force_option
@_places
def export(language: str, path: Path, notes: bool, force: bool) -> None:
    """Write a language's drafts as PropBank frame files, in a folder or a .zip."""
    names = open_graph().proposals.export(language, path, notes=notes, force=force)
    say(f"Wrote {counted(len(names), 'frame file')} to {path}.")
    note("Examples that came from a corpus are still under its licence.")


COMMANDS = [start, proposals, accept, reject, undo, export]
