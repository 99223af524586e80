"""The command that serves the explorer and the endpoint."""

from collections.abc import Sequence
from ipaddress import ip_address
from typing import TYPE_CHECKING

import click

from lexgraph.cli.options import (
    F,
    note,
    place,
    place_options,
)
from lexgraph.sparql.running import Limits

if TYPE_CHECKING:
    from lexgraph.web.site import Site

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
@click.option("--annotator", metavar="NAME", help="With --edit, annotate your tasks under this name.")
@click.option("--model", metavar="FILE", help="Add a box that labels sentences with this model.")
@click.option("--allow-host", "hosts", metavar="NAME", multiple=True, help="A name that this server goes by.")
@click.option(
    "--allow-origin", "origins", metavar="URL", multiple=True, help="A site whose pages may query it, or *."
)
@_limit_options
@place_options("graph", "workspace")
def serve(
    port: int,
    host: str,
    edit: bool,
    annotator: str | None,
    model: str | None,
    hosts: tuple[str, ...],
    origins: tuple[str, ...],
    **limits: float,
) -> None:
    """Serve the explorer at /, the SPARQL endpoint at /sparql, and every IRI as linked data."""
    if annotator is not None and not edit:
        raise click.UsageError("--annotator saves steps in the workspace, so it needs --edit.")
    site = open_site(edit, Limits(**limits), annotator, model)
    greeting = "Serving {0}/ with the SPARQL endpoint at {0}/sparql."
    if annotator is not None:
        greeting += " Annotate at {0}/annotate."
    run_server(site, host, port, greeting, hosts, origins)


def open_site(
    editable: bool, limits: Limits | None = None, annotator: str | None = None, model: str | None = None
) -> "Site":
    from lexgraph.web.pages.rendering import prepare
    from lexgraph.web.site import Site

    if place("endpoint"):
        raise click.UsageError("serve answers from a built graph, and takes no --endpoint.")
    prepare()
    return Site(
        place("graph"), place("workspace"), editable=editable, limits=limits, annotator=annotator, model=model
    )


def run_server(
    site: "Site", host: str, port: int, greeting: str, hosts: Sequence[str] = (), origins: Sequence[str] = ()
) -> None:
    """`{0}` in the greeting is the server's address."""
    from lexgraph.web import server
    from lexgraph.web.app import create_app

    app = create_app(site, [host, *hosts], [origin.rstrip("/") for origin in origins])
    with server.listen(host, port) as listener:
        address, port = listener.getsockname()[:2]
        if site.editable and not ip_address(address).is_loopback:
            raise click.UsageError("--edit asks nobody who they are, so it needs a loopback --host.")
        url = f"http://{f'[{host}]' if ':' in host else host}:{port}"
        note(f"{greeting.format(url)} Ctrl-C stops it.")
        server.serve(app, site, listener)
