"""Log-linear models, fitted at build time to the sources' own links.

Each weight is drawn towards a prior guess. A whole lexicon outvotes the guess; a sample of ten rolesets
leaves it standing, so no size of lexicon is a special case.
"""

from collections.abc import Iterable, Mapping
from types import MappingProxyType
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, sparse, special

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]
Matrix = Any  # scipy's sparse arrays have no annotations
Bag = Mapping[str, float]
NOTHING: Mapping[str, Any] = MappingProxyType({})


def matrix(bags: Iterable[Bag], columns: dict[str, int], *, grow: bool = True) -> Matrix:
    """A row for each bag. Unknown names get new columns, or without `grow` are left out."""
    indices: list[int] = []
    values: list[float] = []
    ends = [0]
    for bag in bags:
        for name, value in bag.items():
            if grow or name in columns:
                indices.append(columns.setdefault(name, len(columns)))
                values.append(value)
        ends.append(len(indices))
    parts = np.array(values, np.float32), np.array(indices, np.int32), np.array(ends, np.int32)
    return sparse.csr_array(parts, shape=(len(ends) - 1, len(columns)))


def scaled(rows: Matrix, factors: Floats) -> Matrix:
    return sparse.csr_array(sparse.diags_array(factors.astype(np.float32)) @ rows)


def shares(rows: Matrix) -> Matrix:
    return scaled(rows, 1 / np.maximum(rows.sum(axis=1), 1e-9))


def unit_vectors(bags: Iterable[Bag], *, by_rarity: bool = False) -> Matrix:
    return unit_rows(matrix(bags, {}), by_rarity=by_rarity)


def unit_rows(rows: Matrix, *, by_rarity: bool = False) -> Matrix:
    """Rows whose products are cosines. `by_rarity` weights each column by its inverse document frequency."""
    if by_rarity:
        holders = np.bincount(rows.indices, minlength=rows.shape[1])
        rows = rows @ sparse.diags_array(
            np.log((1 + rows.shape[0]) / np.maximum(holders, 1)).astype(np.float32)
        )
    return scaled(rows, 1 / np.maximum(np.sqrt(rows.multiply(rows).sum(axis=1)), 1e-9))


def paired_products(left: Matrix, right: Matrix) -> Floats:
    return np.asarray(left.multiply(right).sum(axis=1))


def best_in_group(values: Floats, groups: Integers) -> Floats:
    best = np.full(groups.max(initial=0) + 1, -np.inf, values.dtype)
    np.maximum.at(best, groups, values)
    return best[groups]


def softmax_in_group(scores: Floats, groups: Integers) -> Floats:
    odds = np.exp(scores - best_in_group(scores, groups))
    return np.asarray(odds / np.bincount(groups, odds)[groups])


def fit_odds(features: Floats, true: Flags, prior: Floats) -> Floats:
    """Weights for the log odds that a row is true."""
    weights = prior.astype(float)
    features = features.astype(float)

    def loss(weights: Floats) -> tuple[float, Floats]:
        scores = features @ weights
        cost = np.logaddexp(0, scores).sum() - scores[true].sum() + ((weights - prior) ** 2).sum() / 2
        return cost, features.T @ (special.expit(scores) - true) + weights - prior

    def curvature(weights: Floats) -> Floats:
        chances = special.expit(features @ weights)
        return np.asarray((features.T * (chances * (1 - chances))) @ features + np.eye(len(prior)))

    found = optimize.minimize(loss, weights, jac=True, hess=curvature, method="trust-exact", tol=0.05)
    return np.asarray(found.x)


def fit_choice(features: Matrix, groups: Integers, right: Flags, prior: Floats, firmness: Floats) -> Floats:
    """Weights for choosing one row of each group. Where several rows are `right`, any one of them will do."""

    def loss(weights: Floats) -> tuple[float, Floats]:
        chances = softmax_in_group(features @ weights, groups)
        hit = np.maximum(np.bincount(groups, chances * right), 1e-300)
        drift = firmness * (weights - prior)
        cost = -np.log(hit[np.bincount(groups) > 0]).sum() + drift @ (weights - prior) / 2
        return cost, features.T @ (chances - chances * right / hit[groups]) + drift

    if not len(groups):
        return prior
    options = {"maxiter": 40, "maxcor": 6}
    return np.asarray(optimize.minimize(loss, prior, jac=True, method="L-BFGS-B", options=options).x)


def pick(table: Matrix, rows: Integers, columns: Integers) -> Floats:
    table.sort_indices()
    return np.asarray(table[rows, columns]) if len(rows) else np.zeros(0)


def crossed(left: Matrix, right: Matrix) -> Matrix:
    """Row by row, the product of each entry on the left with each on the right."""
    left.eliminate_zeros()
    counts = np.diff(left.indptr) * np.diff(right.indptr)
    ends = np.concatenate([[0], np.cumsum(counts)])
    row = np.repeat(np.arange(len(counts)), counts)
    i, j = np.divmod(np.arange(len(row)) - ends[row], np.diff(right.indptr)[row])
    i, j = i + left.indptr[row], j + right.indptr[row]
    parts = left.data[i] * right.data[j], left.indices[i] * right.shape[1] + right.indices[j], ends
    return sparse.csr_array(parts, shape=(len(counts), left.shape[1] * right.shape[1]))
