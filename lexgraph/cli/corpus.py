"""The commands that use annotated text: corpus and fit."""

import os
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from lexgraph import places
from lexgraph.cli.options import (
    corpus_option,
    force_option,
    format_option,
    limit_option,
    note,
    note_files,
    note_if_cut,
    open_graph,
    place,
    place_options,
    words_option,
)
from lexgraph.cli.output import answer, print_json, say, table
from lexgraph.errors import GraphError
from lexgraph.ids import id_of, prefix_of
from lexgraph.listing import Listing, cut
from lexgraph.usage import Attestation, Count, Profile, plain

if TYPE_CHECKING:
    from lexgraph.corpus.api import Corpora
    from lexgraph.corpus.comparing import Comparison
    from lexgraph.corpus.stats import Statistics

_places = place_options("graph", "workspace")

_BAR_WIDTH = 24
_CONTEXT_WIDTH = 45
_DISAGREEMENTS_SHOWN = 20
_DISAGREEMENT_COLUMNS = ("file", "line", "predicate", "kind", "place", "first", "second")
_PERCENTAGES = ("precision", "recall", "f1", "senses_f1")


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
@words_option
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
        note(_printable(f"{record.file}:{record.line}: {record.cause}"))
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
    answer(output_format, *_corpora(with_graph=False).cells())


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
    found = corpora.profile(id, names, limit, pronouns=not no_pronouns)
    print_profile(found, output_format)
    if not found.instances:
        _note_if_frame(corpora.lines(id, names).key)


def _note_if_frame(key: str) -> None:
    if prefix_of(key) == "fn":
        note(
            f"A frame counts only FrameNet's annotation. `lexgraph events {id_of(key)}` finds PropBank's too."
        )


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
        note(_printable(f"Taking {role.strip()} as {lines.role}."))
    found = lines.first(limit or 1)
    if role and not found and (roles := corpora.profile(id, names).roles):
        note(_printable(f"Its instances have these roles: {', '.join(usage.role for usage in roles)}."))
    # Without a limit, the lines are printed as they are read.
    print_concordance(found if limit or not found else lines, output_format)
    if not found:
        _note_if_frame(lines.key)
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
    print_statistics(found, output_format)


@corpus.command()
@click.argument("first", metavar="A")
@click.argument("second", metavar="B")
@click.option(
    "--by",
    type=click.Choice(["role", "verb", "decision"], case_sensitive=False),
    help="Score each role or verb, or give the kappas of identification and classification.",
)
@click.option("--disagreements", is_flag=True, help="List all the disagreements, and nothing else.")
@words_option
@format_option
@_places
def compare(
    first: str, second: str, by: str | None, disagreements: bool, words: tuple[str, ...], output_format: str
) -> None:
    """Score annotation B against A. Each is a corpus's name or a path."""
    if by and disagreements:
        raise click.UsageError("Give --by or --disagreements, not both.")
    try:
        comparison = _corpora(with_graph=False).compare(first, second, words)
    except GraphError:
        # Only labels of different releases need the graph.
        comparison = _corpora().compare(first, second, words)
    note_files("Passed over", comparison.passed_over)
    note(f"Annotated sentences that both have, and that are scored: {comparison.shared_sentences:,}.")
    for side, count in ((first, comparison.only_first), (second, comparison.only_second)):
        if count:
            note(f"Left out: {count:,} that only {side} has.")
    if comparison.migrated_to:
        note(f"Their releases differ, so both were read as PropBank {comparison.migrated_to}.")
    if comparison.heads_in_spans:
        note("One has heads and the other spans, so a head is right anywhere in its span.")
    if disagreements:
        answer(output_format, _DISAGREEMENT_COLUMNS, comparison.disagreements)
    else:
        print_comparison(comparison, by, output_format)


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


@click.command()
@click.argument("verb")
@click.argument("role")
@click.argument("noun")
@corpus_option
@format_option
@place_options("graph", "workspace")
def fit(verb: str, role: str, noun: str, names: tuple[str, ...], output_format: str) -> None:
    """Score how well a noun suits a verb's role. ROLE is a label (ARG1, ARGM-LOC) or a name (instrument)."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # NumPy's idle threads would spin, and fit uses none
    corpora = open_graph().corpora
    score, evidence = corpora.fit(verb, role, noun, names)
    if not corpora:
        note("No corpus yet, so this rests on the lexicon alone; see `lexgraph corpus add`.")
    if output_format == "table":
        say("\n  ".join(["no score" if score is None else f"{score:.2f}", *evidence]))
    else:
        fields = {"verb": verb, "role": role, "noun": noun, "score": score}
        answer(output_format, list(fields), [list(fields.values())], fields | {"evidence": evidence})


def _printable(text: str) -> str:
    return "".join(letter if letter.isprintable() else "\N{REPLACEMENT CHARACTER}" for letter in text)


def print_profile(profile: Profile, output_format: str) -> None:
    if output_format == "table":
        _print_profile(profile)
    else:
        answer(output_format, *profile.cells(), plain(profile))
    if any(profile.cut_lists()):
        note("Some lists are cut: --limit gives more.")


def _print_profile(profile: Profile) -> None:
    say(
        f"{profile.id}: {profile.instances:,} instances"
        + (f" ({_listed(profile.corpora)})" if profile.corpora else "")
    )
    if profile.guessed:
        say(f"{profile.guessed:,} have no sense in their corpus, and count for their verb's first.")
    for title, counts in (("Senses", profile.senses), ("Patterns", profile.patterns)):
        if most := max((count for _, count in counts), default=0):
            bars = [(value, f"{count:,}", "█" * round(_BAR_WIDTH * count / most)) for value, count in counts]
            say(f"\n{title}{_extent(counts)}\n{table((), bars, '  ')}")
    attested = f"Alternations{_extent(profile.alternations)}"
    for title, found in ((attested, profile.alternations), ("Listed in VerbNet", profile.listed)):
        if rows := [
            (kind, *(f"{s.value} ({s.count:,})" for s in (one, other))) for kind, one, other in found
        ]:
            say(f"\n{title}\n{table((), rows, '  ')}")
    if any("PRED" in pattern.split() for pattern, _ in profile.patterns):
        say(
            "\nPRED may be a verb or a noun, and counts for no alternation. With --trees, `corpus add` tells."
        )
    for role in profile.roles:
        say(f"\n{role.role}: {role.count:,}")
        if ways := [(kind, _listed(counts) + _extent(counts)) for kind, counts in role.ways() if counts]:
            say(table((), ways, "  "))


def _extent(listing: Listing[Any]) -> str:
    return f" ({listing.extent})" if listing.is_cut else ""


def _listed(counts: Iterable[Count]) -> str:
    return ", ".join(f"{value} {count:,}" for value, count in counts)


def print_concordance(attestations: Iterable[Attestation], output_format: str) -> None:
    if output_format == "json":
        print_json(plain(list(attestations)))
        return
    if output_format == "csv":
        answer("csv", Attestation._fields, ((*found[:-1], _arguments(found)) for found in attestations))
        return
    for found in attestations:
        left = found.left if len(found.left) <= _CONTEXT_WIDTH else "…" + found.left[1 - _CONTEXT_WIDTH :]
        right = found.right if len(found.right) <= _CONTEXT_WIDTH else found.right[: _CONTEXT_WIDTH - 1] + "…"
        place = f"{found.roleset}  {found.corpus}"
        if not (left or right):
            place += f" {found.document} {found.sentence}"
        say(f"{left:>{_CONTEXT_WIDTH}} [{found.predicate}] {right:<{_CONTEXT_WIDTH}}  {place}")
        say(f"{'':{_CONTEXT_WIDTH}}   {_arguments(found)}")
    if not attestations:
        say("No instances.")


def _arguments(attestation: Attestation) -> str:
    return "; ".join(f"{role}: {words or '∅'}" for role, words in attestation.arguments)


def print_statistics(found: list["Statistics"], output_format: str) -> None:
    rows = [(stats.name, *row) for stats in found for row in _figures(stats)]
    if output_format == "table":
        rows = [
            (name, figure, _shown(ours), _shown(theirs), source)
            for name, figure, ours, theirs, source in rows
        ]
    answer(output_format, ("corpus", "figure", "ours", "published", "source"), rows, plain(found))


def _shown(value: object) -> str:
    return f"{value:.1%}" if isinstance(value, float) else "" if value is None else f"{value:,}"


def _figures(stats: "Statistics") -> Iterator[tuple[str, object, object, str]]:
    figures: dict[str, float] = {
        name.replace("_", " "): getattr(stats, name)
        for name in ("files", "predicates", "arguments", "bad_records", "rolesets", "light_verbs")
    }
    if stats.amr_subset is not None:
        figures["in the AMR subset"] = sum(count for _, count in stats.amr_subset)
    for title, counts in (
        ("in the AMR subset:", stats.amr_subset),
        ("part of speech:", stats.parts_of_speech),
        ("labelled with", stats.releases),
        ("no roleset today:", stats.unresolved),
        ("heads by rule:", stats.head_rules),
    ):
        figures |= {f"{title} {value}": count for value, count in counts or ()}
    figures |= {
        f"with at least {least} in other corpora": share for least, share in stats.attested_elsewhere.items()
    }
    for title, dependents in (
        ("", stats.dependents),
        (" without the copula", stats.dependents_without_copula),
    ):
        if dependents:
            figures[f"direct dependents{title}, basic tree"] = dependents.basic
            figures[f"direct dependents{title}, with extra edges"] = dependents.with_extra
    yield from ((figure, value, None, "") for figure, value in figures.items())
    yield from stats.published


def print_comparison(comparison: "Comparison", by: str | None, output_format: str) -> None:
    if output_format == "json" and not by:
        tables = {"scores": "measure", "by_role": "role", "by_verb": "verb"}
        scores = {
            name: {row[0]: dict(list(row.items())[1:]) for row in comparison.table(by)}
            for name, by in tables.items()
        }
        print_json(plain(comparison) | scores)
        return
    header, rows = comparison.table(by or "measure").cells()
    if output_format == "table":
        rows = [
            [value and 100 * value if name in _PERCENTAGES else value for name, value in row.items()]
            for row in comparison.table(by or "measure")
        ]
    answer(output_format, header, rows)
    if output_format == "table" and not by:
        say(f"\n{table(*comparison.kappas.cells())}")
        if first := cut(comparison.disagreements, _DISAGREEMENTS_SHOWN):
            more = f"{first.extent}; --disagreements lists them all" if first.is_cut else first.total
            say(f"\nDisagreements: {more}")
            say(table(_DISAGREEMENT_COLUMNS, [(Path(file).name, *rest) for file, *rest in first]))
