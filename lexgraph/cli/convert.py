"""The command that relabels annotation, or writes it in another format."""

import sys
from typing import Any

import click

from lexgraph.cli.check import report_rewriting
from lexgraph.cli.options import open_graph, place_options, threshold_options, words_option

_OF_THE_LIST = ("table", "json", "csv")


@click.command()
@click.argument("path", metavar="FILE")
@click.option(
    "--to", default="", metavar="LABELS", help="framenet, verbnet, metaroles, or a roleset such as sell.01."
)
@click.option(
    "--format",
    "formats",
    metavar="NAME",
    multiple=True,
    help="Write conllu, conllup, conll2005, conll2009, conll2012 or bio-json. "
    "With table, json or csv, how to print the list of cases.",
)
@click.option("--drop", metavar="LAYER,…", multiple=True, help="Leave these out of the new format.")
@words_option
@threshold_options
@click.option(
    "--doubtful", is_flag=True, help="Also convert doubtful uses, and guess a sense that is not given."
)
@click.option(
    "--release", default="", metavar="N", help="The PropBank release of the labels, if not the usual."
)
@click.option("--language", default="", metavar="L", help="The text's language, if the file does not tell.")
@click.option("-o", "--output", metavar="PATH", help="The new file, or the new folder for a folder or zip.")
@click.option(
    "--force",
    "replace",
    is_flag=True,
    help="Replace the output file if it exists. The input is never replaced.",
)
@place_options("graph", "workspace")
def convert(
    path: str,
    formats: tuple[str, ...],
    output: str | None,
    stated_only: bool,
    min_confidence: float | None,
    **options: Any,
) -> None:
    """Relabel an annotation file, or write it in another format.

    What cannot be mapped is left as it was, marked and listed. Without --output, the converted file goes to
    standard output and the list to standard error.
    """
    from lexgraph.conversion.converting import convert_file
    from lexgraph.graph.links import Threshold

    names = {name.strip().lower() for name in formats}
    listed, written = sorted(names.intersection(_OF_THE_LIST)), sorted(names.difference(_OF_THE_LIST))
    if len(listed) > 1 or len(written) > 1:
        raise click.BadParameter("give at most one for the file and one for the list.", param_hint="--format")
    if listed == ["json"] and not (written or options["to"] or options["words"]):
        raise click.BadParameter(
            "json is for the list of cases; a labeller's JSON is bio-json.", param_hint="--format"
        )
    graph, threshold = open_graph() if options["to"] else None, Threshold(stated_only, min_confidence)
    result = convert_file(
        graph, path, output or sys.stdout.buffer, format="".join(written), threshold=threshold, **options
    )
    report_rewriting(result.cases, result.copied, result.summary, "".join(listed) or "table", bool(output))
