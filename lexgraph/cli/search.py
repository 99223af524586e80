import click

from lexgraph.cli.options import answering, limit_option, note, note_if_cut, open_graph
from lexgraph.cli.output import answer

_DESCRIPTION_LENGTH = 70


@click.command()
@click.argument("text", nargs=-1, required=True)
@click.option("--lang", metavar="L", help="The language of the word, such as en, fi or es.")
@limit_option(50)
@answering
def search(text: tuple[str, ...], lang: str | None, limit: int | None, output_format: str) -> None:
    """Find rolesets, classes and frames by word, idiom or id, old or misspelt."""
    hits = open_graph().search(" ".join(text), lang, limit)
    if not hits:
        note(f"Nothing matches {' '.join(text)!r}.")
    if hits or output_format != "table":
        cut = _DESCRIPTION_LENGTH if output_format == "table" else None
        rows = [
            (hit.id, hit.source, hit.note or f"{hit.match}: {hit.word}", _shortened(hit.description, cut))
            for hit in hits
        ]
        answer(output_format, ("id", "source", "match", "description"), rows, [hit.as_dict() for hit in hits])
    note_if_cut(hits, "hits")


def _shortened(text: str, length: int | None) -> str:
    return text if length is None or len(text) <= length else text[: length - 1].rstrip() + "…"
