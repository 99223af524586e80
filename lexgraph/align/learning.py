"""The one learner behind every question that the aligner asks, and what a trained model needs to answer.

An edit loads trained models, and must be quick. So this imports only NumPy, and scikit-learn only to train.
"""

import copy
import itertools
import warnings
import zlib
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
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
# With fewer examples of its rarest answer, the network would learn noise, and the linear model stands.
_LEAST_FOR_A_NETWORK = 30
_ENOUGH_FOR_A_LINE = 50_000  # examples, beyond which the linear model gains nothing
_PLAINLY_FALSE = -5  # log odds, under one in a hundred


class Layer(NamedTuple):
    """Like all within a classifier, it takes and gives a column for each example."""

    weights: Floats
    bias: Floats

    def __call__(self, table: Floats) -> Floats:
        scores = self.weights.astype(float) @ table
        scores += self.bias[:, None]
        return np.asarray(scores)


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
        table = self._scaled(features, (1 if len(self._seen) == 2 else len(self._seen)) + len(rivals))
        stride = 1 + known.sum() // _ENOUGH_FOR_A_LINE
        sample = np.concatenate([np.flatnonzero(answers == answer)[::stride] for answer in self._seen])
        self._linear = _logistic_regression(table[: len(features), sample], answers[sample], C=0.5, tol=1e-3)
        _, is_open = self._add_leads(table, rivals)
        taught, held_out = known & is_open & (folds != 0), known & is_open & (folds == 0)
        are_whole = all(len(np.unique(answers[part])) == len(self._seen) for part in (taught, held_out))
        if counts.min() >= _LEAST_FOR_A_NETWORK and are_whole:
            self._network = _network(table[:, taught], answers[taught])
            self._calibration = _logistic_regression(self._log_odds(table, held_out), answers[held_out])

    def probabilities(self, features: Features, rivals: Sequence[Integers] = ()) -> Floats:
        """A column for each answer. They are all zero if there was nothing to learn from."""
        found = np.zeros((self._classes, len(next(iter(features.values())))))
        if len(self._seen) > 1 and found.size:
            table = self._scaled(features, len(self._linear.bias) + len(rivals))
            scores, is_open = self._add_leads(table, rivals)
            if self._network and is_open.any():
                scores[:, is_open] = self._calibration(self._log_odds(table, is_open))
            found[self._seen] = _softmax(scores)
        # Rounded, so that the last bits, which vary with the machine and the batch, do not reach the graph.
        return found.round(3).T

    def _scaled(self, features: Features, spare: int) -> Floats:
        """Clipped, as a rare feature would otherwise stand dozens of deviations out. Spare rows follow."""
        table = np.empty((len(features) + spare, len(next(iter(features.values())))), np.float32)
        for row, values, mean, spread in zip(
            table, features.values(), self._mean, self._spread, strict=False
        ):
            row[:] = values
            row -= mean
            row /= spread
            row.clip(-6, 6, out=row)
        return table

    def _add_leads(self, table: Floats, rivals: Sequence[Integers]) -> tuple[Floats, Flags]:
        """Fills the spare rows. It gives the linear scores, and which examples are not plainly false."""
        features, spare = np.split(table, [len(self._mean)])
        scores = np.hstack([self._linear(features[:, batch]) for batch in batches(table.shape[1])])
        spare[:] = np.vstack([scores, *(lead(scores[0], groups) for groups in rivals)]) / 3
        return scores, scores.max(axis=0) > _PLAINLY_FALSE

    def _log_odds(self, table: Floats, wanted: Flags) -> Floats:
        hidden, output = self._network
        layers = (hidden(table[:, batch].compress(wanted[batch], axis=1)) for batch in batches(len(wanted)))
        scores = np.hstack([output(np.maximum(layer, 0, out=layer)) for layer in layers])
        return np.asarray(np.log(_softmax(scores) + 1e-6))


def batches(count: int, size: int = 1024) -> Iterator[slice]:
    """By default so small that the work on one stays in the processor's cache."""
    return (slice(start, start + size) for start in range(0, count, size))


def _softmax(scores: Floats) -> Floats:
    """A single row is the log odds of the second of two answers."""
    if len(scores) == 1:
        second = 1 / (1 + np.exp(-scores.clip(-50, 50)))
        return np.vstack([1 - second, second])
    odds = np.exp(scores - scores.max(axis=0))
    return np.asarray(odds / odds.sum(axis=0))


def _logistic_regression(table: Floats, answers: Integers, **settings: float) -> Layer:
    from sklearn.linear_model import LogisticRegression

    model = LogisticRegression(max_iter=500, **settings).fit(table.T, answers)
    return Layer(model.coef_, model.intercept_)


def _network(table: Floats, answers: Integers) -> list[Layer]:
    """The fewer the examples, the stronger the regularisation and the more passes over them."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.neural_network import MLPClassifier

    count = len(answers)
    network = MLPClassifier(
        (32,),
        alpha=min(10_000 / count, 2),
        batch_size=min(256, count),
        learning_rate_init=0.002,
        max_iter=int(np.clip(400_000 / count, 6, 60)),
        random_state=0,
    )
    # It is stopped early on purpose.
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network.fit(table.T, answers)
    return [Layer(weights.T, bias) for weights, bias in zip(network.coefs_, network.intercepts_, strict=True)]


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

    def __init__(self, bags: Iterable[Bag], words: Collection[str] = ()) -> None:
        """The `words` get the first columns, so that two of these can agree on them."""
        bags = list(bags)
        column = defaultdict(itertools.count(len(words)).__next__, zip(words, itertools.count()))
        columns = np.fromiter(map(column.__getitem__, itertools.chain.from_iterable(bags)), np.int32)
        self.words, self.columns = list(column), columns.astype(np.min_scalar_type(len(column)))
        self.values = np.fromiter(itertools.chain.from_iterable(bag.values() for bag in bags), np.float32)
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
        """`cues` and `folds` are by row. `rows` lists an example once for each of its answers.

        An answer is of several kinds, such as a role's label and its tag: `answers` has a row for each kind.
        """
        self._cues, self._folds, self._rows, self._answers = cues, folds, rows, answers
        distinct = np.unique(rows)
        places, columns, values = cues.entries(distinct)
        self._totals = _in_other_folds(columns, folds[distinct][places], values, len(cues.words))

    def of(self, cues: Bags, folds: Integers, rows: Integers, targets: Integers) -> Iterator[Floats]:
        """For each kind, row and target: the root of the mean share over the row's cues, which may be new."""
        places, columns, values = cues.entries(rows)
        width, fold = len(cues.words), folds[rows][places]
        weights = np.maximum(np.bincount(places, values, len(rows)), 1e-9)
        for answers, asked in zip(self._answers, targets.astype(int), strict=True):
            cells, shares = self._table(answers, asked, width)
            own = shares[_places(cells, asked[places] * width + columns), fold]
            yield np.sqrt(np.bincount(places, own * values, len(rows)) / weights)

    def _table(self, answers: Integers, asked: Integers, width: int) -> tuple[Integers, Floats]:
        """The asked answers with their examples' cues, each as one number, and its shares by fold."""
        wanted = np.isin(answers, asked)
        rows = self._rows[wanted]
        places, columns, values = self._cues.entries(rows)
        cells, cell = np.unique(answers[wanted][places].astype(int) * width + columns, return_inverse=True)
        counts = _in_other_folds(cell, self._folds[rows][places], values, len(cells))
        return cells, np.vstack([counts / (self._totals[cells % width] + 1), np.zeros(FOLDS)])


def _in_other_folds(groups: Integers, folds: Integers, values: Floats, count: int) -> Floats:
    """By group and fold, the sum of the group's values in all the other folds."""
    sums = np.bincount(groups * FOLDS + folds, values, count * FOLDS).reshape(count, FOLDS)
    return np.asarray(sums.sum(axis=1, keepdims=True) - sums, np.float32)
