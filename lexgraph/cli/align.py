import click

from lexgraph.cli.options import answering, current_id, open_graph
from lexgraph.cli.output import answer, say, table
from lexgraph.graph.metaframes import Alignment, Pair
from lexgraph.graph.rolesets import Roleset


@click.command()
@click.argument("left")
@click.argument("right")
@answering
def align(left: str, right: str, output_format: str) -> None:
    """Say which arguments of two rolesets name the same participant."""
    graph = open_graph()
    alignment = graph.align(current_id(graph, left), current_id(graph, right))
    if output_format == "table":
        _print(alignment)
    else:
        answer(output_format, Pair._fields, alignment, alignment.as_dict())


def _print(alignment: Alignment) -> None:
    left, right = alignment.left, alignment.right
    if not alignment.pairs and not alignment.metaframe:
        say(f"{left.id} and {right.id} have nothing in common: they share no metaframe.")
        return
    say(
        f"{left.id} and {right.id}" + (f", in {alignment.metaframe.id}" if alignment.metaframe else "") + "\n"
    )
    header = ("pair", "participant", "confidence", left.id, right.id)
    rows = [
        (f"{p.left}={p.right}", p.metarole, p.confidence, _gloss(left, p.left), _gloss(right, p.right))
        for p in alignment
    ]
    say(table(header, rows))
    if alignment.pairs:
        say("\nEvidence\n" + table((), [(f"{p.left}={p.right}", p.evidence) for p in alignment], "  "))
    if unpaired := alignment.unpaired:
        say("\nNo partner\n" + table((), [(f"{r.id} {label}", why) for r, label, why in unpaired], "  "))


def _gloss(roleset: Roleset, label: str) -> str:
    role = roleset.role(label)
    return role.description if role else ""
