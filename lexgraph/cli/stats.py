import click

from lexgraph.cli.options import answering, open_graph
from lexgraph.cli.output import answer, say, table


@click.command()
@answering
def stats(output_format: str) -> None:
    """Give each source's version, licence and counts."""
    sources = open_graph().sources()
    if output_format != "table":
        rows = [
            (source.id, source.version, source.licence, kind, count)
            for source in sources
            for kind, count in {"triples": source.triples, **source.counts}.items()
        ]
        header = ("source", "version", "licence", "kind", "count")
        answer(output_format, header, rows, [source.as_dict() for source in sources])
        return
    rows_of_sources = [(s.id, s.version, f"{s.triples:,}".rjust(9), s.licence) for s in sources]
    say(table(("source", "version", "triples", "licence"), rows_of_sources))
    for source in sources:
        if counts := [(kind, f"{count:,}".rjust(7)) for kind, count in source.counts.items()]:
            say(f"\n{source.id}\n{table((), counts, '  ')}")
