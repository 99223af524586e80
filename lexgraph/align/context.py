"""Context features: the words, other than its own, and the shape of roles that show what a roleset means.

They are sparse matrices and embeddings, whose arithmetic comes first. No review or draft needs them.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from itertools import chain, repeat
from typing import Any

import numpy as np
from scipy import sparse

from lexgraph.align.english import English, RoleProfile, damped, of_roles
from lexgraph.align.learning import (
    FOLDS,
    Bag,
    Bags,
    Features,
    Floats,
    Integers,
    batches,
    folds_of,
    numbers_of,
)
from lexgraph.ids import name_of
from lexgraph.model import Roleset
from lexgraph.resolve.inventory import Inventory, Known, folded, words_of

Matrix = Any  # scipy's sparse arrays have no annotations

DIMENSIONS = 120  # of an embedding of rolesets
_NEIGHBOURS = 15  # that vote on a roleset's frames and classes
_BLOCK = 12  # vectors in each block of `nearest`
_FROM_WORDNET = ("synonyms", "gloss", "hypernyms", "hyponyms", "relatives")
# Notes name the verbs that a roleset was modelled on: `comparison to 'buy'`, `based on buy.01`.
_CITED_VERB = re.compile(r"\b([a-z_]{1,40})(?:\.\d\d|')")


def matrix(bags: Iterable[Bag], columns: Collection[str] | None = None) -> Matrix:
    """A row for each bag. Given `columns`, any other name is left out."""
    packed = Bags(bags, columns or ())
    shape = len(packed.starts) - 1, len(packed.words)
    rows = sparse.csr_array((packed.values, packed.columns.astype(np.int32), packed.starts), shape)
    rows.sort_indices()
    return rows if columns is None else rows[:, : len(columns)]


def flags(rows: Iterable[Iterable[str]], columns: Collection[str] | None = None) -> Matrix:
    return matrix(map(dict.fromkeys, rows, repeat(1.0)), columns)


def scaled(rows: Matrix, factors: Floats) -> Matrix:
    """Each row times its factor."""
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
    from sklearn.utils.extmath import randomized_svd  # which adding a lexicon has no time for

    whole = sparse.hstack(views, format="csr")
    whole = whole[:, np.flatnonzero(np.bincount(whole.indices, minlength=whole.shape[1]) > 1)]
    if not whole.nnz:
        return np.zeros((whole.shape[0], 1), np.float32)
    vectors, strengths, _ = randomized_svd(whole, min(dimensions, *whole.shape), n_iter=2, random_state=0)
    return unit_vectors(vectors * np.sqrt(strengths))


def unit_vectors(vectors: Floats) -> Floats:
    return np.asarray(vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-4), np.float32)


def pick(table: Matrix, rows: Integers, columns: Integers) -> Floats:
    table = table.tocsr()
    table.sum_duplicates()  # it also sorts each row, which can then be searched
    return np.asarray(table[rows, columns]) if len(rows) else np.zeros(0)


def products(left: Matrix, rows: Integers, right: Matrix, others: Integers) -> Floats:
    """The inner product of each row on the left with its row on the right. Both are sparse or both dense."""
    if isinstance(left, np.ndarray):
        found = (np.vecdot(left.take(rows[b], 0), right.take(others[b], 0)) for b in batches(len(rows)))
    else:
        found = ((left[rows[b]] * right[others[b]]).sum(axis=1) for b in batches(len(rows), 100_000))
    return np.concatenate([np.zeros(0, np.float32), *found])


class Overlaps:
    """What two rows have in common in each of several sparse matrices: `products`, for all at once."""

    def __init__(self, tables: Mapping[str, Matrix]) -> None:
        self._names, self._rows = list(tables), sparse.hstack(list(tables.values()), format="csr", dtype="f")
        self._rows.sum_duplicates()
        self._table_of = np.repeat(np.arange(len(tables)), [table.shape[1] for table in tables.values()])

    def of(self, left: Integers, right: Integers) -> Features:
        shared = self._rows[left] * self._rows[right]
        parts = shared.data, self._table_of[shared.indices], shared.indptr
        sums = sparse.csr_array(parts, (len(left), len(self._names))).toarray(order="F")
        return dict(zip(self._names, sums.T, strict=True))


def nearest(vectors: Floats, others: Floats, count: int) -> tuple[Integers, Floats]:
    """For each vector, the places of the nearest others, nearest first, and their cosines.

    They are among the blocks of others whose best is greatest, and it is quicker to find those first.
    """
    count, blocks = min(count, len(others)), -(-len(others) // _BLOCK)
    found, cosines = np.zeros((len(vectors), count), int), np.zeros((len(vectors), count), np.float32)
    padded = np.pad(others, ((0, blocks * _BLOCK - len(others)), (0, 0))).T.copy()
    for rows in batches(len(vectors) if count else 0, 256):
        table = vectors[rows] @ padded
        table[:, len(others) :] = -1
        best = _greatest(table.reshape(len(table), _BLOCK, blocks).max(axis=1), count)
        places = np.hstack([best + blocks * n for n in range(_BLOCK)])
        values = np.take_along_axis(table, places, axis=1)
        best = _greatest(values, count)
        best = np.take_along_axis(best, np.argsort(-np.take_along_axis(values, best, 1), kind="stable"), 1)
        found[rows], cosines[rows] = (np.take_along_axis(own, best, axis=1) for own in (places, values))
    return found, np.maximum(cosines, 0)


def _greatest(table: Floats, count: int) -> Integers:
    return np.argpartition(-table, min(count, table.shape[1]) - 1, axis=1)[:, :count]


class Context:
    """Each matrix has a row for each English roleset.

    `words` has the words of its description, roles and notes, and those around its synsets. `views` has the
    same as unit rows, with its synsets, their topics, the shape of its roles, its classes and its frames.
    `vectors` has two embeddings: of all the views, and of the words that define it.
    """

    def __init__(
        self, inventory: Inventory, known: Known, english: English, senses: dict[tuple[str, str], float]
    ) -> None:
        self.inventory, self.known, self.english = inventory, known, english
        # In the order of their keys, which is how a pair of them is stored.
        self.rolesets = [inventory.rolesets[key] for key in sorted(inventory.rolesets)]
        self.row = {roleset.key: number for number, roleset in enumerate(self.rolesets)}
        self.lemmas = numbers_of(roleset.lemma for roleset in self.rolesets)
        self.has_verb = np.array([bool(words_of(roleset, "v")) for roleset in self.rolesets], float)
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
            if probability > 0.05:  # the rest would only fill the matrix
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
            vectors = unit_vectors(np.hstack(list(self.vectors.values())))
            found, cosines = (np.zeros((len(vectors), _NEIGHBOURS), kind) for kind in (int, float))
            for fold in range(FOLDS):
                own, others = self.folds == fold, examples[self.folds[examples] != fold]
                places, alike = nearest(vectors[own], vectors[others], _NEIGHBOURS)
                found[own, : places.shape[1]], cosines[own, : places.shape[1]] = others[places], alike
            self._nearest[key] = found, cosines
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
            rows = scaled(flags(lists, self.vocabulary), np.maximum(list(map(len, lists)), 1) ** -0.5)
            rows = self.senses @ rows if kind in _FROM_WORDNET else rows
            self.words[kind] = rows - rows.multiply(self.own_words)

    def _classes(self, roleset: Roleset) -> list[str]:
        return [self.inventory.top(key) for key in self.known.of(roleset.key, "verbClass")]

    def _frames(self, roleset: Roleset) -> list[str]:
        return [frame.key for word in words_of(roleset) for frame, _ in self.inventory.units.get(word, ())]


def _shape(roles: list[RoleProfile]) -> dict[str, float]:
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
