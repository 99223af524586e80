"""The one learner behind every question that the aligner asks, and the arithmetic that its features need."""

import warnings
import zlib
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler
from sklearn.utils.extmath import randomized_svd

from lexgraph.model import SUGGESTED

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Matrix = Any  # scipy's sparse arrays have no annotations
Bag = Mapping[str, float]
Features = dict[str, Any]  # a column of numbers under each name

UNKNOWN = -1  # the answer of a row that is no training example
FOLDS = 8
_ROWS_AT_ONCE = 100_000
# With fewer examples of its rarest answer, the network would learn noise, and the linear model stands.
_LEAST_FOR_A_NETWORK = 30
_ENOUGH_FOR_A_LINE = 50_000
_PLAINLY_FALSE = -5  # log odds, under one in a hundred


class Classifier:
    """A linear model and then a small neural network, calibrated on examples that are held out by lemma.

    Rows that exclude each other are `rivals`: a word's rolesets compete for a frame, and a roleset's roles
    for an element. The network sees each row's lead over its best rival, as the linear model scores them.
    """

    def __init__(
        self,
        features: Features,
        answers: Integers,
        folds: Integers,
        rivals: Sequence[Integers] = (),
        classes: int = 2,
    ) -> None:
        self._classes, known = classes, answers != UNKNOWN
        self._calibration: Any = None
        self._seen, counts = np.unique(answers[known], return_counts=True)
        if len(self._seen) < 2:
            return
        self._scaler = StandardScaler().fit(_table(features)[known])
        table = self._scaled(features)
        stride = 1 + known.sum() // _ENOUGH_FOR_A_LINE
        sample = np.concatenate([np.flatnonzero(answers == answer)[::stride] for answer in self._seen])
        self._linear = LogisticRegression(C=0.5, tol=1e-3, max_iter=500).fit(table[sample], answers[sample])
        table, is_open = self._with_leads(table, rivals)
        taught, held_out = known & is_open & (folds != 0), known & is_open & (folds == 0)
        are_whole = all(len(np.unique(answers[part])) == len(self._seen) for part in (taught, held_out))
        if counts.min() >= _LEAST_FOR_A_NETWORK and are_whole:
            self._network = _network(table[taught], answers[taught])
            self._calibration = LogisticRegression(max_iter=500).fit(
                self._odds(table[held_out]), answers[held_out]
            )

    def probabilities(self, features: Features, rivals: Sequence[Integers] = ()) -> Floats:
        """A column for each answer. They are all zero if there was nothing to learn from."""
        found = np.zeros((len(next(iter(features.values()))), self._classes))
        if len(self._seen) > 1 and len(found):
            table = self._scaled(features)
            found[:, self._seen] = self._linear.predict_proba(table)
            table, is_open = self._with_leads(table, rivals)
            if self._calibration and is_open.any():
                found[np.ix_(is_open, self._seen)] = self._calibration.predict_proba(
                    self._odds(table[is_open])
                )
        # Rounded, so that the last bits of a machine's arithmetic do not reach the graph.
        return found.round(3)

    def _scaled(self, features: Features) -> Floats:
        """A rare feature would otherwise stand dozens of deviations out."""
        return np.asarray(self._scaler.transform(_table(features), copy=False)).clip(-6, 6)

    def _with_leads(self, table: Floats, rivals: Sequence[Integers]) -> tuple[Floats, Flags]:
        """Also which rows are open. Most are plainly false, and the network need not see them."""
        scores = np.asarray(self._linear.decision_function(table)).reshape(len(table), -1)
        more = np.column_stack([scores, *(lead(scores[:, 0], groups) for groups in rivals)]) / 3
        return np.hstack([table, more], dtype=np.float32), scores.max(axis=1) > _PLAINLY_FALSE

    def _odds(self, table: Floats) -> Floats:
        return np.asarray(np.log(self._network.predict_proba(table) + 1e-6))


def _network(table: Floats, answers: Integers) -> Any:
    """The fewer the examples, the stronger the regularisation and the more passes over them."""
    network = MLPClassifier(
        (32,),
        alpha=min(10_000 / len(table), 2),
        batch_size=min(256, len(table)),
        learning_rate_init=0.002,
        max_iter=int(np.clip(400_000 / len(table), 6, 60)),
        random_state=0,
    )
    with warnings.catch_warnings(
        action="ignore", category=ConvergenceWarning
    ):  # it is stopped early on purpose
        return network.fit(table, answers)


def estimate(
    features: Features, answers: Integers, folds: Integers, rivals: Sequence[Integers] = ()
) -> Floats:
    """The probability that each row is true, learnt from the rows whose answer is known."""
    return Classifier(features, answers, folds, rivals).probabilities(features, rivals)[:, 1]


def _table(features: Features) -> Floats:
    return np.array(list(features.values()), np.float32).T


def folds_of(lemmas: Iterable[str]) -> Integers:
    return np.array([zlib.crc32(lemma.encode()) % FOLDS for lemma in lemmas], int)


def numbers_of(values: Iterable[Any]) -> Integers:
    """Equal values get equal numbers."""
    seen: dict[Any, int] = {}
    return np.array([seen.setdefault(value, len(seen)) for value in values], int)


def lead(scores: Floats, groups: Integers) -> Floats:
    """How far each score is ahead of the best other one in its group. With no other, it is far ahead."""
    best, second = np.full((2, groups.max(initial=0) + 1), -np.inf, scores.dtype)
    np.maximum.at(best, groups, scores)
    is_best = scores == best[groups]
    is_best &= np.bincount(groups, is_best)[groups] == 1
    np.maximum.at(second, groups[~is_best], scores[~is_best])
    return np.asarray(np.minimum(scores - np.where(is_best, second[groups], best[groups]), 10))


def assignment(probabilities: Floats) -> list[tuple[int, int]]:
    """The likeliest one-to-one cells, without those that are too weak even to suggest."""
    worth = np.where(probabilities >= SUGGESTED, probabilities, 0)
    rows, columns = optimize.linear_sum_assignment(worth, maximize=True)
    return [cell for cell in zip(rows.tolist(), columns.tolist(), strict=True) if worth[cell]]


class Cells(NamedTuple):
    """The cells of many small tables, one after another. Rows and columns are numbered through them all."""

    run: Integers  # which table
    left: Integers
    right: Integers
    row: Integers
    column: Integers


def every_pair(starts: Integers, sizes: Integers, others: Integers, other_sizes: Integers) -> Cells:
    """For each two runs of numbers, each number of the one with each of the other."""

    def before(counts: Integers) -> Integers:
        return np.asarray((np.cumsum(counts) - counts)[run])

    run = np.repeat(np.arange(len(sizes)), sizes * other_sizes)
    i, j = np.divmod(np.arange(len(run)) - before(sizes * other_sizes), other_sizes[run])
    return Cells(run, starts[run] + i, others[run] + j, before(sizes) + i, before(other_sizes) + j)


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
