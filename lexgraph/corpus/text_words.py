"""English texts as sparse matrices, with a row for each text and a 1 for each WordNet lemma in it."""

import re
from array import array
from collections.abc import Iterable, Mapping
from functools import cache

import numpy as np
from scipy import sparse

from lexgraph.model import Lexicon
from lexgraph.text import is_regular_form, regular_stems

_WORD = re.compile("[a-z]{2,}")


class TextWords:
    def __init__(self, lexicon: Lexicon) -> None:
        self._synsets = synsets = lexicon.synsets
        self._known: dict[str, str] = {}  # with its parts of speech
        for synset in synsets:
            for word in map(str.lower, synset.lemmas):
                self._known[word] = self._known.get(word, "") + synset.key[-1]
        self._irregular = {
            i.form: i.lemma for i in lexicon.inflections if i.pos in "nv" and i.lemma in self._known
        }
        self.columns = {word: n for n, word in enumerate(sorted(self._known))}
        self.rows = {synset.key: n for n, synset in enumerate(synsets)}
        self._column = cache(lambda word: self.columns.get(self.lemma(word), -1))
        self._names = self.of(" ".join(synset.lemmas) for synset in synsets)
        self._definitions = self.of(synset.gloss.partition('"')[0] for synset in synsets)
        self._examples = self.of(synset.gloss.partition('"')[2] for synset in synsets)

    def lemma(self, word: str) -> str:
        """Empty if WordNet lacks it. An inflection is preferred: `saw` is taken for a form of `see`."""
        known = self._known
        stems = (
            stem
            for stem in regular_stems(word)
            if len(stem) > 2
            if "v" in known.get(stem, "") or (word[-1] == "s" and "n" in known.get(stem, ""))
            if is_regular_form(word, stem)
        )
        return self._irregular.get(word) or next(stems, word if word in known else "")

    def of(self, texts: Iterable[str]) -> sparse.csr_array:
        places, ends = array("i"), array("i", [0])
        for text in texts:
            places.extend({*map(self._column, _WORD.findall(text.lower()))} - {-1})
            ends.append(len(places))
        ones = np.ones(len(places), np.float32)
        return sparse.csr_array((ones, places, ends), (len(ends) - 1, len(self.columns)))

    def of_synsets(self, *relations: str, with_examples: bool = True) -> sparse.csr_array:
        """Each one's lemmas and gloss, and the lemmas of the synsets that it points to by these relations."""
        relatives = (
            {key: 1.0 for name, key in synset.pointers if name in relations and key in self.rows}
            for synset in self._synsets
        )
        words = self._names + self._definitions + matrix(relatives, self.rows) @ self._names
        return (words + self._examples if with_examples else words).sign()


def matrix(rows: Iterable[Mapping[str, float]], columns: Mapping[str, int]) -> sparse.csr_array:
    values, places, ends = array("f"), array("i"), array("i", [0])
    for row in rows:
        values.extend(row.values())
        places.extend(map(columns.__getitem__, row))
        ends.append(len(places))
    return sparse.csr_array((values, places, ends), (len(ends) - 1, len(columns)), np.float32)
