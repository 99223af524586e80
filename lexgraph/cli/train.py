import gc
from pathlib import Path

import click

from lexgraph.cli.options import force_option, note, note_files, open_graph, place_options
from lexgraph.errors import InputError


@click.command()
@click.argument("model", type=click.Path(path_type=Path, dir_okay=False))
@click.argument("files", metavar="FILE…", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--seed", type=click.IntRange(0, 2**32 - 1), default=0, help="The same seed gives the same model."
)
@click.option("--no-borrowing", is_flag=True, help="Take only aliases and role numbers from the graph.")
@force_option
@place_options("graph")
def train(model: Path, files: tuple[Path, ...], seed: int, no_borrowing: bool, force: bool) -> None:
    """Learn a role labeller from CoNLL-U with a PropBank layer, and write it to MODEL."""
    from lexgraph.files import output
    from lexgraph.graph.extracts import predicates
    from lexgraph.label import training
    from lexgraph.label.files import training_sentences
    from lexgraph.label.model import is_model, save

    # `train *.conllu` would otherwise write over the first of them.
    if model.exists() and not (force := force or (model.is_file() and is_model(model))):
        cause = "exists and is not a model; the model's own file name comes first, and --force replaces it"
        raise InputError(str(model), 0, cause)
    gc.set_threshold(200_000)  # a model is very many small lists, none of them garbage
    graph = open_graph()
    passed_over: list[str] = []
    sentences = training_sentences(files, passed_over)
    note_files("Passed over", passed_over)
    count = sum(len(sentence.propositions) for sentence in sentences)
    with output(model, force=force) as file:
        note(f"Learning from {count:,} predicates in {len(sentences):,} sentences")
        save(training.train(sentences, predicates(graph.connection), not no_borrowing, seed), file)
    note(f"Wrote {model}")
