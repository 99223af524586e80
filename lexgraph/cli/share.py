"""The commands that hand the graph to other programs: export, publish and serve."""

from ipaddress import ip_address

import click

from lexgraph.cli.options import F, force_option, note, open_graph, place, place_options, sharing_options
from lexgraph.cli.output import say
from lexgraph.sparql.running import Limits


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

    from lexgraph.export import chosen_parts, distinct_chunks, report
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


_LIMIT_OPTIONS = {
    "seconds": ("--time-limit", "SECONDS", "How long a query may run."),
    "memory_mb": ("--memory-limit", "MB", "How much memory a query may take."),
    "rows": ("--row-limit", "N", "How many rows or triples a result may have."),
    "result_mb": ("--size-limit", "MB", "How big a result may be."),
    "query_kb": ("--length-limit", "KB", "How long a query's text may be."),
}


def _limit_options(command: F) -> F:
    positive = click.FloatRange(0, min_open=True)
    for name, (flag, unit, text) in reversed(_LIMIT_OPTIONS.items()):
        default = getattr(Limits(), name)
        option = click.option(flag, name, metavar=unit, type=positive, default=default, help=text)
        command = option(command)
    return command


@click.command(context_settings={"show_default": True})
@click.option("--port", type=click.IntRange(0, 65535), default=8000, help="0 takes any free one.")
@click.option("--host", default="127.0.0.1", help="The address to listen on.")
@click.option("--edit", is_flag=True, help="Let the pages save reviews and drafts to the workspace.")
@click.option("--allow-host", "hosts", metavar="NAME", multiple=True, help="A name that this server goes by.")
@click.option(
    "--allow-origin", "origins", metavar="URL", multiple=True, help="A site whose pages may query it, or *."
)
@_limit_options
@place_options("graph", "workspace")
def serve(
    port: int, host: str, edit: bool, hosts: tuple[str, ...], origins: tuple[str, ...], **limits: float
) -> None:
    """Serve the explorer at /, the SPARQL endpoint at /sparql, and every IRI as linked data."""
    from lexgraph.web import server
    from lexgraph.web.app import create_app
    from lexgraph.web.pages.rendering import prepare
    from lexgraph.web.site import Site

    if place("endpoint"):
        raise click.UsageError("serve answers from a built graph, and takes no --endpoint.")
    prepare()
    site = Site(place("graph"), place("workspace"), editable=edit, limits=Limits(**limits))
    app = create_app(site, [host, *hosts], [origin.rstrip("/") for origin in origins])

    with server.listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        if edit and not ip_address(address).is_loopback:
            raise click.UsageError("--edit asks nobody who they are, so it needs a loopback --host.")
        url = f"http://{f'[{host}]' if ':' in host else host}:{port}"
        note(f"Serving {url}/ with the SPARQL endpoint at {url}/sparql. Ctrl-C stops it.")
        server.serve(app, site, listener)
