import click

from lexgraph.cli.options import answering, current_id, note, open_graph, threshold_options
from lexgraph.cli.output import answer, say, table
from lexgraph.graph.alignments import Alignment, Pair
from lexgraph.graph.links import shown_origin
from lexgraph.graph.rolesets import Roleset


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
        _print(alignment)
        return
    if output_format == "csv" and not alignment:
        note(_nothing(alignment))
    rows = [(*pair, alignment.relation) for pair in alignment]
    answer(output_format, (*Pair._fields, "relation"), rows, alignment.as_dict())


def _nothing(alignment: Alignment) -> str:
    verdict = "have no pairs" if alignment.threshold else "have nothing in common"
    return f"{alignment.left.id} and {alignment.right.id} {verdict}: {alignment.reason}."


def _print(alignment: Alignment) -> None:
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
