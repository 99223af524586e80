"""The commands that relate rolesets: align, metaframe, translate and demo."""

from collections.abc import Sequence
from pathlib import Path

import click

import lexgraph
from lexgraph import places
from lexgraph.cli.options import answering, current_id, force_option, note, open_graph, threshold_options
from lexgraph.cli.output import answer, print_json, say, table
from lexgraph.errors import GraphError, OutputExistsError
from lexgraph.graph.alignments import Alignment, Translation
from lexgraph.graph.lexicon import Roleset
from lexgraph.graph.links import Concept, Link, Threshold, shown_origin
from lexgraph.graph.tables import Table, TableRow, Tables
from lexgraph.graph.wordnets import WordnetVerb, wordnet_verbs
from lexgraph.languages import language_tag
from lexgraph.listing import some
from lexgraph.mappings import RELATIONS
from lexgraph.text import counted


@click.command()
@click.argument("left")
@click.argument("right")
@threshold_options
@answering
def align(left: str, right: str, stated_only: bool, min_confidence: float | None, output_format: str) -> None:
    """Say how two rolesets are related, and which of their arguments name the same participant."""
    graph = open_graph()
    ids = current_id(graph, left), current_id(graph, right)
    alignment = graph.align(*ids, stated_only=stated_only, min_confidence=min_confidence)
    if output_format == "table":
        _print_alignment(alignment)
        return
    if output_format == "csv" and not alignment:
        note(_nothing(alignment))
    answer(output_format, *alignment.cells(), alignment.as_dict())


def _nothing(alignment: Alignment) -> str:
    verdict = "have no pairs" if alignment.threshold else "have nothing in common"
    return f"{alignment.left.id} and {alignment.right.id} {verdict}: {alignment.reason}."


def _print_alignment(alignment: Alignment) -> None:
    left, right = alignment.left, alignment.right
    if not alignment.pairs:
        say(_nothing(alignment))
        return
    say(f"{left.id} and {right.id}" + (f", in {alignment.metaframe.id}" if alignment.metaframe else ""))
    say(f"Relation: {alignment.relation} ({alignment.statement})\n" if alignment.relation else "")
    header = ("pair", "participant", "confidence", "origin", left.id, right.id)
    rows = [
        (
            *(f"{p.left}={p.right}", p.metarole, p.confidence, shown_origin(p.origin)),
            *(_gloss(left, p.left), _gloss(right, p.right)),
        )
        for p in alignment
    ]
    say(table(header, rows))
    say("\nEvidence\n" + table((), [(f"{p.left}={p.right}", p.evidence) for p in alignment], "  "))
    if unpaired := alignment.unpaired:
        say("\nNo partner\n" + table((), [(f"{r.id} {label}", why) for r, label, why in unpaired], "  "))


def _gloss(roleset: Roleset, label: str) -> str:
    role = roleset.role(label)
    return role.description if role else ""


@click.command()
@click.argument("id")
@click.option(
    "--all", "every", is_flag=True, help="Print every metaframe of the roleset, not only the nearest."
)
@click.option(
    "--relation",
    type=click.Choice(RELATIONS, case_sensitive=False),
    help="Keep only the rolesets that are related to it in this way.",
)
@threshold_options
@answering
def metaframe(
    id: str,
    every: bool,
    relation: str | None,
    stated_only: bool,
    min_confidence: float | None,
    output_format: str,
) -> None:
    """Print a table of rolesets against the participants that they share, grouped by relation."""
    graph = open_graph()
    found = graph.metaframes(
        current_id(graph, id), relation=relation, stated_only=stated_only, min_confidence=min_confidence
    )
    shown = found if every else found[:1]
    if not found:
        note(_why_none(graph.identify(id).thing))
    if output_format == "json":
        print_json([each.as_dict() for each in shown])
    elif output_format == "csv":
        answer("csv", *Tables(shown).cells())
    else:
        for each in shown:
            _print_table(each)
    if others := found[len(shown) :]:
        more = f"Also in {', '.join(each.id for each in others)}: --all gives these too."
        (say if output_format == "table" else note)(more)


def _why_none(thing: Concept) -> str:
    if isinstance(thing, Roleset):
        return f"{thing.id} is in no metaframe: no evidence relates its roles to another roleset's."
    return (
        f"{thing.id} has no metaframe: no two of its rolesets are known to be related. "
        f"`lexgraph show {thing.id}` lists them, and `lexgraph metaframe ROLESET` gives the table of one."
    )


def _print_table(found: Table) -> None:
    if not found.rows:
        say(f"{found.id}: no roleset has the relation {found.relation} to {found.roleset.id}\n")
        return
    legend = "* marks the subject"
    if not all(row.membership for row in found.rows):
        legend += ", and + a roleset that is no member but maps directly"
    say(f"{found.id}: {counted(len(found.rows), 'roleset')}; {legend}\n")
    header, cells = _header_and_cells(found, found.rows)
    rows = [
        [*own, "" if row.roleset == found.roleset else row.confidence, shown_origin(row.origin)]
        for own, row in zip(cells, found.rows, strict=True)
    ]
    lines = iter(table((*header, "confidence", "origin"), rows).split("\n"))
    say(f"{next(lines)}\n{next(lines)}")
    for relation, group in found.groups.items():
        say(f"{relation or 'other'}: {found.heading(relation)}")
        say("\n".join(next(lines) for _ in group) + "\n")


def _header_and_cells(metaframe: Table, rows: Sequence[TableRow]) -> tuple[list[str], list[list[str]]]:
    metaroles = metaframe.columns(rows)
    cells = [
        [row.roleset.id + ("" if row.membership else " +"), *(_cell(row, name) for name in metaroles)]
        for row in rows
    ]
    return ["roleset", *metaroles], cells


def _cell(row: TableRow, metarole: str) -> str:
    roles = "/".join(binding.role for binding in row.bindings if binding.metarole == metarole)
    return f"{roles}*" if roles and metarole == row.subject else roles


@click.command()
@click.argument("id")
@click.option("--to", metavar="L", help="A language, such as fi, es or pt-BR.")
@threshold_options
@answering
def translate(
    id: str, to: str | None, stated_only: bool, min_confidence: float | None, output_format: str
) -> None:
    """Find a roleset's counterparts in another language, with their argument pairs.

    Without --to, English is translated into every other language, and another language into English.
    A language that has no lexicon answers with its wordnet's verbs, which are words without roles.
    A --min-confidence below 0.5 adds suggestions: guesses that are too weak to be used by default.
    """
    graph = open_graph()
    found = graph.translate(current_id(graph, id), to, stated_only=stated_only, min_confidence=min_confidence)
    words = [each for each in found if isinstance(each, WordnetVerb)]
    if not found:
        note(_why_untranslated(graph, id, to, Threshold(stated_only, min_confidence)))
    if output_format != "table":
        answer(output_format, *found.cells(), [translation.as_dict() for translation in found])
    elif words:
        say(f"Words without roles, from the wordnet for {words[0].language}:\n")
        say(table(("word", "confidence", "evidence"), [(w.id, w.confidence, w.evidence) for w in words]))
    elif found:
        rows = [
            (t.id, t.roleset.description, t.pairs.summary, _standing(t.link), t.confidence, t.evidence)
            for t in found
            if isinstance(t, Translation)
        ]
        say(table(("id", "description", "pairs", "origin", "confidence", "evidence"), rows))


def _why_untranslated(graph: lexgraph.Graph, id: str, to: str | None, threshold: Threshold) -> str:
    roleset = graph.roleset(id)
    missing = f"No translation of {roleset.id}{f' into {to}' if to else ''}"
    if threshold and graph.translate(id, to):
        return f"{missing} is {threshold}."
    if graph.translate(id, to, min_confidence=0):
        return f"{missing} is confident enough: --min-confidence 0 gives the suggestions."
    why = roleset.why_unlinked("propbank") if roleset.language != "en" else ""
    words = [word.id for word in wordnet_verbs(roleset, language_tag(to), threshold)] if to else []
    hint = f" The wordnet has these words, without roles: {some(words, 8)}." if words else ""
    return f"{missing} is known{why and f' ({why})'}.{hint}"


def _standing(link: Link) -> str:
    return shown_origin(link.origin) + (", SUGGESTED" if link.status == "suggested" else "")


_VERBS = ("buy.01", "sell.01", "ostaa.1", "myydä.1")


@click.command()
@click.option(
    "--into", type=click.Path(path_type=Path), metavar="FOLDER", help="Where to keep the sample graph."
)
@force_option
def demo(into: Path | None, force: bool) -> None:
    """Build a small sample lexicon, with no network, and align buy and sell in two languages."""
    from lexgraph.pipeline.build import build_sample

    folder = into or places.sample_graph_folder()
    if into and not force and _holds_real_graph(into):
        raise OutputExistsError(f"A graph in {into}", "demo")
    build_sample(folder, force)
    graph = lexgraph.open(folder)
    metaframe = graph.metaframes(_VERBS[0])[0]
    rows = [row for id in _VERBS for row in metaframe.rows if row.roleset.id == id]
    say("Which argument names which participant, in a sample lexicon (* marks the subject):\n")
    say(table(*_header_and_cells(metaframe, rows)))
    say(f'\nAsk the sample more:\n  lexgraph --graph "{folder}" align ostaa.1 sell.01')
    say(f'  lexgraph --graph "{folder}" serve')
    say("\nBuild the real graph, which downloads PropBank, VerbNet, FrameNet and the rest:\n  lexgraph build")


def _holds_real_graph(folder: Path) -> bool:
    try:
        return any(source.version not in ("", "sample") for source in lexgraph.open(folder).sources())
    except GraphError:
        return False
