"""The command that runs SPARQL."""

import re
import sys
from collections.abc import Container
from pathlib import Path

import click

from lexgraph.cli.options import current_id, open_graph, place_options
from lexgraph.cli.output import answer, say
from lexgraph.errors import InputError, QueryError
from lexgraph.sparql.results import RDF_FORMATS, RESULT_FORMATS, Result


@click.command()
@click.argument("what", metavar="[NAME|FILE|-|SPARQL]", required=False)
@click.option("-p", "--param", "pairs", metavar="KEY=VALUE", multiple=True, help="Bind a parameter.")
@click.option(
    "--data",
    metavar="FILE",
    multiple=True,
    type=click.Path(path_type=Path),
    help="Ask this RDF file, such as labelled text, instead of the graph.",
)
@click.option("--show", is_flag=True, help="Print the query's SPARQL instead of running it.")
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", *RESULT_FORMATS | RDF_FORMATS], case_sensitive=False),
    default="table",
    help="json, xml and tsv are SPARQL's result formats; for triples, json is JSON-LD and xml RDF/XML.",
)
@place_options("graph", "endpoint")
def query(
    what: str | None, pairs: tuple[str, ...], data: tuple[Path, ...], show: bool, output_format: str
) -> None:
    """Run a query from the catalogue, or your own SPARQL. With no argument, list the catalogue."""

    from lexgraph.sparql.catalogue import catalogue, find
    from lexgraph.sparql.running import Texts, run
    from lexgraph.sparql.syntax import QuerySyntaxError

    if what is None:
        queries = catalogue().values()
        rows = [(q.name, " ".join(map("=".join, q.examples.items())), q.question) for q in queries]
        document = [q._asdict() | {"parameters": [p._asdict() for p in q.parameters]} for q in queries]
        answer(output_format, ("name", "parameters", "question"), rows, document)
        return
    file, text = _read(what, catalogue())
    if show:
        say(find(text).text.rstrip())
        return
    graph, values = open_graph(), find(text).typed(_values(pairs))
    for parameter in find(text).parameters:
        if parameter.type == "roleset" and parameter.name in values:
            current_id(graph, str(values[parameter.name]))
    connection = Texts(data, graph.connection.iris) if data else graph.connection
    try:
        result = run(connection, text, values)
    except QuerySyntaxError as error:
        if not file:
            raise
        raise InputError(file, error.line, f"column {error.column}: {error.cause}") from error
    _print(result, output_format)


def _read(what: str, names: Container[str]) -> tuple[str, str]:
    """The file's name, if it is one, and the query's name or text."""
    from os.path import exists, isdir  # unlike Path's, these take a text of any length

    if what != "-" and (what in names or not exists(what) or isdir(what)):  # noqa: PTH110, PTH112
        if re.fullmatch(r"[^{}<#\n]*\.(rq|sparql)", what) and what.removesuffix(".rq") not in names:
            raise InputError(what, 0, "no such file")
        return "", what
    name = "standard input" if what == "-" else what
    try:
        with click.open_file(what, encoding="utf-8-sig") as file:
            return name, file.read()
    except UnicodeError as error:
        raise InputError(name, 0, "not UTF-8 text: save it as UTF-8") from error


def _values(pairs: tuple[str, ...]) -> dict[str, str]:
    values: dict[str, str] = {}
    for pair in pairs:
        name, equals, value = pair.partition("=")
        name = name.strip().lstrip("?$").replace("-", "_")
        if not equals or name in values:
            raise click.BadParameter(
                f"give each parameter once, as KEY=VALUE, not {pair!r}.", param_hint="-p"
            )
        values[name] = value
    return values


def _print(result: Result, output_format: str) -> None:
    formats = RDF_FORMATS if result.kind == "triples" else RESULT_FORMATS
    if output_format == "csv":
        answer("csv", result.columns, result)
    elif output_format in formats:
        sys.stdout.buffer.write(result.serialize(formats[output_format]).rstrip(b"\n") + b"\n")
    elif output_format != "table":
        offers = dict.fromkeys(["table", "csv", *formats])
        raise QueryError(f"this result cannot be {output_format}: use {', '.join(offers)}")
    elif result.kind == "boolean":
        say(str(bool(result)).lower())
    else:
        # A table would round a number to two places.
        columns, rows = result.cells_with_languages()
        answer("table", columns, ([str(v) if isinstance(v, float) else v for v in row] for row in rows))
