import click

from lexgraph.cli.options import answering, current_id, note, open_graph
from lexgraph.cli.output import answer


@click.command()
@click.argument("id")
@click.option("--to", metavar="L", help="The language to translate into: en or fi. By default, every other.")
@answering
def translate(id: str, to: str | None, output_format: str) -> None:
    """Find a roleset's counterparts in another language, with their argument pairs."""
    graph = open_graph()
    found = graph.translate(current_id(graph, id), to)
    if not found:
        roleset = graph.roleset(id)
        why = roleset.why_unlinked("propbank") if roleset.language != "en" else ""
        note(f"No translation of {roleset.id}{f' into {to}' if to else ''} is known{why and f' ({why})'}.")
    if found or output_format != "table":
        header = ("id", "description", "pairs", "origin", "confidence", "evidence")
        rows = [
            (t.id, t.roleset.description, t.pairs.summary, t.link.origin, t.confidence, t.link.evidence)
            for t in found
        ]
        answer(output_format, header, rows, [translation.as_dict() for translation in found])
