"""The commands that let the graph leave the machine: export and publish."""

import click

from lexgraph.cli.options import force_option, note, open_graph, place_options, sharing_options
from lexgraph.cli.output import say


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


@click.command()
@click.argument("url")
@sharing_options
@click.option("--update-url", metavar="URL", help="Where the store takes updates, if not at URL.")
@click.option(
    "--graph-store-url", metavar="URL", help="Its Graph Store Protocol address, which loads faster."
)
@click.option("--plain-http", is_flag=True, help="Send a password or token over http:// to another machine.")
@place_options("graph")
def publish(
    url: str,
    only: str | None,
    corpora: tuple[str, ...],
    notes: bool,
    update_url: str | None,
    graph_store_url: str | None,
    plain_http: bool,
) -> None:
    """Load the graph into the SPARQL 1.1 store at URL, in place of the one published before.

    Credentials come from LEXGRAPH_PUBLISH_USER and LEXGRAPH_PUBLISH_PASSWORD, or LEXGRAPH_PUBLISH_TOKEN.
    """
    from tqdm import tqdm

    from lexgraph.export.selection import chosen_parts, distinct_chunks, report
    from lexgraph.sparql import publishing
    from lexgraph.sparql.publishing import WritableStore

    graph = open_graph()
    parts = chosen_parts(graph.triples, only, corpora, notes)
    report(graph.triples, parts)
    store = WritableStore(url, update_url, graph_store_url, plain_http)
    total = sum(part.triples for part in parts)
    with tqdm(total=total, unit=" triples", unit_scale=True, disable=None, leave=False) as bar:
        chunks = distinct_chunks(graph.triples, parts)
        name, triples = publishing.publish(store, graph.connection.iris, chunks, bar.update)
    say(f"Published {triples:,} triples as the named graph {name}")
