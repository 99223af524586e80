import click

from lexgraph.cli.options import answering, current_id, note, open_graph, threshold_options
from lexgraph.cli.output import answer
from lexgraph.graph.links import Link, Threshold, shown_origin


@click.command()
@click.argument("id")
@click.option("--to", metavar="L", help="The language to translate into: en or fi. By default, every other.")
@threshold_options
@answering
def translate(
    id: str, to: str | None, stated_only: bool, min_confidence: float | None, output_format: str
) -> None:
    """Find a roleset's counterparts in another language, with their argument pairs.

    A --min-confidence below 0.5 adds suggestions: guesses that are too weak to be used by default.
    """
    graph = open_graph()
    found = graph.translate(current_id(graph, id), to, stated_only=stated_only, min_confidence=min_confidence)
    if not found:
        roleset, threshold = graph.roleset(id), Threshold(stated_only, min_confidence)
        missing = f"No translation of {roleset.id}{f' into {to}' if to else ''}"
        if threshold and graph.translate(id, to):
            note(f"{missing} is {threshold}.")
        elif graph.translate(id, to, min_confidence=0):
            note(f"{missing} is sure enough: --min-confidence 0 gives the suggestions.")
        else:
            why = roleset.why_unlinked("propbank") if roleset.language != "en" else ""
            note(f"{missing} is known{why and f' ({why})'}.")
    if found or output_format != "table":
        header = ["id", "description", "pairs", "origin", "confidence", "evidence"]
        rows = [
            [t.id, t.roleset.description, t.pairs.summary, t.link.origin, t.confidence, t.link.evidence]
            for t in found
        ]
        for row, translation in zip(rows, found, strict=True):
            if output_format == "table":
                row[header.index("origin")] = _standing(translation.link)
            else:
                row.append(translation.link.status)
        header += [] if output_format == "table" else ["status"]
        answer(output_format, header, rows, [translation.as_dict() for translation in found])


def _standing(link: Link) -> str:
    return shown_origin(link.origin) + (", SUGGESTED" if link.status == "suggested" else "")
