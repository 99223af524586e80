from collections.abc import Sequence

import click

from lexgraph.cli.options import answering, current_id, note, open_graph
from lexgraph.cli.output import answer, print_json, say, table
from lexgraph.graph.metaframes import Binding, Membership, Metaframe


@click.command()
@click.argument("id")
@click.option(
    "--all", "every", is_flag=True, help="Print every metaframe of the roleset, not only the nearest."
)
@answering
def metaframe(id: str, every: bool, output_format: str) -> None:
    """Print a table of rolesets against the participants that they share."""
    graph = open_graph()
    found = graph.metaframes(current_id(graph, id))
    shown = found if every else found[:1]
    if not found:
        note(f"{id.strip()} is in no metaframe: no evidence relates its roles to another roleset's.")
    if output_format == "json":
        print_json([each.as_dict() for each in shown])
    elif output_format == "csv":
        rows = [
            (each.id, member.roleset.id, binding.metarole == member.subject, *binding)
            for each in shown
            for member in each.members
            for binding in member.bindings
        ]
        answer("csv", ("metaframe", "roleset", "is_subject", *Binding._fields), rows)
    else:
        for each in shown:
            say(f"{each.id}: {each.member_count} rolesets; * marks the subject\n")
            say(grid(each, each.members) + "\n")
        if others := found[len(shown) :]:
            say(f"Also in {', '.join(each.id for each in others)}")


def grid(metaframe: Metaframe, members: Sequence[Membership]) -> str:
    filled = {binding.metarole for member in members for binding in member.bindings}
    metaroles = [name for name in metaframe.metaroles if name in filled]
    rows = [[member.roleset.id, *(_cell(member, name) for name in metaroles)] for member in members]
    return table(("roleset", *metaroles), rows)


def _cell(member: Membership, metarole: str) -> str:
    roles = "/".join(binding.role for binding in member.bindings if binding.metarole == metarole)
    return f"{roles}*" if roles and metarole == member.subject else roles
