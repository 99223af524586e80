import click

from lexgraph.cli.options import answering, open_graph
from lexgraph.cli.output import answer
from lexgraph.graph.findings import Finding


@click.command()
@click.option("--code", metavar="CODE", help="Only this kind of defect.")
@click.option("--source", metavar="NAME", help="Only this source's.")
@click.option("--id", metavar="ID", help="Only those of this roleset, class or frame, and of its parts.")
@click.option("--summary", is_flag=True, help="Count them by source and code.")
@answering
def findings(code: str | None, source: str | None, id: str | None, summary: bool, output_format: str) -> None:
    """List the defects found in the sources, with file, line and id."""
    graph = open_graph()
    if not summary:
        answer(output_format, Finding._fields, graph.findings(code, source, id))
        return
    counts = graph.finding_counts()
    if code or source or id:
        counts = type(counts)((found.source, found.code) for found in graph.findings(code, source, id))
    answer(
        output_format, ("source", "code", "count"), sorted((*kind, count) for kind, count in counts.items())
    )
