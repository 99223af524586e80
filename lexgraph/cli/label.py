"""The commands of the role labellers: train and label."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

import lexgraph
from lexgraph import places
from lexgraph.cli.options import (
    force_option,
    note,
    note_files,
    open_graph,
    place,
    place_options,
    threshold_options,
    words_option,
)
from lexgraph.cli.output import say, table, wrapped
from lexgraph.errors import InputError
from lexgraph.graph.links import Threshold
from lexgraph.ids import name_of

if TYPE_CHECKING:
    from lexgraph.annotations.records import Annotation
    from lexgraph.label.outputs import Options
    from lexgraph.label.readings import SentenceReading
    from lexgraph.label.spans.training import Settings

DEFAULT_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
_FORMATS = "conll2012 conll2005 conll2009 conllu conllup bio-json table json turtle ntriples"
_LINES_OF_PROGRESS = 20  # where there is no terminal for a bar


@click.command()
@click.argument("model", type=click.Path(path_type=Path, dir_okay=False))
@click.argument("files", metavar="[FILE…]", nargs=-1, type=click.Path(path_type=Path))
@click.option(
    "--encoder",
    metavar="NAME",
    help="Fine-tune this encoder, from Hugging Face or a folder, to label plain text.",
)
@click.option(
    "--epochs", type=click.IntRange(1, 1000), metavar="N", help="How often the encoder reads the corpus."
)
@words_option
@click.option(
    "--seed", type=click.IntRange(0, 2**32 - 1), default=0, help="The same seed gives the same model."
)
@click.option("--no-borrowing", is_flag=True, help="Take only aliases and role numbers from the graph.")
@force_option
@place_options("graph", "sources")
def train(
    model: Path,
    files: tuple[Path, ...],
    encoder: str | None,
    epochs: int | None,
    words: tuple[str, ...],
    seed: int,
    no_borrowing: bool,
    force: bool,
) -> None:
    """Learn a role labeller from annotated text, and write it to MODEL.

    With --encoder it learns to label plain text. Without, it learns from CoNLL-U to label a parser's CoNLL-U.

    With no FILE it downloads the English Web Treebank and all-MiniLM-L6-v2, and learns to label English text.
    """
    from lexgraph.label.model_file import is_model

    # `train *.conllu` would otherwise write over the first of them.
    if model.exists() and not (force := force or is_model(model)):
        cause = "exists and is not a model; the model's own file name comes first, and --force replaces it"
        raise InputError(str(model), 0, cause)
    if words and not files:
        raise click.UsageError("--words fills the FILE that you name.")
    if encoder or not files:
        from lexgraph.label.api import need_neural_extra

        need_neural_extra("training with an encoder")
        from lexgraph.label.spans.training import Settings

        _train_spans(
            model, files, words, encoder or DEFAULT_ENCODER, Settings(epochs, not no_borrowing, seed), force
        )
    elif epochs or words:
        raise click.UsageError(f"{'--epochs' if epochs else '--words'} needs --encoder.")
    else:
        _train_trees(model, files, not no_borrowing, seed, force)
    note(f"Wrote {model}")


def _train_trees(model: Path, files: Iterable[Path], borrow: bool, seed: int, force: bool) -> None:
    from lexgraph.files import output
    from lexgraph.graph.extracts import predicates
    from lexgraph.label.trees import training
    from lexgraph.label.trees.learning import save

    graph = open_graph()
    passed_over: list[str] = []
    sentences = training.training_sentences(files, passed_over)
    note_files("Passed over", passed_over)
    count = sum(len(sentence.propositions) for sentence in sentences)
    with output(model, force=force) as file:
        note(f"Learning from {count:,} predicates in {len(sentences):,} sentences")
        save(training.train(sentences, predicates(graph.connection), borrow, seed), file)


def _train_spans(
    model: Path, files: tuple[Path, ...], words: tuple[str, ...], name: str, settings: Settings, force: bool
) -> None:
    from lexgraph.annotations.words import find_words
    from lexgraph.files import output, scratch
    from lexgraph.label.spans import corpus
    from lexgraph.label.spans.model import pretrained
    from lexgraph.label.spans.training import Training

    graph, checkpoint = open_graph(), model.with_name(f"{model.name}.checkpoint")
    passed_over: list[str] = []
    with scratch(model) as trial:  # so that a place which cannot be written to costs no training
        trial.touch()
    sentences: list[Annotation] = corpus.annotated_sentences(files, find_words(words), passed_over)
    if not files:
        note(_plan(folder := places.sources_folder(place("sources")), name))
    encoder = pretrained(name)
    sentences = sentences or corpus.web_treebank(folder, passed_over)
    note_files("Passed over", passed_over)
    training = Training(sentences, graph.connection, encoder, settings, checkpoint)
    count = sum(len(sentence.predicates) for sentence in sentences)
    note(
        f"Learning from {count:,} predicates in {len(sentences):,} sentences and {training.examples:,} "
        f"of the graph's examples, on the {'CPU' if training.device.type == 'cpu' else 'GPU'}."
    )
    if training.is_stale:
        note(f"{checkpoint} is from other files or settings, so the training starts anew.")
    elif training.done:
        note(f"Resuming at step {training.done:,} of {training.steps:,}, from {checkpoint}.")
    with _progress(training.done, training.steps) as show:
        training.run(show)
    with output(model, force=force) as file:
        training.save(file)
    checkpoint.unlink(missing_ok=True)


def _plan(folder: Path, encoder: str) -> str:
    from lexgraph.label.spans.corpus import LABELS, TREEBANK

    layers = {LABELS: "the labels, in an archive of 650 MB unpacked", TREEBANK: "the words"}
    lines = [
        "With no FILE, lexgraph learns from the English Web Treebank and the graph's examples. It needs:"
    ]
    for pin, what in layers.items():
        state = (
            f"already in {folder}" if (folder / pin.file).exists() else f"to be downloaded from {pin.address}"
        )
        lines.append(f"  {pin.title} ({pin.licence}): {what}, {state}")
    if not Path(encoder).expanduser().is_dir():
        lines.append(f"  {encoder}: the encoder, downloaded once from Hugging Face")
    lines.append(
        "With all-MiniLM-L6-v2 (90 MB), training takes 10 to 40 minutes on two cores, and larger encoders "
        "take longer. If it is stopped, the same command resumes it."
    )
    return "\n".join(lines)


@contextmanager
def _progress(first: int, steps: int) -> Iterator[Callable[[int], None]]:
    from tqdm import tqdm

    def show(done: int) -> None:
        bar.update()
        is_due = done * _LINES_OF_PROGRESS // steps > (done - 1) * _LINES_OF_PROGRESS // steps
        if bar.disable and is_due:
            left = (time.monotonic() - start) * (steps - done) / (done - first)
            note(f"Step {done:,} of {steps:,} ({done / steps:.0%}), {tqdm.format_interval(left)} left")

    start = time.monotonic()
    with tqdm(initial=first, total=steps, unit="step", smoothing=0.01, disable=None) as bar:
        yield show


@click.command()
@click.argument("model", type=click.Path(path_type=Path))
@click.argument("files", metavar="FILE…", nargs=-1, required=True)
@click.option(
    "--keep-predicates", is_flag=True, help="Label the words that FILE marks as predicates, and no others."
)
@click.option("--lines", is_flag=True, help="Each line of plain text is one sentence.")
@words_option
@click.option(
    "--format",
    "output_format",
    type=click.Choice(_FORMATS.split(), case_sensitive=False),
    help="The table, JSON and RDF add each argument's VerbNet role, frame element and metarole. "
    "[default: the file's own; conll2012 for plain text; a table for a sentence]",
)
@click.option(
    "--output",
    "-o",
    metavar="FOLDER",
    type=click.Path(path_type=Path, file_okay=False),
    help="Write a file here for each.",
)
@click.option(
    "--scheduler", metavar="ADDRESS", help="Run on this Dask cluster, which must see the same files."
)
@force_option
@threshold_options
@place_options("graph", "endpoint")
@click.pass_context
def label(
    ctx: click.Context,
    model: Path,
    files: tuple[str, ...],
    keep_predicates: bool,
    lines: bool,
    words: tuple[str, ...],
    output_format: str | None,
    output: Path | None,
    scheduler: str | None,
    force: bool,
    stated_only: bool,
    min_confidence: float | None,
) -> None:
    """Add predicates, rolesets and arguments to plain text or a file of annotation.

    FILE may be - for standard input, or a sentence in quotes. Several files, a folder or a zip need --output.
    A sentence that cannot be labelled is named and left out, and the exit status is then 1.
    """
    from lexgraph.annotations.words import find_words
    from lexgraph.archives import is_container
    from lexgraph.label.outputs import WITH_MEANINGS, Options

    is_sentence = len(files) == 1 and _is_sentence(files[0])
    format, threshold = (
        output_format or ("table" if is_sentence else ""),
        Threshold(stated_only, min_confidence),
    )
    if threshold and format not in ("table", *WITH_MEANINGS):
        note("--stated-only and --min-confidence change only a table, JSON and RDF, which have links.")
    options = Options(format, keep_predicates, lines, find_words(words), threshold)
    if output:
        if format == "table" or is_sentence or "-" in files:
            raise click.UsageError("--output takes files, and any --format but the table.")
        faults = _label_into(output, model, [Path(file) for file in files], options, scheduler, force)
    elif scheduler or len(files) > 1 or (not is_sentence and is_container(Path(files[0]))):
        raise click.UsageError(
            "several files, a folder, a zip and --scheduler need --output. Put a sentence in quotes."
        )
    else:
        faults = _label_one(model, files[0], is_sentence, options)
    ctx.exit(1 if faults else 0)


def _is_sentence(argument: str) -> bool:
    """A mistyped file name is none: it has no space, or ends in a suffix."""
    last = argument.split()[-1:]
    looks_like_file = len(argument.split()) < 2 or Path(last[0]).suffix[1:2].isalpha()
    return not looks_like_file and not os.path.lexists(argument)


def _label_one(model: Path, name: str, is_sentence: bool, options: Options) -> int:
    from lexgraph.archives import InputFile
    from lexgraph.label.api import load
    from lexgraph.label.inputs import StandardInput, TypedText
    from lexgraph.label.outputs import Labelled

    faults, loaded = 0, load(model)

    def report(error: InputError) -> None:
        nonlocal faults
        faults += 1
        note(f"lexgraph: {error}")

    file = TypedText.of(name) if is_sentence else (StandardInput if name == "-" else InputFile)(Path(name))
    labelled = Labelled(loaded, file, options, report)
    if options.format == "table":
        for reading in labelled.readings(open_graph()):
            _print_table(reading)
    else:
        sys.stdout.writelines(labelled.text(open_graph))
    for warning in labelled.warnings:
        note(warning)
    return faults


def _print_table(sentence: SentenceReading) -> None:
    def first(links: tuple[tuple[str, str], ...]) -> str:
        return next(
            (name_of(key) + ("" if origin == "stated" else f" ({origin})") for key, origin in links), ""
        )

    rows = []
    for proposition in sentence.propositions:
        rows.append([proposition.roleset, "", proposition.wording, "", "", ""])
        rows += (
            [
                "",
                label,
                text,
                first(role.thematic_roles),
                first(role.frame_elements),
                ", ".join(map(name_of, role.metaroles)),
            ]
            for label, _, _, text, _, _, role in proposition.arguments
        )
    say(" ".join(sentence.text.split()))
    say(
        table(["roleset", "label", "words", "VerbNet", "FrameNet", "participant"], wrapped(rows))
        if rows
        else "No predicates."
    )
    say()


def _label_into(
    folder: Path, model: Path, paths: list[Path], options: Options, scheduler: str | None, force: bool
) -> int:
    from lexgraph.label.folders import label_into

    graph = place("endpoint") or places.graph_folder(place("graph")).absolute()
    opener = partial(lexgraph.open, graph, workspace=(given := place("workspace")) and Path(given).absolute())
    passed_over: list[str] = []
    faults = new = old = 0
    for outcome in label_into(folder, model, paths, options, opener, scheduler, force, passed_over):
        for message in [*(f"lexgraph: {fault}" for fault in outcome.faults), *outcome.warnings]:
            note(message)
        if outcome.is_written and outcome.is_new:
            note(f"Wrote {outcome.target}")
        faults, new, old = (
            faults + len(outcome.faults),
            new + (outcome.is_written and outcome.is_new),
            old + (not outcome.is_new),
        )
    note_files("Passed over", passed_over)
    note(f"Files labelled: {new:,}." + (f" Already labelled: {old:,}." if old else ""))
    return faults
