"""A file's labels as text: in a format of annotation, or with their meanings as a table, JSON or RDF."""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from lexgraph.annotations.conllu import Proposition, Sentence, write_sentence
from lexgraph.annotations.formats import FORMATS, format_of
from lexgraph.annotations.marks import is_release_comment, release_comment
from lexgraph.annotations.records import FORM, LAYERS, Annotation, OnError
from lexgraph.annotations.words import Words
from lexgraph.annotations.writing import WRITTEN, check_cells, survey, write_annotations
from lexgraph.archives import InputFile
from lexgraph.errors import InputError, LexgraphError
from lexgraph.graph import GraphReader
from lexgraph.graph.links import Threshold
from lexgraph.label.inputs import read_words, rereadable
from lexgraph.label.phrases import with_heads
from lexgraph.label.readings import Reader, SentenceReading, TextWriter, as_dict
from lexgraph.label.trees.labelling import as_annotation, known_verbs, label_file
from lexgraph.label.trees.learning import Model

if TYPE_CHECKING:
    from lexgraph.label.spans.labelling import SpanLabeller

WITH_MEANINGS = {"json": ".json", "turtle": ".ttl", "ntriples": ".nt"}  # with their suffixes
_FOR_PLAIN_TEXT = "conll2012"
# In English, about half of all words are forms of some alias; in other languages, under a tenth.
_FEWEST_KNOWN, _ENOUGH_WORDS = 0.15, 20


class Options(NamedTuple):
    format: str = ""  # empty for the file's own
    keep_predicates: bool = False
    lines: bool = False
    words: Words | None = None
    threshold: Threshold = Threshold()


def output_format(model: "SpanLabeller | Model", file: InputFile, options: Options) -> str:
    if isinstance(model, Model):
        if options.format not in ("", "conllu", "table", *WITH_MEANINGS):
            cause = "a model that was trained without --encoder writes CoNLL-U, JSON, RDF or a table"
            raise LexgraphError(f"{cause}; `lexgraph convert --format` writes the other formats")
        return options.format or "conllu"
    own = format_of(file)
    return options.format or (own if own in WRITTEN else _FOR_PLAIN_TEXT)


class Labelled:
    """One file's labels, made as they are asked for. Once they all have been, `warnings` is complete."""

    def __init__(
        self, model: "SpanLabeller | Model", file: InputFile, options: Options, on_error: OnError
    ) -> None:
        self._model, self._file, self._options, self._on_error = model, file, options, on_error
        self._predicates = 0
        self._known: Counter[bool] = Counter()

    def text(self, open_graph: Callable[[], GraphReader]) -> Iterator[str]:
        format = self._options.format
        if format in WITH_MEANINGS:
            graph = open_graph()
            readings = self.readings(graph)
            # N-Triples is also Turtle.
            yield from (
                _json(readings)
                if format == "json"
                else map(TextWriter(graph.connection.iris).lines, readings)
            )
        elif isinstance(self._model, Model):
            output_format(self._model, self._file, self._options)
            yield from self._conllu(self._model)
        else:
            with rereadable(self._file) as file:
                format = output_format(self._model, file, self._options)
                yield from _written(file, self._by_spans(self._model, file), format, self._on_error)

    def readings(self, graph: GraphReader | None) -> Iterator[SentenceReading]:
        read = Reader(graph, self._options.threshold).read
        if isinstance(self._model, Model):
            lexicon = self._model.conventions.lexicon
            yield from (read(as_annotation(*pair, lexicon)) for pair in self._by_trees(self._model))
        else:
            with rereadable(self._file) as file:
                yield from map(read, self._by_spans(self._model, file))

    @property
    def warnings(self) -> Iterator[str]:
        name, known, total = self._file.name, self._known[True], self._known.total()
        if self._options.keep_predicates and not self._predicates:
            yield f"{name} marks no predicates; without --keep-predicates they are found."
        if isinstance(self._model, Model):
            if 2 * known < total:
                yield (
                    f"Warning: the model knows only {known:,} of the {total:,} verbs in {name}. "
                    "If the text is in another language than the model's, or has no lemmas, "
                    "these labels are wrong."
                )
        elif total >= _ENOUGH_WORDS and known < _FEWEST_KNOWN * total:
            yield (
                f"Warning: only {known:,} of the {total:,} words in {name} are in the model's lexicon. "
                "If the text is in another language than the model's, these labels are wrong."
            )

    def _by_trees(self, model: Model) -> Iterator[tuple[Sentence, list[Proposition]]]:
        for sentence, propositions in label_file(
            model, self._file, self._options.keep_predicates, self._on_error
        ):
            self._predicates += len(propositions)
            self._known.update(known_verbs(model, sentence))
            yield sentence, propositions

    def _conllu(self, model: Model) -> Iterator[str]:
        header = [release_comment(model.conventions.release)] if model.conventions.release else []
        for sentence, propositions in self._by_trees(model):
            comments = [*(line for line in sentence.comments if not is_release_comment(line)), *header]
            yield write_sentence(sentence._replace(comments=comments), propositions, model.conventions.layout)
            header = []

    def _by_spans(self, model: "SpanLabeller", file: InputFile) -> Iterator[Annotation]:
        _, keep_predicates, lines, words, _ = self._options
        sentences = read_words(file, model.tokenising._replace(by_line=lines), words, self._on_error)
        for annotation in model.label(file.name, sentences, keep_predicates, self._on_error):
            self._predicates += len(annotation.predicates)
            self._known.update(model.knows(word[FORM]) for word in annotation.words if word[FORM].isalpha())
            yield annotation


def _json(readings: Iterable[SentenceReading]) -> Iterator[str]:
    opening = "[\n"
    for reading in readings:
        yield opening + json.dumps(as_dict(reading), ensure_ascii=False)
        opening = ",\n"
    yield "[]\n" if opening == "[\n" else "\n]\n"


def _written(
    file: InputFile, annotations: Iterator[Annotation], format: str, on_error: OnError
) -> Iterator[str]:
    """With as much of the input as the format holds. The first sentence decides the columns."""
    if not (first := next(annotations, None)):
        return
    title, holds, needs = FORMATS[format].title, FORMATS[format].holds, FORMATS[format].needs
    if "heads" in needs and not first.tree:
        cause = f"has no dependency trees, which {title} needs; give --format conll2012 or conllup"
        raise InputError(file.name, 0, cause)
    layers = {*(LAYERS.keys() - {"parse"}), *first.columns}
    layers = (
        {name for name in layers if not name.startswith("json:")} if holds is None else layers & set(holds)
    )
    if format == "conll2012":  # whose columns are always there
        layers = set(holds or ())

    def writable() -> Iterator[Annotation]:
        for annotation in chain([first], annotations):
            try:
                check_cells(file.name, format, survey([annotation]), layers)
            except InputError as error:
                on_error(error)
            else:
                yield with_heads(annotation) if "heads" in layers else annotation

    yield from write_annotations(writable(), format, layers)
