from collections.abc import Sequence

import click

from lexgraph.cli.options import answering, current_id, note, open_graph, threshold_options
from lexgraph.cli.output import answer, print_json, say, table
from lexgraph.graph.links import Concept, shown_origin
from lexgraph.graph.metaframes import RELATIONS, Metaframe
from lexgraph.graph.rolesets import Roleset
from lexgraph.graph.tables import Row, Table

_CSV_HEADER = (
    *("metaframe", "roleset", "is_subject", "role", "metarole", "confidence", "evidence", "exception"),
    *("origin", "relation", "relative_to", "is_member"),
)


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
        rows = [
            (
                *(each.id, row.roleset.id, binding.metarole == row.subject, *binding),
                *(row.relation, each.roleset.id, row.membership is not None),
            )
            for each in shown
            for row in each.rows
            for binding in row.bindings
        ]
        answer("csv", _CSV_HEADER, rows)
    else:
        for each in shown:
            _print(each)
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


def _print(found: Table) -> None:
    if not found.rows:
        say(f"{found.id}: no roleset has the relation {found.relation} to {found.roleset.id}\n")
        return
    legend = "* marks the subject"
    if not all(row.membership for row in found.rows):
        legend += ", and + a roleset that is no member but maps directly"
    say(f"{found.id}: {len(found.rows)} roleset{'s' * (len(found.rows) > 1)}; {legend}\n")
    header, cells = _grid(found, found.rows)
    rows = [
        [*own, "" if row.roleset == found.roleset else row.confidence, shown_origin(row.origin)]
        for own, row in zip(cells, found.rows, strict=True)
    ]
    lines = iter(table((*header, "confidence", "origin"), rows).split("\n"))
    say(f"{next(lines)}\n{next(lines)}")
    for relation, group in found.groups.items():
        say(f"{relation or 'other'}: {found.heading(relation)}")
        say("\n".join(next(lines) for _ in group) + "\n")


def grid(metaframe: Metaframe, rows: Sequence[Row]) -> str:
    return table(*_grid(metaframe, rows))


def _grid(metaframe: Metaframe, rows: Sequence[Row]) -> tuple[list[str], list[list[str]]]:
    filled = {binding.metarole for row in rows for binding in row.bindings}
    metaroles = [name for name in metaframe.metaroles if name in filled]
    cells = [
        [row.roleset.id + ("" if row.membership else " +"), *(_cell(row, name) for name in metaroles)]
        for row in rows
    ]
    return ["roleset", *metaroles], cells


def _cell(row: Row, metarole: str) -> str:
    roles = "/".join(binding.role for binding in row.bindings if binding.metarole == metarole)
    return f"{roles}*" if roles and metarole == row.subject else roles
