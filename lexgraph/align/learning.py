"""The one learner behind every question that the aligner asks, and what a trained model needs to answer.

An edit loads trained models, and must be quick. So this imports only NumPy, and scikit-learn only to train.
"""

import copy
import warnings
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from lexgraph.model import SUGGESTED

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Bag = Mapping[str, float]
Features = dict[str, Any]  # a column of numbers under each name

UNKNOWN = -1  # the answer of a row that is no training example
FOLDS = 8  # of lemmas. No feature that is learnt from examples uses those of a row's own fold
_ROWS_AT_ONCE = 4096  # so that a copy in double precision stays in the processor's cache
# With fewer examples of its rarest answer, the network would learn noise, and the linear model stands.
_LEAST_FOR_A_NETWORK = 30
_ENOUGH_FOR_A_LINE = 50_000  # examples, beyond which the linear model gains nothing
_PLAINLY_FALSE = -5  # log odds, under one in a hundred


class Layer(NamedTuple):
    weights: Floats
    bias: Floats

    def __call__(self, table: Floats) -> Floats:
        return np.asarray(table @ self.weights.astype(float) + self.bias)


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
        self._network: list[Layer] = []
        self._seen, counts = np.unique(answers[known], return_counts=True)
        if len(self._seen) < 2:
            return
        columns = (np.asarray(column, np.float32)[known] for column in features.values())
        self._mean, spread = np.array([(c.mean(dtype=float), c.std(dtype=float)) for c in columns], "f").T
        self._spread = np.where(spread > 1e-6, spread, 1)
        table = self._scaled(features)
        stride = 1 + known.sum() // _ENOUGH_FOR_A_LINE
        sample = np.concatenate([np.flatnonzero(answers == answer)[::stride] for answer in self._seen])
        self._linear = _logistic_regression(table[sample], answers[sample], C=0.5, tol=1e-3)
        _, leads, is_open = self._first_pass(table, rivals)
        taught, held_out = known & is_open & (folds != 0), known & is_open & (folds == 0)
        are_whole = all(len(np.unique(answers[part])) == len(self._seen) for part in (taught, held_out))
        if counts.min() >= _LEAST_FOR_A_NETWORK and are_whole:
            inputs = np.hstack([table[taught], leads[taught]], dtype=np.float32)
            self._network = _network(inputs, answers[taught])
            odds = self._log_odds(table, leads, held_out)
            self._calibration = _logistic_regression(odds, answers[held_out])

    def probabilities(self, features: Features, rivals: Sequence[Integers] = ()) -> Floats:
        """A column for each answer. They are all zero if there was nothing to learn from."""
        found = np.zeros((len(next(iter(features.values()))), self._classes))
        if len(self._seen) > 1 and len(found):
            table = self._scaled(features)
            scores, leads, is_open = self._first_pass(table, rivals)
            if self._network and is_open.any():
                scores[is_open] = self._calibration(self._log_odds(table, leads, is_open))
            found[:, self._seen] = _softmax(scores)
        # Rounded, so that the last bits, which vary with the machine and the batch, do not reach the graph.
        return found.round(3)

    def _scaled(self, features: Features) -> Floats:
        """Clipped, as a rare feature would otherwise stand dozens of deviations out."""
        table = np.array(list(features.values()), np.float32).T
        table -= self._mean
        table /= self._spread
        return table.clip(-6, 6, out=table)

    def _first_pass(self, table: Floats, rivals: Sequence[Integers]) -> tuple[Floats, Floats, Flags]:
        """The linear scores, what the network sees of them, and which rows are not plainly false."""
        scores = np.vstack([self._linear(table[rows]) for rows in _batches(len(table))])
        leads = np.column_stack([scores, *(lead(scores[:, 0], groups) for groups in rivals)]) / 3
        return scores, leads, scores.max(axis=1) > _PLAINLY_FALSE

    def _log_odds(self, table: Floats, leads: Floats, wanted: Flags) -> Floats:
        (hidden, output), numbers = self._network, np.flatnonzero(wanted)
        inputs = (np.hstack([table[numbers[rows]], leads[numbers[rows]]]) for rows in _batches(len(numbers)))
        scores = np.vstack([output(np.maximum(hidden(batch), 0)) for batch in inputs])
        return np.asarray(np.log(_softmax(scores) + 1e-6))


def _batches(count: int) -> Iterator[slice]:
    return (slice(start, start + _ROWS_AT_ONCE) for start in range(0, count, _ROWS_AT_ONCE))


def _softmax(scores: Floats) -> Floats:
    """A single column is the log odds of the second of two answers."""
    if scores.shape[1] == 1:
        second = (1 + np.tanh(scores / 2)) / 2
        return np.hstack([1 - second, second])
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def _logistic_regression(table: Floats, answers: Integers, **settings: float) -> Layer:
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(max_iter=500, **settings).fit(table, answers)
    return Layer(model.coef_.T, model.intercept_)


def _network(table: Floats, answers: Integers) -> list[Layer]:
    """The fewer the examples, the stronger the regularisation and the more passes over them."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    network = MLPClassifier(
        (32,),
        alpha=min(10_000 / len(table), 2),
        batch_size=min(256, len(table)),
        learning_rate_init=0.002,
        max_iter=int(np.clip(400_000 / len(table), 6, 60)),
        random_state=0,
    )
    # It is stopped early on purpose.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network.fit(table, answers)
    return list(map(Layer, network.coefs_, network.intercepts_))


def estimate(
    features: Features, answers: Integers, folds: Integers, rivals: Sequence[Integers] = ()
) -> Floats:
    """The probability that each row is true, learnt from the rows whose answer is known."""
    return Classifier(features, answers, folds, rivals).probabilities(features, rivals)[:, 1]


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
    """The likeliest one-to-one cells, without those that are too weak even to suggest.

    Row by row, it keeps the best way to use each set of columns. A row has few cells that are strong enough.
    """
    best: dict[int, tuple[float, list[tuple[int, int]]]] = {0: (0, [])}  # by the columns used, as bits
    for row, values in enumerate(probabilities.tolist()):
        strong = [(column, value) for column, value in enumerate(values) if value >= SUGGESTED]
        for used, (worth, cells) in list(best.items()):
            for column, value in strong:
                if (more := used | 1 << column) != used and worth + value > best.get(more, (0,))[0]:
                    best[more] = worth + value, [*cells, (row, column)]
    return max(best.values(), key=lambda way: way[0])[1]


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


class Bags:
    """Many bags of words, packed as the rows of a sparse matrix. Each keeps the order of its words."""

    def __init__(self, bags: Iterable[Bag], words: Iterable[str] = ()) -> None:
        """The `words` get the first columns, so that two of these can agree on them."""
        bags = list(bags)
        every = list(chain.from_iterable(bags))
        self.words = list(dict.fromkeys(chain(words, every)))
        column = {word: number for number, word in enumerate(self.words)}
        self.columns = np.fromiter(map(column.get, every), np.min_scalar_type(len(column)), len(every))
        self.values = np.fromiter(chain.from_iterable(bag.values() for bag in bags), np.float32, len(every))
        self.starts = np.cumsum([0, *map(len, bags)], dtype=np.int32)

    def __getitem__(self, row: int) -> dict[str, float]:
        own = slice(self.starts[row], self.starts[row + 1])
        words = (self.words[column] for column in self.columns[own].tolist())
        return dict(zip(words, self.values[own].tolist(), strict=True))

    def entries(self, rows: Integers) -> tuple[Integers, Integers, Floats]:
        """For each word of each of the rows: the row's place in `rows`, the word's column and its value."""
        sizes = self.starts[rows + 1] - self.starts[rows]
        places = np.repeat(np.arange(len(rows)), sizes)
        at = np.arange(len(places)) + (self.starts[rows] - np.cumsum(sizes) + sizes)[places]
        return places, self.columns[at].astype(int), self.values[at]

    def unit(self) -> "Bags":
        """Bags whose products are cosines, with each word weighted by its inverse document frequency."""
        columns = self.columns
        return self.normalised(np.log(len(self.starts) / np.bincount(columns)[columns]))

    def normalised(self, weights: Floats | float = 1.0) -> "Bags":
        rows = np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))
        weighted = self.values.astype(float) * weights
        found = copy.copy(self)
        found.values = (weighted / np.sqrt(np.bincount(rows, weighted**2))[rows]).astype(np.float32)
        return found

    def pick(self, rows: Integers, columns: Integers) -> Floats:
        distinct = np.flatnonzero(np.bincount(rows))
        places, own, values = self.entries(distinct)
        cells = distinct[places] * len(self.words) + own
        order = np.argsort(cells)
        return np.append(values[order], 0)[_places(cells[order], rows * len(self.words) + columns)]

    def products(self, rows: Integers, others: Integers) -> Floats:
        places, columns, values = self.entries(rows)
        return np.bincount(places, values * self.pick(others[places], columns), len(rows)).astype(float)


def _places(ordered: Integers, wanted: Integers) -> Integers:
    """Where each wanted number is among the ordered ones, or else one past the last."""
    at = np.searchsorted(ordered, wanted)
    return np.where(np.append(ordered, -1)[at] == wanted, at, len(ordered))


class Shares:
    """How often the examples that have a cue have a target as their answer.

    No example of a row's own fold counts, so the feature is as good for a new row as for a training one.
    """

    def __init__(self, cues: Bags, folds: Integers, rows: Integers, answers: Integers) -> None:
        """`cues` and `folds` are by row. A row is listed once for each of its answers."""
        self._cues, self._folds, self._rows, self._answers = cues, folds, rows, answers
        distinct = np.unique(rows)
        places, columns, values = cues.entries(distinct)
        self._totals = _in_other_folds(columns, folds[distinct][places], values, len(cues.words))

    def of(self, cues: Bags, folds: Integers, rows: Integers, targets: Integers) -> Floats:
        """For each row and target, the root of the mean share over the row's cues, which may be new."""
        width = len(cues.words)
        wanted = np.flatnonzero(np.isin(self._answers, targets))
        places, columns, values = self._cues.entries(self._rows[wanted])
        examples = wanted[places]
        cells, cell = np.unique(self._answers[examples].astype(int) * width + columns, return_inverse=True)
        counts = _in_other_folds(cell, self._folds[self._rows[examples]], values, len(cells))
        shares = np.vstack([counts / (self._totals[cells % width] + 1), np.zeros(FOLDS)])
        places, columns, values = cues.entries(rows)
        own = shares[_places(cells, targets[places].astype(int) * width + columns), folds[rows][places]]
        weighted, weights = (np.bincount(places, column, len(rows)) for column in (own * values, values))
        return np.asarray(np.sqrt(weighted / np.maximum(weights, 1e-9)))


def _in_other_folds(groups: Integers, folds: Integers, values: Floats, count: int) -> Floats:
    """By group and fold, the sum of the group's values in all the other folds."""
    sums = np.bincount(groups * FOLDS + folds, values, count * FOLDS).reshape(count, FOLDS)
    return np.asarray(sums.sum(axis=1, keepdims=True) - sums, np.float32)
