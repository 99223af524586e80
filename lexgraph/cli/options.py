"""Options that many commands share. Those that name a place work before or after the command's name."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

import click

import lexgraph
from lexgraph.listing import Listing, some

F = TypeVar("F", bound=Callable[..., Any])

_PLACES = {
    "graph": ("FOLDER", "The built graph's folder. [env: LEXGRAPH_GRAPH]"),
    "endpoint": ("URL", "Ask a SPARQL endpoint that the graph was published to."),
    "sources": ("FOLDER", "The folder of source archives. [env: LEXGRAPH_SOURCES]"),
    "workspace": ("FOLDER", "The folder of your reviews, drafts and corpora. [env: LEXGRAPH_WORKSPACE]"),
}

format_option = click.option(
    "--format",
    "output_format",
    type=click.Choice(["table", "json", "csv"], case_sensitive=False),
    default="table",
    is_eager=True,  # the default of --limit depends on it
    help="How to print the answer.",
)

words_option = click.option(
    "--words", metavar="FILE", multiple=True, help="The CoNLL-U that has a stand-off or masked file's words."
)

corpus_option = click.option(
    "--corpus", "names", metavar="NAME", multiple=True, help="Ask only this corpus. May be repeated."
)

only_option = click.option(
    "--only", metavar="NAME,…", help="These sources alone, and nothing that reveals another."
)

force_option = click.option("--force", is_flag=True, help="Replace a file that this command did not write.")


def limit_option(default: int | None, text: str = "How many to list") -> Callable[[F], F]:
    """`--limit N` or `--limit all`, which is None. A CSV has every row unless the user gives a limit."""

    def convert(ctx: click.Context, option: click.Parameter, value: str | None) -> int | None:
        if value is None:
            return None if ctx.params["output_format"] == "csv" else default
        if value.lower() == "all":
            return None
        if not value.isdecimal() or len(value) > 15 or not int(value):
            raise click.BadParameter("give a number from 1, or `all`.")
        return int(value)

    usual = f"{default}; in CSV, all" if default else "all"
    return click.option(
        "--limit", metavar="N", callback=convert, help=f"{text}, or `all`. [default: {usual}]"
    )


def place_options(*names: str) -> Callable[[F], F]:
    """The places that a command's help lists. It reads them with `place`, or through `open_graph`."""

    def decorate(command: F) -> F:
        for name in reversed(names):
            command = _place_option(name, hidden=False)(command)
        return command

    return decorate


def accept_every_place(command: click.Command) -> None:
    """So that one set of places can be given to any command, also to one that needs only some of them."""
    for name in _PLACES:
        if all(f"--{name}" not in parameter.opts for parameter in command.params):
            _place_option(name, hidden=True)(command)
    for subcommand in command.commands.values() if isinstance(command, click.Group) else ():
        accept_every_place(subcommand)


def _place_option(name: str, hidden: bool) -> Callable[[F], F]:
    def remember(ctx: click.Context, option: click.Parameter, value: str | None) -> None:
        if value is not None:
            ctx.meta[f"lexgraph.{name}"] = value

    metavar, text = _PLACES[name]
    return click.option(
        f"--{name}", metavar=metavar, help=text, hidden=hidden, expose_value=False, callback=remember
    )


def answering(command: F) -> F:
    """The options of a command that answers from the graph."""
    return format_option(place_options("graph", "endpoint")(command))


def threshold_options(command: F) -> F:
    """`stated_only` and `min_confidence`."""
    stated = click.option(
        "--stated-only", is_flag=True, help="Keep only what the sources state or your reviews accept."
    )
    least = click.option(
        "--min-confidence",
        type=click.FloatRange(0, 1),
        metavar="N",
        help="Keep only what has at least this confidence.",
    )
    return stated(least(command))


def sharing_options(command: F) -> F:
    """The options of a command that lets the graph leave the machine."""
    corpus = click.option(
        "--corpus", "corpora", metavar="NAME", multiple=True, help="Include this corpus's words."
    )
    notes = click.option("--notes", is_flag=True, help="Include the notes of your reviews and drafts.")
    return only_option(corpus(notes(command)))


def place(name: str) -> str | None:
    """What the user gave on the command line. `lexgraph.places` supplies the rest."""
    given: str | None = click.get_current_context().meta.get(f"lexgraph.{name}")
    return given


def open_graph() -> lexgraph.Graph:
    endpoint = place("endpoint")
    if endpoint and not endpoint.startswith(("http://", "https://")):
        raise click.BadParameter("give a URL that starts with http:// or https://.", param_hint="--endpoint")
    return lexgraph.open(endpoint or place("graph"), workspace=place("workspace"))


def note(message: str) -> None:
    """Tell the user something that is not part of the answer."""
    if message:
        click.echo(message, err=True)


def note_if_cut(listing: Listing[Any], what: str) -> None:
    if listing.is_cut:
        note(f"These are {listing.extent} {what}: --limit gives more.")


def note_files(what: str, names: Sequence[str], shown: int = 10) -> None:
    if names:
        note(f"{what}: {some(names, shown)}.")


def current_id(graph: lexgraph.Graph, id: str) -> str:
    """Pass an id on, saying so if it has been renamed."""
    try:
        note(graph.identify(id).note)
    except lexgraph.LexgraphError:
        return id  # the command's own look-up has the better message
    return id
