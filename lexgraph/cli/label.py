"""The commands of the role labeller: train and label."""

from __future__ import annotations

import json
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import click

from lexgraph.cli.options import force_option, note, note_files, open_graph, place_options, threshold_options
from lexgraph.errors import InputError
from lexgraph.graph.links import Threshold

if TYPE_CHECKING:
    from lexgraph.annotations.conllu import Proposition, Sentence
    from lexgraph.label.learning import Conventions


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
    from lexgraph.label.learning import is_model, save
    from lexgraph.label.training import training_sentences

    # `train *.conllu` would otherwise write over the first of them.
    if model.exists() and not (force := force or (model.is_file() and is_model(model))):
        cause = "exists and is not a model; the model's own file name comes first, and --force replaces it"
        raise InputError(str(model), 0, cause)
    graph = open_graph()
    passed_over: list[str] = []
    sentences = training_sentences(files, passed_over)
    note_files("Passed over", passed_over)
    count = sum(len(sentence.propositions) for sentence in sentences)
    with output(model, force=force) as file:
        note(f"Learning from {count:,} predicates in {len(sentences):,} sentences")
        save(training.train(sentences, predicates(graph.connection), not no_borrowing, seed), file)
    note(f"Wrote {model}")


@click.command()
@click.argument("model", type=click.Path(path_type=Path))
@click.argument("file", type=click.Path(allow_dash=True))
@click.option(
    "--keep-predicates", is_flag=True, help="Label the words that FILE marks as predicates, and no others."
)
@click.option(
    "--format",
    "output_format",
    type=click.Choice(["conllu", "json", "turtle", "ntriples"], case_sensitive=False),
    default="conllu",
    help="JSON and RDF add each argument's VerbNet role, frame element and metarole.",
)
@threshold_options
@place_options("graph", "endpoint")
@click.pass_context
def label(
    ctx: click.Context,
    model: Path,
    file: str,
    keep_predicates: bool,
    output_format: str,
    stated_only: bool,
    min_confidence: float | None,
) -> None:
    """Add predicates, senses and arguments to a parser's CoNLL-U. FILE may be - for standard input.

    A malformed sentence is named and left out, and the exit status is then 1.
    """
    from lexgraph.archives import InputFile
    from lexgraph.label.labelling import StandardInput, known_verbs, label_file
    from lexgraph.label.learning import load

    threshold = Threshold(stated_only, min_confidence)
    if threshold and output_format == "conllu":
        note("--stated-only and --min-confidence choose among the links of JSON and RDF; CoNLL-U has none.")
    labeller = load(model)
    source = (StandardInput if file == "-" else InputFile)(Path(file))
    faults = predicates = 0
    verbs: Counter[bool] = Counter()

    def report(error: InputError) -> None:
        nonlocal faults
        faults += 1
        note(f"lexgraph: {error}")

    def labelled() -> Iterator[tuple[Sentence, list[Proposition]]]:
        nonlocal predicates
        for sentence, propositions in label_file(labeller, source, keep_predicates, report):
            predicates += len(propositions)
            verbs.update(known_verbs(labeller, sentence))
            yield sentence, propositions

    sys.stdout.writelines(_written(labelled(), labeller.conventions, output_format, threshold))
    if keep_predicates and not predicates and not faults:
        note(f"{source.name} marks no predicates; without --keep-predicates they are found.")
    if verbs[False] > verbs[True]:
        note(
            f"Warning: the model knows only {verbs[True]:,} of the {verbs.total():,} verbs in {source.name}. "
            "If the text is in another language than the model's, or has no lemmas, these labels are wrong."
        )
    ctx.exit(1 if faults else 0)


def _written(
    labelled: Iterable[tuple[Sentence, list[Proposition]]],
    conventions: Conventions,
    output_format: str,
    threshold: Threshold,
) -> Iterator[str]:
    from lexgraph.annotations.conllu import write_sentence
    from lexgraph.annotations.marks import is_release_comment, release_comment
    from lexgraph.label.readings import Reader, TextWriter, as_dict

    if output_format == "conllu":
        header = [release_comment(conventions.release)] if conventions.release else []
        for sentence, propositions in labelled:
            comments = [*(line for line in sentence.comments if not is_release_comment(line)), *header]
            yield write_sentence(sentence._replace(comments=comments), propositions, conventions.layout)
            header = []
        return
    graph = open_graph()
    reader = Reader(graph, conventions.lexicon, threshold)
    readings = (reader.read(*pair) for pair in labelled)
    if output_format != "json":
        # N-Triples is also Turtle.
        yield from map(TextWriter(graph.connection.iris).lines, readings)
        return
    opening = "[\n"
    for reading in readings:
        yield opening + json.dumps(as_dict(reading), ensure_ascii=False)
        opening = ",\n"
    yield "[]\n" if opening == "[\n" else "\n]\n"
