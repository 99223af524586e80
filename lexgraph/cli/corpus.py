import sys
from typing import TYPE_CHECKING, Any

import click

from lexgraph import places
from lexgraph.cli import corpus_tables as tables
from lexgraph.cli.options import (
    force_option,
    format_option,
    limit_option,
    note,
    note_files,
    note_if_cut,
    open_graph,
    place,
    place_options,
)
from lexgraph.cli.output import answer
from lexgraph.errors import GraphError

if TYPE_CHECKING:
    from lexgraph.corpus.api import Corpora

corpus_option = click.option(
    "--corpus", "names", metavar="NAME", multiple=True, help="Ask only this corpus. May be repeated."
)
_places = place_options("graph", "workspace")


def _corpora(with_graph: bool = True) -> "Corpora":
    from lexgraph.corpus.api import Corpora

    return Corpora(place("workspace"), open_graph() if with_graph and _has_graph() else None)


def _has_graph() -> bool:
    return bool(place("endpoint")) or (places.graph_folder(place("graph")) / "current").exists()


def _refresh_graph() -> None:
    """The graph is opened only after the change, which may be what mends a corpus that it cannot read."""
    if _has_graph() and not place("endpoint"):
        try:
            open_graph().refresh()
        except GraphError as error:
            note(f"The workspace has this change, and the graph does not yet: {error}")


@click.group()
@_places
def corpus() -> None:
    """Add annotated text, and ask how rolesets are really used."""


@corpus.command()
@click.argument("name")
@click.argument("paths", nargs=-1, required=True, metavar="PATH...")
@click.option("--trees", metavar="PATH", multiple=True, help="The treebank that stand-off lines point into.")
@click.option(
    "--release", default="", metavar="N", help="The lexicon release of the labels, if not the usual."
)
@click.option("--language", default="", metavar="L", help="The text's language, if its format does not tell.")
@click.option("--replace", is_flag=True, help="Make the corpus anew from these files.")
@click.option("--jobs", type=click.IntRange(1, 1024), metavar="N", help="Processes. By default, one a core.")
@click.option(
    "--scheduler", metavar="ADDRESS", help="Run on this Dask cluster, which must see the same files."
)
@format_option
@_places
def add(name: str, paths: tuple[str, ...], output_format: str, **options: Any) -> None:
    """Read annotation files, folders or zips into a corpus."""

    def progress(done: int, total: int) -> None:
        if sys.stderr.isatty():
            click.echo(f"\rSegment {done:,} of {total:,}", err=True, nl=done == total)

    added = _corpora(with_graph=False).add(name, *paths, progress=progress, **options)
    for record in added.first_bad_records:
        note(tables.one_line(f"{record.file}:{record.line}: {record.cause}"))
    if added.totals.bad_records:
        note(
            f"Bad records left out: {added.totals.bad_records:,}. `lexgraph corpus errors {name}` lists them."
        )
    note_files("Passed over, as hidden or in no format that is read", added.unknown_files)
    if added.without_trees:
        note(
            f"Stand-off lines without words, since no --trees holds their document: {added.without_trees:,}."
        )
    counts = added.totals._asdict() | {
        "known_files": added.known_files,
        "resumed_segments": added.resumed_segments,
    }
    answer(output_format, ("corpus", *counts), [(name, *counts.values())], {"corpus": name} | counts)
    _refresh_graph()


@corpus.command("list")
@format_option
@_places
def list_corpora(output_format: str) -> None:
    """List the corpora in the workspace."""
    rows = [(found.name, *found.totals) for found in _corpora(with_graph=False)]
    answer(output_format, ("corpus", "files", "instances", "arguments", "bad_records"), rows)


@corpus.command()
@click.argument("name")
@_places
def remove(name: str) -> None:
    """Remove a corpus from the workspace. The files that it was read from stay."""
    if kept := _corpora(with_graph=False).remove(name):
        note(f"Left in {kept[0].parent}, as lexgraph did not write them: {', '.join(p.name for p in kept)}")
    note(f"Removed {name}.")
    _refresh_graph()


@corpus.command()
@click.argument("name")
@click.option("--unresolved", is_flag=True, help="List instead the ids that have no roleset in the graph.")
@format_option
@_places
def errors(name: str, unresolved: bool, output_format: str) -> None:
    """List the records that could not be read."""
    if unresolved:
        counts = open_graph().corpora.unresolved(name).most_common()
        answer(output_format, ("id", "cause", "instances"), [(id, cause, n) for (cause, id), n in counts])
    else:
        answer(output_format, ("file", "line", "cause"), _corpora(with_graph=False)[name].bad_records())


@corpus.command()
@click.argument("id")
@corpus_option
@click.option("--no-pronouns", is_flag=True, help="Leave pronouns out of the fillers.")
@limit_option(10, "How many to show of each list")
@format_option
@_places
def profile(
    id: str, names: tuple[str, ...], no_pronouns: bool, limit: int | None, output_format: str
) -> None:
    """Show how a roleset, frame, class or metaframe is used: senses, patterns, prepositions and fillers."""
    corpora = _corpora()
    corpora.required(names)
    tables.print_profile(corpora.profile(id, names, limit, pronouns=not no_pronouns), output_format)


@corpus.command()
@click.argument("word")
@corpus_option
@format_option
@_places
def senses(word: str, names: tuple[str, ...], output_format: str) -> None:
    """Count the uses of each of a word's rolesets."""
    graph = open_graph()
    graph.corpora.required(names)
    counts = graph.corpora.senses(word, names)
    total = sum(count for _, count in counts) or 1
    rows = [(id, count, count / total, graph.roleset(id).description) for id, count in counts]
    answer(output_format, ("roleset", "instances", "share", "description"), rows)


@corpus.command()
@click.argument("id")
@click.option(
    "--role",
    default="",
    metavar="ROLE",
    help="Only instances that have this role: ARG2, 2, R-ARG0, recipient.",
)
@click.option(
    "--filler",
    default="",
    metavar="WORD",
    help="Only instances with an argument headed by this form or lemma.",
)
@corpus_option
@limit_option(50)
@format_option
@_places
def concordance(
    id: str, role: str, filler: str, names: tuple[str, ...], limit: int | None, output_format: str
) -> None:
    """List the instances of a roleset, frame, class or metaframe in their sentences."""
    corpora = _corpora()
    corpora.required(names)
    lines = corpora.lines(id, names, role, filler)
    if lines.role.casefold() != role.strip().casefold():
        note(tables.one_line(f"Taking {role.strip()} as {lines.role}."))
    found = lines.first(limit or 1)
    if role and not found and (roles := corpora.profile(id, names).roles):
        note(tables.one_line(f"Its instances have these roles: {', '.join(usage.role for usage in roles)}."))
    # Without a limit, the lines are printed as they are read.
    tables.print_concordance(found if limit or not found else lines, output_format)
    if limit:
        note_if_cut(found, "instances")


@corpus.command()
@click.argument("names", nargs=-1, metavar="[NAME]...")
@click.option(
    "--against",
    metavar="NAME",
    multiple=True,
    help="Where to look for its predicates. By default, in all others.",
)
@click.option(
    "--at-least",
    type=click.IntRange(1),
    metavar="N",
    multiple=True,
    help="Instances to find there. By default 1, 5, 10 and 100.",
)
@format_option
@_places
def stats(
    names: tuple[str, ...], against: tuple[str, ...], at_least: tuple[int, ...], output_format: str
) -> None:
    """Count a corpus's predicates and arguments, beside the published figures."""
    found = _corpora().stats(names, against, at_least)
    if not found:
        note("No corpus yet: add one with `lexgraph corpus add NAME PATH`.")
    tables.print_statistics(found, output_format)


@corpus.command()
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
@click.option("--disagreements", is_flag=True, help="List all the disagreements, and nothing else.")
@format_option
@_places
def compare(first: str, second: str, disagreements: bool, output_format: str) -> None:
    """Score annotation B against A. Each is a corpus's name or a path."""
    try:
        comparison = _corpora(with_graph=False).compare(first, second)
    except GraphError:
        # Only labels of different releases need the graph.
        comparison = _corpora().compare(first, second)
    note_files("Passed over", comparison.passed_over)
    note(f"Scored on the {comparison.shared_sentences:,} annotated sentences that both have.")
    for side, count in ((first, comparison.only_first), (second, comparison.only_second)):
        if count:
            note(f"Left out: {count:,} that only {side} has.")
    if comparison.migrated_to:
        note(f"Their releases differ, so both were read as PropBank {comparison.migrated_to}.")
    tables.print_comparison(comparison, disagreements, output_format)


@corpus.command()
@click.argument("file")
@click.option(
    "--weight",
    type=click.Choice(["count", "pmi", "lmi"], case_sensitive=False),
    default="count",
    help="Add pointwise or local mutual information.",
)
@click.option("--by-sense", is_flag=True, help="Rolesets and frames in place of verbs.")
@click.option("--min-count", type=click.IntRange(1), default=1, metavar="N", help="Leave out rarer cells.")
@corpus_option
@force_option
@_places
def tensor(
    file: str, weight: str, by_sense: bool, min_count: int, names: tuple[str, ...], force: bool
) -> None:
    """Write the verb × role × filler tensor to a Parquet file."""
    note(f"Wrote {_corpora().tensor(file, names, weight, by_sense, min_count, force):,} cells to {file}.")
