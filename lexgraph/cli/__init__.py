"""The command line. A command's module is imported only when the command is run."""

import gc
import io
import os
import sys
from importlib import import_module
from typing import NoReturn

import click

from lexgraph.cli.options import accept_every_place, place_options
from lexgraph.errors import LexgraphError

COMMANDS = (
    *("demo", "build", "show", "search", "align", "metaframe", "translate", "query", "serve", "export"),
    *("mapping", "validate"),
    *("publish", "stats", "findings", "check", "migrate", "convert", "review", "draft", "expand", "corpus"),
    *("fit", "events", "lexicon", "train", "label", "alternations", "compare", "valence", "table"),
    "annotate",
)
# The module of each command that has none of its own.
_MODULES = {
    **dict.fromkeys(("show", "search", "stats", "findings"), "lookup"),
    **dict.fromkeys(("metaframe", "translate", "demo"), "align"),
    **dict.fromkeys(("export", "mapping", "validate", "publish"), "share"),
    "table": "valence",
    "migrate": "check",
    "compare": "alternations",
    "expand": "draft",
    "fit": "corpus",
    "train": "label",
}


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module = import_module(f"{__name__}.{_MODULES.get(cmd_name, cmd_name)}")
        command: click.Command = getattr(module, cmd_name)
        accept_every_place(command)
        return command


@click.group(
    cls=_Commands, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110}
)
@click.version_option(package_name="lexgraph")
@place_options("graph", "endpoint", "sources", "workspace")
def lexgraph() -> None:
    """A knowledge graph of predicates and their arguments. Start with `lexgraph demo`."""
    if click.get_current_context().invoked_subcommand != "serve":
        gc.set_threshold(500_000)  # a command makes very many small records, and ends before they are garbage


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    try:
        status = lexgraph(prog_name="lexgraph", standalone_mode=False)
        sys.stdout.flush()
    except click.exceptions.NoArgsIsHelpError as error:
        click.echo(error.format_message())
        status = 0
    except click.UsageError as error:
        command = error.ctx.command_path if error.ctx else "lexgraph"
        _fail(f"{error.format_message()} See `{command} --help`.", 2)
    except click.Abort:
        _fail("interrupted", 130)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        status = 1
    except (LexgraphError, click.ClickException, OSError) as error:
        _fail(str(error), 1)
    sys.exit(status)


def _fail(message: str, status: int) -> NoReturn:
    click.echo(f"lexgraph: {' '.join(message.split())}", err=True)
    sys.exit(status)
