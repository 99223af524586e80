"""Sparse matrices and embeddings, for the features that only a build computes."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import chain
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.utils.extmath import randomized_svd

from lexgraph.align.learning import FOLDS, Bag, Floats, Integers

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
