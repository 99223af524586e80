"""The one learner behind every question that the aligner asks, and the arithmetic that its features need."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse
from sklearn.ensemble import HistGradientBoostingClassifier
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.extmath import randomized_svd

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Matrix = Any  # scipy's sparse arrays have no annotations
Bag = Mapping[str, float]
Features = dict[str, Any]  # a column of numbers under each name

# A claim is made when it is likelier than not. Down to the second value it is kept as a suggestion, and
# below that the model contradicts a source that states it.
ACCEPTED = 0.5
SUGGESTED = 0.15

UNKNOWN = -1  # the answer of a row that is no training example
FOLDS = 8
_ROWS_AT_ONCE = 20_000
# With fewer examples than this of its rarest answer, trees would learn noise, and the linear model stands.
_LEAST_FOR_TREES = 30
_ENOUGH_FOR_A_LINE = 100_000
_PLAINLY_FALSE = -4.5  # log odds, about one in a hundred


class Classifier:
    """Boosted trees, calibrated on examples that are held out by lemma.

    Rows that exclude each other are `rivals`: a word's rolesets compete for a frame, and a roleset's roles
    for an element. A linear model scores each row first, and the trees see its lead over its best rival.
    """

    def __init__(
        self,
        features: Features,
        answers: Integers,
        folds: Integers,
        rivals: Sequence[Integers] = (),
        classes: int = 2,
    ) -> None:
        self._classes, self._linear, self._trees, self._calibration = classes, None, None, None
        table, known = _table(features), answers != UNKNOWN
        self._seen, counts = np.unique(answers[known], return_counts=True)
        if len(self._seen) < 2:
            return
        sample = np.flatnonzero(known)[:: 1 + known.sum() // _ENOUGH_FOR_A_LINE]
        linear = make_pipeline(StandardScaler(), LogisticRegression(C=0.5, tol=1e-3, max_iter=500))
        self._linear = linear.fit(table[sample], answers[sample])
        if counts.min() < _LEAST_FOR_TREES:
            return
        table = self._with_leads(table, rivals)
        known &= self._is_open(table[:, len(features)])
        taught, held_out = known & (folds != 0), known & (folds == 0)
        if not all(len(np.unique(answers[part])) == len(self._seen) for part in (taught, held_out)):
            return
        trees = HistGradientBoostingClassifier(
            max_iter=50 if classes == 2 else 30,
            learning_rate=0.18,
            max_leaf_nodes=14,
            l2_regularization=10,
            max_features=0.3,
            max_bins=63,
            early_stopping=False,
            random_state=0,
        )
        self._trees = trees.fit(table[taught], answers[taught])
        scores = self._scores(self._trees, table[held_out])
        self._calibration = LogisticRegression(max_iter=500).fit(scores, answers[held_out])

    def probabilities(self, features: Features, rivals: Sequence[Integers] = ()) -> Floats:
        """A column for each answer. They are all zero if there was nothing to learn from."""
        table = _table(features)
        found = np.zeros((len(table), self._classes))
        if self._linear and len(table):
            found[:, self._seen] = self._linear.predict_proba(table)
            table = self._with_leads(table, rivals)
            rows = np.flatnonzero(self._is_open(table[:, len(features)]))
            if self._calibration and len(rows):
                scores = self._scores(self._trees, table[rows])
                found[np.ix_(rows, self._seen)] = self._calibration.predict_proba(scores)
        # Rounded, so that the last bits of a machine's arithmetic do not reach the graph.
        return found.round(3)

    def _is_open(self, log_odds: Floats) -> Flags:
        """Most rows are plainly false, and the trees, which cost far more, need not see them."""
        return (log_odds > _PLAINLY_FALSE) | (len(self._seen) > 2)

    def _with_leads(self, table: Floats, rivals: Sequence[Integers]) -> Floats:
        scores = self._scores(self._linear, table)
        leads = (lead(scores[:, 0], groups) for groups in rivals)
        return np.column_stack([table, scores, *leads]).astype(np.float32, copy=False)

    @staticmethod
    def _scores(model: Any, table: Floats) -> Floats:
        return np.asarray(model.decision_function(table)).reshape(len(table), -1)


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
