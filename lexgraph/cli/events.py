"""The command that lists every event of one kind."""

from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice
from typing import TYPE_CHECKING, Any

import click

from lexgraph.cli.options import (
    corpus_option,
    current_id,
    format_option,
    limit_option,
    note,
    note_files,
    note_if_cut,
    open_graph,
    place_options,
    threshold_options,
    words_option,
)
from lexgraph.cli.output import answer, print_json_list, say, table
from lexgraph.errors import LexgraphError
from lexgraph.ids import shown_id
from lexgraph.text import shortened

if TYPE_CHECKING:
    from lexgraph.corpus.events import Event, Events

# A table's columns are aligned in this many rows at a time, so that it is printed as it is read.
_ROWS_AT_ONCE = 1000
_PARTICIPANT_WIDTH = 32
_DOUBTFUL_NAMED = 6


@click.command()
@click.argument("id")
@click.argument("files", nargs=-1, metavar="[FILE]...")
@corpus_option
@click.option("--examples", is_flag=True, help="Read the lexicon's own examples.")
@click.option(
    "--relation",
    metavar="NAME,…",
    multiple=True,
    help="same, converse, causes, caused-by, opposite, sibling or all. [default: same, converse]",
)
@click.option("--roleset", metavar="ID,…", multiple=True, help="Only the events that these rolesets express.")
@click.option("--doubtful", is_flag=True, help="Also the rolesets whose uses are often another event.")
@click.option("--summary", is_flag=True, help="Count the instances of each roleset instead.")
@click.option("--release", default="", metavar="N", help="The files' lexicon release, if not the usual.")
@click.option("--language", default="", metavar="L", help="The files' language, if they do not tell.")
@words_option
@threshold_options
@limit_option(None)
@format_option
@place_options("graph", "workspace")
def events(
    id: str, names: tuple[str, ...], summary: bool, limit: int | None, output_format: str, **options: Any
) -> None:
    """List every event of a roleset, frame, class or metaframe, with a column for each participant.

    It reads the workspace's corpora, or else the files, folders or zips that you give.
    """
    graph = open_graph()
    if not (options["files"] or options["examples"] or len(graph.corpora)):
        advice = "give a FILE, add one with `lexgraph corpus add NAME PATH`, or try --examples"
        raise LexgraphError(f"no corpus in {graph.corpora.workspace}: {advice}")
    options |= {name: ",".join(options[name]) for name in ("relation", "roleset")}
    found = graph.corpora.events(current_id(graph, id), names, **options)
    note_files("Passed over", found.passed_over)
    if summary:
        answer(output_format, *found.summary().cells())
    elif limit:
        _print(found, first := found.first(limit), output_format)
        note_if_cut(first, "events")
    else:
        _print(found, found, output_format)
    _note_left_out(found, names_relations=not options["relation"])


def _note_left_out(found: "Events", names_relations: bool) -> None:
    doubtful, others = Counter[str](), Counter[str]()
    for related, count in found.counts(left_out=True):
        if related.key in found.doubtful:
            doubtful[shown_id(related.key)] = count
        elif names_relations:
            others[related.relation or "unnamed"] += count
    if doubtful:
        listed = ", ".join(f"{id} {count:,}" for id, count in doubtful.most_common(_DOUBTFUL_NAMED))
        more = ", …" * (len(doubtful) > _DOUBTFUL_NAMED)
        note(f"Left out, as doubtful: {listed}{more}. --doubtful lists them too.")
    if others:
        listed = ", ".join(f"{relation} {count:,}" for relation, count in others.items())
        note(f"Left out, as other events: {listed}. --relation all lists them too.")


def _print(found: "Events", rows: Iterable["Event"], output_format: str) -> None:
    if output_format == "csv":
        answer("csv", found.columns, map(found.row, rows))
    elif output_format == "json":
        print_json_list(dict(zip(found.columns, found.row(event), strict=True)) for event in rows)
    else:
        _print_table(found.participants, iter(rows))


def _print_table(participants: list[str], stream: Iterator["Event"]) -> None:
    from lexgraph.graph.links import shown_origin

    gap = ""
    while batch := list(islice(stream, _ROWS_AT_ONCE)):
        names = [name for name in participants if any(name in event.participants for event in batch)]
        header = (
            "predicate",
            "roleset",
            "relation",
            "origin",
            "confidence",
            "negated",
            *names,
            "place",
            "sentence",
        )
        rows = (
            (
                event.predicate,
                event.roleset + "?" * event.guessed,
                event.statement + ", doubtful" * bool(event.doubt),
                shown_origin(event.origin),
                event.confidence,
                {True: "negated", False: "", None: "?"}[event.negated],
                *(shortened(event.participants.get(name, ""), _PARTICIPANT_WIDTH) for name in names),
                event.place,
                event.sentence,
            )
            for event in batch
        )
        say(gap + table(header, rows))
        gap = "\n"
    if not gap:
        say("No events.")
