"""The commands for a study of verbs: valence and table."""

import click

import lexgraph
from lexgraph.cli import output
from lexgraph.cli.options import (
    answering,
    corpus_option,
    current_id,
    limit_option,
    note,
    note_if_cut,
    open_graph,
    threshold_options,
)
from lexgraph.cli.output import answer, print_json, say
from lexgraph.graph.lexicon import Roleset, VerbClass
from lexgraph.graph.links import shown_origin
from lexgraph.graph.search import UnidentifiedError
from lexgraph.graph.valence import Valence, units_called
from lexgraph.ids import prefix_of
from lexgraph.listing import cut


@click.command()
@click.argument("words", metavar="ID", nargs=-1, required=True)
@corpus_option
@limit_option(20, "How many patterns to list")
@threshold_options
@answering
def valence(
    words: tuple[str, ...],
    names: tuple[str, ...],
    limit: int | None,
    stated_only: bool,
    min_confidence: float | None,
    output_format: str,
) -> None:
    """Set a verb's patterns in VerbNet, FrameNet, WordNet and your corpora side by side.

    ID is a roleset, or a verb for each of its senses. For a lexical unit such as buy.v, or a frame, the
    patterns are FrameNet's own.
    """
    graph, id = open_graph(), " ".join(words)
    if not (rolesets := _rolesets(graph, id)):
        patterns = graph.valence_patterns(id)
        answer(output_format, patterns.columns, shown := cut(patterns, limit))
        note_if_cut(shown, "patterns")
        return
    found = [
        graph.valence(key, corpora=names, stated_only=stated_only, min_confidence=min_confidence)
        for key in rolesets
    ]
    cuts = [cut(each.rows, limit) for each in found]
    for each, rows in zip(found, cuts, strict=True):
        each.rows = rows
    if output_format == "json":
        print_json([each.as_dict() for each in found])
    elif output_format == "csv":
        answer("csv", found[0].cells()[0], (row for each in found for row in each.cells()[1]))
    for each, rows in zip(found, cuts, strict=True):
        if output_format == "table":
            _print_valence(each)
        elif output_format == "csv":
            note("\n".join(f"{text}." for text in each.notes))
        note_if_cut(rows, f"patterns of {each.roleset.id}")


def _rolesets(graph: lexgraph.Graph, id: str) -> list[str]:
    """None for a lexical unit or a frame."""
    if "." in id and units_called(graph.connection, id):
        return []
    try:
        # Many frames are named like a verb, such as Run_risk and Like.
        thing = graph.identify(current_id(graph, id)).thing if id != id.lower() else graph.roleset(id)
    except UnidentifiedError as error:
        senses = [hit.thing.key for hit in error.choices if isinstance(hit.thing, Roleset)]
        senses = [key for key in senses if prefix_of(key) != "nb"]
        if error.is_word and senses and error.choices[0].match != "wordnet":
            return senses
        thing = graph.identify(id).thing
    if isinstance(thing, VerbClass):
        raise lexgraph.LexgraphError(f"{thing.id} is a class: give one of its verbs, or use `lexgraph table`")
    return [thing.key] if isinstance(thing, Roleset) else []


def _print_valence(found: Valence) -> None:
    roleset = found.roleset
    roles = ", ".join(f"{role.name} {role.description}" for role in roleset.roles)
    say(f"{roleset.id}: {roleset.description}\n{roles}\n")
    if found.rows:
        say(output.table(*found.side_by_side().cells()) + "\n")
    for sentence in found.sentences:
        say(f"  {sentence}\n    {sentence.entry}")
    notes = found.notes + found.cautions
    doubtful = {(e.entry, e.origin) for row in found.rows for e in row.evidence if e.source != "wordnet"}
    for origin in ("curated", "inferred"):
        if entries := sorted(entry for entry, own in doubtful if own == origin):
            notes.append(
                f"Some links to {', '.join(entries)} are {shown_origin(origin)}: --format csv says which"
            )
    say("\n" * bool(found.sentences) + "".join(f"{text}.\n" for text in notes))


@click.command()
@click.argument("words", metavar="ID", nargs=-1, required=True)
@threshold_options
@answering
def table(
    words: tuple[str, ...], stated_only: bool, min_confidence: float | None, output_format: str
) -> None:
    """Print a row for each verb of a class, frame, metaframe or alternation, in every language.

    It has each sense's argument numbers, alternations, frequency, translations and cases. CSV and JSON also
    have the origin and confidence of each.
    """
    graph = open_graph()
    id = current_id(graph, " ".join(words))
    found = graph.table(id, stated_only=stated_only, min_confidence=min_confidence)
    if output_format != "table":
        answer(output_format, *found.cells())
    else:
        places = [found.columns.index(name) for name in (*found.printed, "origin") if name != "meaning"]
        places = [place for place in places if not place or any(row[place] is not None for row in found)]
        say(
            output.table(
                [found.columns[place] for place in places], ([row[p] for p in places] for row in found)
            )
        )
        note("--format csv adds meanings, and each value's origin and confidence. Curated is model-labelled.")
    if not found.has_corpora:
        note("Frequencies need a corpus: see `lexgraph corpus add`.")
