"""A span labeller at work: sentences in, the same sentences with its predicates out."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from lexgraph.annotations.marks import is_mark
from lexgraph.annotations.records import LEMMA, XPOS, Annotation, OnError, stop
from lexgraph.errors import InputError
from lexgraph.ids import headword_of
from lexgraph.label.candidates import MAX_SENTENCE_WORDS, TOO_LONG
from lexgraph.label.inputs import Tokenising, in_batches
from lexgraph.label.spans.decoding import Decoder, Labels
from lexgraph.label.spans.model import load
from lexgraph.label.spans.targets import forms_of

_WORDS_AT_ONCE = 20_000  # among which there are enough sentences of each length to fill the batches
# On a CPU, PyTorch keeps a kernel for each shape of batch in two caches, which would grow to over a gigabyte.
_KERNELS_KEPT = {"ONEDNN_PRIMITIVE_CACHE_CAPACITY": "64", "LRU_CACHE_CAPACITY": "64"}


class SpanLabeller:
    def __init__(self, path: Path) -> None:
        for name, capacity in _KERNELS_KEPT.items():
            os.environ.setdefault(name, capacity)
        network, self._featuriser = load(path)
        self._decoder, self._inventory = Decoder(network, self._featuriser), self._featuriser.inventory
        prefixes = self._inventory.hyphenated
        self.tokenising = Tokenising(self._inventory.language, None if prefixes is None else set(prefixes))

    def knows(self, form: str) -> bool:
        return any(spelling in self._inventory.aliases for spelling in self._featuriser.spellings(form))

    def label(
        self,
        file: str,
        sentences: Iterable[Annotation],
        keep_predicates: bool = False,
        on_error: OnError = stop,
    ) -> Iterator[Annotation]:
        """In order. Of a sentence's own labels, `keep_predicates` reads only which words are predicates."""

        def within_limit() -> Iterator[Annotation]:
            for sentence in sentences:
                if len(sentence.words) <= MAX_SENTENCE_WORDS:
                    yield sentence
                else:
                    on_error(InputError(file, sentence.line, TOO_LONG))

        for batch in in_batches(within_limit(), _WORDS_AT_ONCE):
            given = [sorted({p.word for p in each.predicates}) for each in batch] if keep_predicates else None
            found = self._decoder.label([forms_of(sentence) for sentence in batch], given)
            for sentence, labels in zip(batch, found, strict=True):
                yield self._relabelled(sentence, labels, keep_predicates)

    def _relabelled(self, sentence: Annotation, labels: Labels, has_same_predicates: bool) -> Annotation:
        """A sentence with no tree and no tags gets the model's tags, which the rules for heads need."""
        words, columns = sentence.words, dict(sentence.columns)
        if not sentence.tree and all(word[XPOS] == word[LEMMA] == "_" for word in words):
            words = [list(word) for word in words]
            for word, tag in zip(words, labels.tags, strict=False):
                word[XPOS] = tag
        if not has_same_predicates and ("framefile" in columns or sentence.layout == "release"):
            files = {p.word: headword_of(p.roleset).partition("_")[0] for p in labels.predicates}
            columns["framefile"] = [files.get(word, "-") for word in range(1, len(words) + 1)]
        is_english = self._inventory.lexicon == "pb"
        return sentence._replace(
            words=words,
            predicates=tuple(labels.predicates),
            release=self._inventory.release,
            layout="" if is_english and sentence.layout == "finnish" else sentence.layout,
            comments=[line for line in sentence.comments if not is_mark(line)],
            columns=columns,
        )
