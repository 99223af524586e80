from pathlib import Path

import click

import lexgraph
from lexgraph import places
from lexgraph.cli.metaframe import grid
from lexgraph.cli.options import force_option
from lexgraph.cli.output import say
from lexgraph.errors import GraphError, OutputExistsError

_VERBS = ("buy.01", "sell.01", "ostaa.1", "myydä.1")


@click.command()
@click.option(
    "--into", type=click.Path(path_type=Path), metavar="FOLDER", help="Where to keep the sample graph."
)
@force_option
def demo(into: Path | None, force: bool) -> None:
    """Build a small sample lexicon, with no network, and align buy and sell in two languages."""
    from lexgraph.pipeline.build import build_sample

    folder = into or places.sample_graph_folder()
    if into and not force and _holds_real_graph(into):
        raise OutputExistsError(f"A graph in {into}", "demo")
    build_sample(folder, force)
    graph = lexgraph.open(folder)
    metaframe = graph.metaframes(_VERBS[0])[0]
    rows = [row for id in _VERBS for row in metaframe.rows if row.roleset.id == id]
    say("Which argument names which participant, in a sample lexicon (* marks the subject):\n")
    say(grid(metaframe, rows))
    say(f'\nAsk the sample more:\n  lexgraph --graph "{folder}" align ostaa.1 sell.01')
    say(f'  lexgraph --graph "{folder}" serve')
    say("\nBuild the real graph, which downloads PropBank, VerbNet, FrameNet and the rest:\n  lexgraph build")


def _holds_real_graph(folder: Path) -> bool:
    try:
        return any(source.version not in ("", "sample") for source in lexgraph.open(folder).sources())
    except GraphError:
        return False
