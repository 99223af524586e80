"""Context features: the words, other than its own, and the shape of roles that show what a roleset means.

They are sparse matrices and embeddings, whose arithmetic comes first. Only a build needs them.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from lexgraph.align.english import English, Profile, damped, of_roles
from lexgraph.align.learning import FOLDS, Bag, Floats, Integers, folds_of, numbers_of
from lexgraph.ids import name_of
from lexgraph.model import Roleset
from lexgraph.resolve.inventory import Inventory, Known, folded, words_of

Matrix = Any  # scipy's sparse arrays have no annotations

_ROWS_AT_ONCE = 100_000


def matrix(bags: Iterable[Bag], columns: Mapping[str, int] | None = None) -> Matrix:
    """A row for each bag. Given `columns`, any other name is left out."""
    bags = list(bags)
    names = list(chain.from_iterable(bags))
    if columns is None:
        columns = {name: number for number, name in enumerate(dict.fromkeys(names))}
    indices = np.array([columns.get(name, -1) for name in names], np.int32)
    values = np.fromiter(chain.from_iterable(bag.values() for bag in bags), np.float32, len(names))
    sizes = np.fromiter(map(len, bags), int, len(bags))
    rows, kept = np.repeat(np.arange(len(bags), dtype=np.int32), sizes), indices >= 0
    return sparse.csr_array((values[kept], (rows[kept], indices[kept])), shape=(len(bags), len(columns)))


def flags(rows: Iterable[Iterable[str]], columns: Mapping[str, int] | None = None) -> Matrix:
    return matrix((dict.fromkeys(names, 1.0) for names in rows), columns)


def scaled(rows: Matrix, factors: Floats) -> Matrix:
    rows = sparse.csr_array(rows, copy=True)
    rows.data = (rows.data * np.repeat(factors, np.diff(rows.indptr))).astype(np.float32)
    return rows


def unit_rows(rows: Matrix) -> Matrix:
    """Rows whose products are cosines, with each column weighted by its inverse document frequency."""
    rows = sparse.csr_array(rows, copy=True)
    holders = np.bincount(rows.indices, minlength=rows.shape[1])
    rows.data = rows.data * np.log((1 + rows.shape[0]) / holders[rows.indices])
    return scaled(rows, 1 / np.maximum(np.sqrt(rows.multiply(rows).sum(axis=1)), 1e-9))


def embedding(views: Sequence[Matrix], dimensions: int) -> Floats:
    """Short unit vectors, by latent semantic analysis: near for rows that use related columns."""
    whole = sparse.hstack(views, format="csr")
    whole = whole[:, np.flatnonzero(np.bincount(whole.indices, minlength=whole.shape[1]) > 1)]
    if not whole.nnz:
        return np.zeros((whole.shape[0], 1), np.float32)
    vectors, strengths, _ = randomized_svd(whole, min(dimensions, *whole.shape), n_iter=2, random_state=0)
    return unit_vectors(vectors * np.sqrt(strengths))


def unit_vectors(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-4), np.float32)


def pick(table: Matrix, rows: Integers, columns: Integers) -> Floats:
    table = sparse.csr_array(table)
    table.sum_duplicates()
    return np.asarray(table[rows, columns]) if len(rows) else np.zeros(0)


def products(left: Matrix, rows: Integers, right: Matrix, others: Integers) -> Floats:
    """The inner product of each row on the left with its row on the right."""
    found = []
    for start in range(0, len(rows), _ROWS_AT_ONCE):  # so that the copies of the rows stay small
        ours, theirs = left[rows[start : start + _ROWS_AT_ONCE]], right[others[start : start + _ROWS_AT_ONCE]]
        is_dense = isinstance(ours, np.ndarray)
        found.append(np.einsum("ij,ij->i", ours, theirs) if is_dense else (ours * theirs).sum(axis=1))
    return np.concatenate([np.zeros(0, np.float32), *found])


def learnt_share(cues: Matrix, answers: Matrix, folds: Integers, rows: Integers, targets: Integers) -> Floats:
    """How often examples with a row's cues have its target as their answer, on average over the cues.

    No example of the row's own fold counts, so the feature is as good for a new row as for a training one.
    """
    found, has_answer = np.zeros(len(rows)), np.asarray(answers.sum(axis=1) > 0, float)
    for fold in range(FOLDS):
        examples = scaled(cues, has_answer * (folds != fold))
        share = scaled(examples.T @ answers, 1 / (examples.sum(axis=0) + 1))
        own = np.flatnonzero(folds[rows] == fold)
        cells = cues[rows[own]].tocoo()
        weighted = cells.data * pick(share, cells.col, targets[own][cells.row])
        totals = [np.bincount(cells.row, values, len(own)) for values in (weighted, cells.data)]
        found[own] = totals[0] / np.maximum(totals[1], 1e-9)
    return np.sqrt(found)


DIMENSIONS = 120
NEIGHBOURS = 15

_FROM_WORDNET = ("synonyms", "gloss", "hypernyms", "hyponyms", "relatives")
# Notes name the verbs that a roleset was modelled on: `comparison to 'buy'`, `based on buy.01`.
_CITED_VERB = re.compile(r"\b([a-z_]{1,40})(?:\.\d\d|')")


class Context:
    """Each matrix has a row for each English roleset. Those in `words` have a column for each word."""

    def __init__(
        self, inventory: Inventory, known: Known, english: English, senses: dict[tuple[str, str], float]
    ) -> None:
        self.inventory, self.known, self.english = inventory, known, english
        # In the order of their keys, which is how a pair of them is stored.
        self.rolesets = [inventory.rolesets[key] for key in sorted(inventory.rolesets)]
        self.row = {roleset.key: number for number, roleset in enumerate(self.rolesets)}
        self.lemmas = numbers_of(roleset.lemma for roleset in self.rolesets)
        self.folds = folds_of(roleset.lemma for roleset in self.rolesets)

        # The roles of all rolesets, one after another.
        by_roleset = [list(of_roles(roleset, known, english)) for roleset in self.rolesets]
        self.roles = [role for own in by_roleset for role in own]
        self.role_row = {role.key: number for number, role in enumerate(self.roles)}
        self.role_counts = np.array([len(own) for own in by_roleset], int)
        self.first_role = np.cumsum(self.role_counts) - self.role_counts
        self.role_folds = np.repeat(self.folds, self.role_counts)

        self.synsets = {k: n for n, k in enumerate(key for key in inventory.synsets if key.endswith("v"))}
        covered: dict[str, dict[str, float]] = defaultdict(dict)
        for (key, synset), probability in senses.items():
            if probability > 0.05:
                covered[key][synset] = probability
        self.senses = matrix((covered[key] for key in self.row), self.synsets)
        self._read_words()
        self.views = {name: unit_rows(rows) for name, rows in self.words.items()}
        above = self.senses @ self.pointers("hypernym")
        self.views["senses"] = unit_rows(self.senses + above + above @ self.pointers("hypernym") / 2)
        self.views["topics"] = unit_rows(
            self.senses @ flags([inventory.synsets[k].topic] for k in self.synsets)
        )
        self.views["shape"] = unit_rows(matrix(map(_shape, by_roleset)))
        self.views["classes"] = unit_rows(flags(map(self._classes, self.rolesets)))
        self.views["frames"] = unit_rows(flags(map(self._frames, self.rolesets)))
        # A verb that is one roleset's own is another's synonym or description, so they share columns here.
        defining = sum(self.views[name] for name in ("description", "synonyms", "hypernyms", "gloss"))
        self.defining = unit_rows(defining + unit_rows(self.own_words) + self.views["roles"] / 2)
        weights = {"senses": 0.6, "classes": 0.5, "frames": 0.4, "shape": 0.2, "topics": 0.15}
        views = [self.defining, *(self.views[name] * weight for name, weight in weights.items())]
        self.vectors = {"context": embedding(views, DIMENSIONS), "words": self._by_word_vectors()}
        self._nearest: dict[bytes, tuple[Integers, Floats]] = {}

    def nearest_in_other_folds(self, examples: Integers) -> tuple[Integers, Floats]:
        """So that a training example has no more support from its neighbours than a new roleset has."""
        if (key := examples.tobytes()) not in self._nearest:
            self._nearest[key] = nearest(self.vectors.values(), examples, NEIGHBOURS, self.folds)
        return self._nearest[key]

    def _by_word_vectors(self) -> Floats:
        """Words are near if they define the same rolesets or synsets, or share frames or classes."""
        groups = [unit_rows(self.views[name].T @ self.defining) for name in ("frames", "classes")]
        words = embedding([sparse.vstack([self.defining, self._synset_words, *groups]).T], DIMENSIONS)
        vectors = unit_vectors(self.defining @ words)
        return unit_vectors(vectors - vectors.mean(axis=0))

    def pointers(self, *kinds: str) -> Matrix:
        """From each verb synset to those that WordNet points to."""
        synsets = (self.inventory.synsets[key] for key in self.synsets)
        return flags(([key for kind, key in s.pointers if kind in kinds] for s in synsets), self.synsets)

    def _read_words(self) -> None:
        lemmas, around = self.english.lemmas, _around_synsets(self.inventory, self.english)
        texts = {
            "description": [lemmas(roleset.description) for roleset in self.rolesets],
            "roles": [lemmas(" ".join(role.description for role in r.roles)) for r in self.rolesets],
            "notes": [list(_cited(roleset)) for roleset in self.rolesets],
        } | {kind: [around[kind][key] for key in self.synsets] for kind in _FROM_WORDNET}
        own = [words_of(roleset) for roleset in self.rolesets]
        every = {word: None for lists in (own, *texts.values()) for words in lists for word in words}
        self.vocabulary = {word: number for number, word in enumerate(every)}
        self.own_words = flags(own, self.vocabulary)
        of_synsets = zip(*(texts[kind] for kind in ("synonyms", "gloss", "hypernyms")), strict=True)
        self._synset_words = unit_rows(flags((chain(*own) for own in of_synsets), self.vocabulary))
        self.words = {}
        for kind, lists in texts.items():
            # A long list counts for more than a short one, but each of its words for less.
            rows = matrix(({word: len(words) ** -0.5 for word in words} for words in lists), self.vocabulary)
            rows = self.senses @ rows if kind in _FROM_WORDNET else rows
            self.words[kind] = rows - rows.multiply(self.own_words)

    def _classes(self, roleset: Roleset) -> list[str]:
        return [self.inventory.top(key) for key in self.known.of(roleset.key, "verbClass")]

    def _frames(self, roleset: Roleset) -> list[str]:
        return [frame.key for word in words_of(roleset) for frame, _ in self.inventory.units.get(word, ())]


def nearest(
    spaces: Iterable[Floats], among: Integers, count: int, groups: Integers
) -> tuple[Integers, Floats]:
    """For each row, the nearest of the rows `among` that are not in its group, and their cosines."""
    vectors, count = unit_vectors(np.hstack(list(spaces))), min(count, len(among))
    others = vectors[among].T
    found, cosines = np.zeros((len(vectors), count), int), np.zeros((len(vectors), count), np.float32)
    for start in range(0, len(vectors) if count else 0, 1000):
        rows = slice(start, start + 1000)
        table = vectors[rows] @ others
        table[groups[rows, None] == groups[among]] = 0
        best = np.argpartition(-table, count - 1, axis=1)[:, :count]
        found[rows], cosines[rows] = among[best], np.take_along_axis(table, best, axis=1)
    return found, np.maximum(cosines, 0)


def _shape(roles: list[Profile]) -> dict[str, float]:
    """What is known of a roleset's roles, each fact tied to its role's number."""
    facts = ((role, fact) for role in roles for fact in (*role.cues, *role.functions, *role.supersenses))
    return damped([f"{name_of(role.key)} {fact}" for role, fact in facts])


def _cited(roleset: Roleset) -> Iterator[str]:
    for note in roleset.notes:
        yield from _CITED_VERB.findall(note.lower())


def _around_synsets(inventory: Inventory, english: English) -> dict[str, dict[str, list[str]]]:
    around: dict[str, dict[str, list[str]]] = {kind: defaultdict(list) for kind in _FROM_WORDNET}
    for synset in inventory.synsets.values():
        if not synset.key.endswith("v"):
            continue
        lemmas = around["synonyms"][synset.key] = [folded(lemma) for lemma in synset.lemmas]
        around["gloss"][synset.key] = english.lemmas(synset.gloss.partition('"')[0])
        for kind, key in synset.pointers:
            if other := inventory.synsets.get(key):
                related = "hypernyms" if kind == "hypernym" else "relatives"
                around[related][synset.key] += map(folded, other.lemmas)
                if kind == "hypernym":
                    around["hyponyms"][key] += lemmas
    return around
