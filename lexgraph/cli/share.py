"""The commands that hand the graph to other programs: export, mapping, validate and publish."""

import click

from lexgraph.cli.options import (
    force_option,
    format_option,
    note,
    only_option,
    open_graph,
    place_options,
    sharing_options,
    threshold_options,
)
from lexgraph.cli.output import answer, say
from lexgraph.errors import LexgraphError


@click.command()
@click.argument("file")
@click.argument("more", metavar="[--about ID...]", nargs=-1)
@click.option(
    "--about",
    metavar="ID...",
    multiple=True,
    help="Only these classes, frames, metaframes, rolesets or words, with what they need.",
)
@sharing_options
@force_option
@place_options("graph")
def export(
    file: str,
    more: tuple[str, ...],
    about: tuple[str, ...],
    only: str | None,
    corpora: tuple[str, ...],
    notes: bool,
    force: bool,
) -> None:
    """Write the graph to a file whose extension picks the format.

    RDF: .nq (a graph for each source), .nt, .ttl, .jsonld, .rdf. Links as SSSOM: .sssom.tsv.
    Metaframes: .csv, .graphml. Add .gz to compress any of them.
    """
    if more and not about:
        raise click.UsageError(f"Give one file. For a subset, put --about before {more[0]}.")
    ids = [id for given in (*about, *more) for id in given.split(",") if id.strip()] if about else None
    open_graph().export(file, only=only, corpora=corpora, about=ids, notes=notes, force=force)
    note(f"Wrote {file}")


@click.command()
@click.argument("path", required=False)
@threshold_options
@only_option
@force_option
@format_option
@place_options("graph")
def mapping(
    path: str | None,
    stated_only: bool,
    min_confidence: float | None,
    only: str | None,
    force: bool,
    output_format: str,
) -> None:
    """Write PropBank's mapping to FrameNet and VerbNet, roles included.

    A folder gets the table, SemLink's JSON files and the sources' credits. A PATH that ends in .csv or .tsv
    gets the table alone, and with no PATH the table is printed.
    """
    found = open_graph().mapping(stated_only=stated_only, min_confidence=min_confidence, only=only)
    if path is None:
        answer(output_format, *found.cells())
        found.report()
    else:
        written = found.write(path, force=force)
        note(f"Wrote {', '.join(map(str, written))}: {found.extent}.")


@click.command()
@click.argument("file", required=False)
@format_option
@place_options("graph")
def validate(file: str | None, output_format: str) -> None:
    """Check the graph, or an RDF export, against the SHACL shapes and the ontology.

    The exit status is 1 if there is a fault.
    """
    from lexgraph.validation import validate_file

    found = open_graph().validate() if file is None else validate_file(file)
    if found.faults or output_format != "table":
        answer(output_format, *found.cells(), found.as_dict())
    tell = say if output_format == "table" else note
    for heading, lines in ("Checked", found.checked), ("Not checked", found.unchecked):
        for line in lines:
            tell(f"{heading}: {line}")
    if found.faults:
        raise LexgraphError(f"{file or 'the graph'} is not valid")
    tell("No faults found.")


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
