"""The commands for lexicons in other languages."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

from lexgraph.cli.options import answering, note, open_graph, place, place_options
from lexgraph.cli.output import answer
from lexgraph.cli.proposals import COMMANDS
from lexgraph.text import counted

if TYPE_CHECKING:
    from lexgraph import Graph


def _graph_as_it_was() -> Graph:
    """A lexicon that is about to go need not be taken in first, as it would be after a build."""
    from lexgraph.api import open_as_it_was

    return open_graph() if place("endpoint") else open_as_it_was(place("graph"), workspace=place("workspace"))


@click.group(commands=COMMANDS)
def lexicon() -> None:
    """Add another language's PropBank, or start a new one."""


@lexicon.command()
@click.argument("name")
@click.argument("path")
@click.option("--language", "--lang", required=True, metavar="CODE", help="Its language, such as pt or ru.")
@click.option("--version", metavar="TEXT", help="Its release. [default: unknown]")
@click.option("--licence", "--license", metavar="TEXT", help="Its licence. [default: unknown]")
@click.option("--title", metavar="TEXT", default="", help="Its full name.")
@click.option("--credit", metavar="TEXT", default="", help="How to cite it.")
@click.option("--replace", is_flag=True, help="Replace the lexicon of this name.")
@click.option("--skip-bad-files", is_flag=True, help="Go on past unreadable files and rows, and list them.")
@place_options("graph", "workspace")
def add(
    name: str,
    path: str,
    language: str,
    version: str | None,
    licence: str | None,
    title: str,
    credit: str,
    replace: bool,
    skip_bad_files: bool,
) -> None:
    """Add frame files or tables, as NAME:comprar.01 and so on. PATH is a file, a folder or a zip."""
    graph = _graph_as_it_was()
    added = graph.lexicons.add(
        name,
        path,
        language=language,
        version=version,
        licence=licence,
        title=title,
        credit=credit,
        replace=replace,
        skip_bad_files=skip_bad_files,
    )
    links = {"reviewed": added.reviewed, "stated": added.stated, "inferred": added.inferred}
    links["none"] = added.rolesets - sum(links.values())
    note(f"Added {added.name}, with {counted(added.rolesets, 'roleset')}.")
    note(f"Links to English: {', '.join(f'{kind} for {n:,}' for kind, n in links.items() if n)}.")
    counts = {code: n for (source, code), n in graph.finding_counts().items() if source == added.name}
    if skipped := counts.get("file-skipped"):
        what = "file or row" if skipped == 1 else "files or rows"
        note(f"Skipped {skipped:,} bad {what}: see `lexgraph findings --code file-skipped`.")
    if total := sum(counts.values()):
        note(f"`lexgraph findings --source {added.name}` lists {counted(total, 'defect')} in it.")


@lexicon.command("list")
@answering
def list_lexicons(output_format: str) -> None:
    """The added lexicons, and how many rolesets have a reviewed, stated or inferred translation."""
    answer(output_format, *open_graph().lexicons.cells())


@lexicon.command()
@click.argument("name")
@place_options("graph", "workspace")
def remove(name: str) -> None:
    """Take a lexicon out of the workspace and the graph. Your own copy and your reviews stay."""
    _graph_as_it_was().lexicons.remove(name)
    note(f"Removed {name}.")
