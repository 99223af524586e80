"""The commands that make an annotation task, follow it, adjudicate it and export it."""

from __future__ import annotations

from pathlib import Path
from typing import Any
from urllib.parse import quote

import click

from lexgraph.cli.options import (
    force_option,
    format_option,
    limit_option,
    note,
    note_if_cut,
    open_graph,
    place_options,
)
from lexgraph.cli.output import answer
from lexgraph.languages import language_name
from lexgraph.listing import cut

# What an unfinished occurrence waits for.
_UNFINISHED = {
    "waiting": "with an annotator",
    "open": "not annotated yet",
    "disputed": "disputed",
    "unsure": "unsure",
    "added": "added by one annotator alone",
    "changed": "back for a look",
}


@click.group()
def annotate() -> None:
    """Annotate a corpus in the browser, adjudicate it and export it."""


def _share(ctx: click.Context, option: click.Parameter, typed: str) -> float:
    try:
        share = float(typed.removesuffix("%").replace(",", ".")) / (100 if typed.endswith("%") else 1)
    except ValueError:
        share = -1
    if not 0 <= share <= 1:
        raise click.BadParameter("give a share such as 0.2 or 20%.")
    return share


@annotate.command()
@click.argument("name")
@click.argument("files", metavar="FILE…", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option("--annotators", required=True, metavar="A,B", help="Their names.")
@click.option(
    "--language", "--lang", default="", metavar="CODE", help="[default: told from the text's verbs]"
)
@click.option(
    "--double", metavar="SHARE", default="1", callback=_share, help="Of the lemmas, those that two annotate."
)
@click.option("--within-lemmas", is_flag=True, help="Take that share of each lemma's occurrences instead.")
@click.option(
    "--mark",
    type=click.Choice(["heads", "spans"]),
    help="What annotators must agree on. [default: heads if the text is parsed]",
)
@click.option("--lemmas", default="", metavar="LEMMA,…", help="These alone.")
@click.option("--nouns", is_flag=True, help="Also take nouns and adjectives that have rolesets.")
@click.option("--lines", is_flag=True, help="Each line of plain text is one sentence.")
@click.option("--guess", metavar="MODEL", help="Fill in the guesses of a model that `train` wrote.")
@click.option("--keep-labels", is_flag=True, help="Fill in the files' own labels as guesses.")
@place_options("graph", "workspace")
def new(name: str, files: tuple[Path, ...], annotators: str, mark: str | None, **options: Any) -> None:
    """Make a task from CoNLL-U or plain text."""
    task = open_graph().tasks.new(name, files, annotators, mark=mark or "", **options)
    rows, settings = task.progress(), task.settings
    occurrences, double = (sum(row[column] for row in rows) for column in ("occurrences", "double"))
    note(
        f"Made {task.name}: {occurrences:,} occurrences of {len(rows):,} lemmas in "
        f"{language_name(settings.language)}, {double:,} of them for two annotators. "
        f"Arguments are marked by {settings.marking}."
    )
    for message in task.notes:
        note(message)
    note(f"It is in {task.folder}. Begin with `lexgraph serve --edit --annotator {settings.annotators[0]}`.")


@annotate.command("list")
@click.argument("name", required=False)
@click.option("--annotator", metavar="NAME", help="This annotator's progress alone.")
@limit_option(30, "How many lemmas")
@format_option
@place_options("graph", "workspace")
def list_(name: str | None, annotator: str | None, limit: int | None, output_format: str) -> None:
    """The tasks, or one task's lemmas by frequency, with their progress."""
    tasks = open_graph().tasks
    if not name:
        if annotator:
            raise click.UsageError("--annotator needs a task's NAME.")
        answer(output_format, *tasks.cells())
        return
    table = tasks[name].annotator(annotator).progress() if annotator else tasks[name].progress()
    rows = cut(table, limit)
    answer(output_format, table.columns, rows)
    note_if_cut(rows, "lemmas")
    totals = (
        f"{sum(row[column] for row in table):,} {column.replace('_', ' ')}" for column in table.columns[1:]
    )
    note(f"In all: {', '.join(totals)}.")


@annotate.command()
@click.argument("name")
@click.option(
    "--port", type=click.IntRange(0, 65535), default=8000, help="0 takes any free one. [default: 8000]"
)
@click.option(
    "--agreement",
    type=click.Choice(["annotator", "verb", "role", "measure", "decision"]),
    help="Print the agreement by this, and serve nothing.",
)
@format_option
@place_options("graph", "workspace")
def adjudicate(name: str, port: int, agreement: str | None, output_format: str) -> None:
    """Serve the adjudicator's pages: each disagreement and doubt, and the agreement."""
    if agreement:
        table = open_graph().tasks[name].agreement().table(agreement)
        answer(output_format, *table.cells())
        note("" if table else "Nothing can be compared yet: no occurrence has two finished readings.")
        return
    from lexgraph.cli.serve import open_site, run_server

    site = open_site(editable=True)
    site.adjudicated = site.graph().tasks[name].name
    run_server(site, "127.0.0.1", port, f"Serving {{0}}/adjudicate/{quote(site.adjudicated)}.")


@annotate.command()
@click.argument("name")
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--format",
    "file_format",
    default="",
    metavar="FORMAT",
    help="conllu, conllup, conll2005, conll2009, conll2012 or bio-json. [default: by FILE's ending]",
)
@click.option(
    "--annotator", default="", metavar="NAME", help="This annotator's own labels, and not the result."
)
@click.option("--finished-only", is_flag=True, help="Leave out every sentence with an unfinished occurrence.")
@force_option
@place_options("graph", "workspace")
def export(name: str, file: Path, file_format: str, **options: Any) -> None:
    """Write what is agreed or decided to FILE, and say how much is unfinished."""
    made = open_graph().tasks[name].export(file, file_format, **options)
    note(f"Wrote {made.predicates:,} predicates in {made.sentences:,} sentences to {file}.")
    if made.unfinished:
        reasons = ", ".join(f"{count:,} {_UNFINISHED[state]}" for state, count in made.unfinished.items())
        note(
            f"Unfinished: {sum(made.unfinished.values()):,} of {made.occurrences:,} occurrences ({reasons})."
        )
    else:
        note(f"All {made.occurrences:,} occurrences are finished.")
    if made.not_predicates:
        note(f"Marked as auxiliaries, wrong lemmas or no predicates: {made.not_predicates:,}.")
    if made.partial_sentences or made.omitted_sentences:
        note(
            f"Unfinished sentences: {made.omitted_sentences:,} are left out, and {made.partial_sentences:,} "
            "are written with the predicates that are finished, and are not for training."
        )
    if made.accepted_guesses:
        note(f"Guesses that were accepted unchanged: {made.accepted_guesses:,}.")
    if made.derived:
        note(f"This format needs the arguments' {made.derived}, so rules found them from what was marked.")
    if made.left_out:
        note(f"It has no room for {', '.join(made.left_out)}.")
