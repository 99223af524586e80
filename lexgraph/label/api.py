"""A trained model of either kind, as Python, the explorer and annotation tasks use it."""

import threading
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from lexgraph.annotations.dependencies import why_not_universal
from lexgraph.annotations.records import Annotation
from lexgraph.errors import InputError, LexgraphError, import_extra
from lexgraph.graph import GraphReader
from lexgraph.label.model_file import has_network
from lexgraph.label.readings import Reader, SentenceReading
from lexgraph.label.trees import learning
from lexgraph.label.trees.labelling import NEEDS_TREES, as_annotation, label_sentences

if TYPE_CHECKING:
    from lexgraph.label.spans.labelling import SpanLabeller


def need_neural_extra(purpose: str) -> None:
    for module in ("torch", "transformers"):
        import_extra(module, "neural", purpose)


def load(path: Path) -> "SpanLabeller | learning.Model":
    if not has_network(path):
        return learning.load(path)
    need_neural_extra("a model with an encoder")
    from lexgraph.label.spans.labelling import SpanLabeller

    return SpanLabeller(path)


class Labeller:
    def __init__(self, path: Path, graph: GraphReader | None = None) -> None:
        self._model, self._reader, self.path = load(path), Reader(graph), path
        self._lock = threading.Lock()

    @property
    def reads_text(self) -> bool:
        """A model that was trained without an encoder needs dependency trees."""
        return not isinstance(self._model, learning.Model)

    def label(self, text: str, *, lines: bool = False) -> list[SentenceReading]:
        """Its sentences, with their propositions. With `lines`, each line is one sentence."""
        return [self._reader.read(sentence) for sentence in self.annotate_text(text, lines)]

    def annotate_text(self, text: str, lines: bool = False) -> list[Annotation]:
        if isinstance(self._model, learning.Model):
            raise LexgraphError(f"{self.path} labels parsed CoNLL-U, by `lexgraph label`; {NEEDS_TREES}")
        if not isinstance(text, str):
            raise TypeError(f"give the text as one string, not as {type(text).__name__}")
        return list(self.annotate("the text", self._model.tokenising._replace(by_line=lines).of(text)))

    def annotate(self, file: str, sentences: Iterable[Annotation]) -> Sequence[Annotation]:
        """Each with the model's predicates in place of its own. An error calls their source `file`."""
        with self._lock:
            if isinstance(self._model, learning.Model):
                return list(_by_trees(self._model, file, list(sentences)))
            return list(self._model.label(file, sentences))


def _by_trees(model: learning.Model, file: str, sentences: Sequence[Annotation]) -> Iterator[Annotation]:
    for each in sentences:
        if cause := why_not_universal(each.tree) if each.tree else "this labeller needs parsed CoNLL-U":
            raise InputError(file, each.line, cause)
    trees = [each.tree for each in sentences]
    for tree, propositions in zip(trees, label_sentences(model, trees), strict=True):
        yield as_annotation(tree, propositions, model.conventions.lexicon)
