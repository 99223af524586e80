import click

from lexgraph.cli.options import force_option, note, open_graph, place_options, sharing_options


@click.command()
@click.argument("file")
@sharing_options
@force_option
@place_options("graph")
def export(file: str, only: str | None, corpora: tuple[str, ...], notes: bool, force: bool) -> None:
    """Write the graph to a file whose extension picks the format.

    RDF: .nq (a graph for each source), .nt, .ttl, .jsonld, .rdf. Links as SSSOM: .sssom.tsv.
    Metaframes: .csv, .graphml. Add .gz to compress any of them.
    """
    open_graph().export(file, only=only, corpora=corpora, notes=notes, force=force)
    note(f"Wrote {file}")
