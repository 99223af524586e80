"""The command that builds the graph."""

import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import cache
from typing import Any

import click

import lexgraph
from lexgraph import places
from lexgraph.cli.options import force_option, note, place, place_options
from lexgraph.ontology.terms import DEFAULT_BASE
from lexgraph.pipeline.progress import Step


def _own_copies(ctx: click.Context, option: click.Parameter, values: tuple[str, ...]) -> dict[str, str]:
    pairs = [value.partition("=") for value in values]
    if not all(name and path for name, _, path in pairs):
        raise click.BadParameter("write NAME=PATH, as in propbank=../propbank-frames.")
    return {name.strip(): path for name, _, path in pairs}


@contextmanager
def _bar() -> Iterator[Any]:
    """Its clock goes on through a long step."""
    from tqdm import tqdm

    def tick() -> None:
        while not closing.wait(1):
            bar.refresh()

    closing, clock = threading.Event(), threading.Thread(target=tick, daemon=True)
    with tqdm(total=1, bar_format="{percentage:3.0f}%|{bar:24}| {elapsed} {desc}", leave=False) as bar:
        clock.start()
        try:
            yield bar
        finally:
            closing.set()
            clock.join()


@contextmanager
def _shown_progress() -> Iterator[Callable[[str], None]]:
    """A bar on a terminal, and a line for each step elsewhere."""
    with ExitStack() as shown:
        # Downloads come before the first step, with bars of their own, and warnings after the last.
        bar = cache(lambda: shown.enter_context(_bar()))

        def show(step: str) -> None:
            if not isinstance(step, Step):
                note(step)
            elif not sys.stderr.isatty():
                note(f"{step} ({step.done:.0%})")
            elif step.done < 1:
                bar().n = step.done
                bar().set_description_str(step)
            else:
                shown.close()

        yield show


@click.command()
@click.option("--only", metavar="NAME,…", help="Build from these sources alone.")
@click.option(
    "--source", metavar="NAME=PATH", multiple=True, callback=_own_copies, help="Your own folder or zip."
)
@click.option(
    "--base",
    metavar="IRI",
    help=f"Where instances' IRIs start. [default: as in the last build, or {DEFAULT_BASE}]",
)
@click.option("--skip-bad-files", is_flag=True, help="List an ill-formed file as a finding, and carry on.")
@force_option
@place_options("graph", "sources", "workspace")
def build(
    only: str | None, source: dict[str, str], base: str | None, skip_bad_files: bool, force: bool
) -> None:
    """Build the graph from the lexicons, downloading those that are missing."""
    start, folder = time.monotonic(), places.graph_folder(place("graph"))
    with _shown_progress() as progress:
        graph = lexgraph.build(
            folder,
            sources=place("sources"),
            workspace=place("workspace"),
            only=only,
            source=source,
            base=base,
            skip_bad_files=skip_bad_files,
            force=force,
            progress=progress,
        )
    counts = graph.finding_counts()
    if skipped := sum(count for (_, code), count in counts.items() if code == "file-skipped"):
        note(f"Skipped {skipped} bad files or rows: `lexgraph findings --code file-skipped` lists them.")
    if unread := sum(count for (_, code), count in counts.items() if code == "file-unread"):
        note(f"Passed over {unread} files or folders: `lexgraph findings --code file-unread` lists them.")
    for name in ("reviews", "drafts"):
        if stale := sum(count for (of, _), count in counts.items() if of == name):
            note(f"{stale} of your {name} need attention: `lexgraph findings --source {name}` says why.")
    seconds = time.monotonic() - start
    note(f"Built {folder} in {seconds:.0f} s. `lexgraph findings` lists {counts.total():,} defects.")
