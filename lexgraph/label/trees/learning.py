"""A trained labeller: linear models over hashed features, which scikit-learn fits and NumPy alone applies."""

import warnings
import zipfile
from array import array
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple
from zlib import crc32

import numpy as np
from numpy.typing import NDArray

from lexgraph.annotations.conllu import Layout
from lexgraph.label.model_file import read_model, stored_senses, write_model
from lexgraph.label.senses import Aliases, Sense

Floats = NDArray[np.float32]

_MIXER = np.uint32(0x9E3779B1)
_PRODUCTS_AT_ONCE = 50_000
_NEGLIGIBLE = 0.015  # dropping such weights halves a model, at no cost in F1

# Weights mean nothing under other features: raise this with any change to what the models see.
FORMAT_VERSION = 1


def bag(features: Iterable[str]) -> bytes:
    """Their 32-bit hashes. Bags are joined with `+`."""
    return array("I", map(crc32, map(str.encode, features))).tobytes()


UNIT = bag([""])


class FeatureRows:
    """Each row is a sum of products of two bags of features, so that no pair has to be spelt out as text."""

    def __init__(self) -> None:
        self._products: list[tuple[bytes, bytes, float]] = []
        self._ends = [0]

    def __len__(self) -> int:
        return len(self._ends) - 1

    def add(self, *products: tuple[bytes, bytes, float]) -> None:
        """A row of (bag, bag, the value of each of their pairs)."""
        self._products += products
        self._ends.append(len(self._products))

    def entries(self) -> tuple[NDArray[np.int64], NDArray[np.uint32], Floats]:
        """Where each row's entries end, and their hashes and values."""
        starts = range(0, len(self._products) + 1, _PRODUCTS_AT_ONCE)
        parts = [_multiplied(self._products[start : start + _PRODUCTS_AT_ONCE]) for start in starts]
        sizes, hashes = (np.concatenate(column) for column in zip(*parts, strict=True))
        values = np.array([value for _, _, value in self._products], np.float32)
        return np.append(0, sizes.cumsum())[self._ends], hashes, values.repeat(sizes)


def _multiplied(products: list[tuple[bytes, bytes, float]]) -> tuple[NDArray[Any], NDArray[Any]]:
    """How many pairs each product has, and the hashes of them all."""
    left, heights = _unpacked([product[0] for product in products])
    right, widths = _unpacked([product[1] for product in products])
    # Each feature on the left is followed through the whole of its bag on the right.
    runs, firsts = widths.repeat(heights), (widths.cumsum() - widths).repeat(heights)
    places = np.arange(runs.sum()) + (firsts - runs.cumsum() + runs).repeat(runs)
    return heights * widths, (left * _MIXER).repeat(runs) + right[places]


def _unpacked(bags: list[bytes]) -> tuple[NDArray[np.uint32], NDArray[np.int64]]:
    return np.frombuffer(b"".join(bags), np.uint32), np.array(list(map(len, bags)), np.int64) // len(UNIT)


def probabilities(log_odds: Floats) -> Floats:
    result: Floats = 1 / (1 + np.exp(-log_odds.clip(-30, 30)))
    return result


class Linear(NamedTuple):
    keys: NDArray[np.uint32]  # sorted, and never empty
    weights: Floats  # a row for each key, a column for each class

    def scores(self, rows: FeatureRows) -> Floats:
        """Log odds: a row for each row, a column for each class."""
        ends, hashes, values = rows.entries()
        if not rows:
            return self.weights[:0]
        places = _places(self.keys, hashes)
        values *= self.keys[places] == hashes
        totals: Floats = np.add.reduceat(self.weights[places] * values[:, None], ends[:-1])
        return totals


def _places(keys: NDArray[np.uint32], hashes: NDArray[np.uint32]) -> NDArray[np.int64]:
    """Where each hash is among the keys, if it is there. A search in order stays in the cache."""
    # Sorting numbers that carry their position is several times as fast as `argsort`.
    packed = np.sort(hashes.astype(np.uint64) << np.uint64(32) | np.arange(len(hashes), dtype=np.uint64))
    places = np.empty(len(hashes), np.int64)
    places[packed.astype(np.uint32)] = keys[:-1].searchsorted((packed >> np.uint64(32)).astype(np.uint32))
    return places


def fit_classes(
    rows: FeatureRows, targets: Sequence[int], classes: int, strength: float, seed: int
) -> Linear:
    """Each class against the rest. Greater `strength` trusts the data more."""
    keys, matrix = _matrix(rows)
    columns = [_fit(matrix, np.asarray(targets) == target, strength, seed) for target in range(classes)]
    return _pruned(keys, np.stack(columns, axis=1))


def fit_ranking(rows: FeatureRows, pairs: Sequence[tuple[int, int]], strength: float, seed: int) -> Linear:
    """One score, which is to be greater for the first row of each pair than for the second."""
    keys, matrix = _matrix(rows)
    ordered = np.array(pairs, np.int64).reshape(-1, 2)
    # The learner needs two classes, so every other pair is turned round.
    turned = np.arange(len(ordered)) % 2 == 1
    ordered[turned] = ordered[turned, ::-1]
    matrix = matrix[ordered[:, 0]] - matrix[ordered[:, 1]]
    return _pruned(keys, _fit(matrix, ~turned, strength, seed)[:, None])


def _matrix(rows: FeatureRows) -> tuple[NDArray[np.uint32], Any]:
    from scipy.sparse import csr_matrix

    ends, hashes, values = rows.entries()
    ordered = np.sort(hashes)
    keys = np.append(np.uint32(0), ordered[np.diff(ordered, prepend=np.uint32(0)) > 0])
    columns = np.concatenate([_places(keys, part).astype(np.int32) for part in np.array_split(hashes, 16)])
    matrix = csr_matrix((values, columns, ends), shape=(len(rows), len(keys)))
    matrix.sum_duplicates()
    return keys, matrix


def _fit(matrix: Any, targets: NDArray[np.bool_], strength: float, seed: int) -> Floats:
    from scipy.sparse import csr_matrix, vstack
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression

    if len(set(targets.tolist())) < 2:
        # Empty rows move no weight, and give the learner the two classes that it insists on.
        matrix = vstack([matrix, csr_matrix((2, matrix.shape[1]), dtype=np.float32)], format="csr")
        targets = np.append(targets, [True, False])
    learner = LogisticRegression(
        C=strength, solver="liblinear", dual=True, fit_intercept=False, tol=0.1, random_state=seed
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        weights: Floats = learner.fit(matrix, targets).coef_[0].astype(np.float32)
    return weights


def _pruned(keys: NDArray[np.uint32], weights: Floats) -> Linear:
    kept = np.abs(weights).max(axis=1) > _NEGLIGIBLE
    kept[0] = True
    return Linear(keys[kept], weights[kept])


class Conventions(NamedTuple):
    """What the training corpus does in its own way."""

    layout: Layout
    lexicon: str  # a key prefix
    borrows: bool
    spreads: bool  # an argument's label is repeated on its conjuncts
    idle_paths: list[str]  # those that almost never lead to an argument
    seen: dict[str, int]  # instances of each roleset
    modifiers: list[str]
    prefixes: list[str]
    release: str = ""  # of PropBank, if that is the lexicon

    @property
    def classes(self) -> dict[str, int]:
        """How many scores each stage gives."""
        single = dict.fromkeys(("predicate", "sense", "argument", "role"), 1)
        return single | {"modifier": len(self.modifiers), "prefix": len(self.prefixes)}


class Model(NamedTuple):
    conventions: Conventions
    senses: dict[str, Sense]
    aliases: Aliases
    stages: dict[str, Linear]


def save(model: Model, file: BinaryIO) -> None:
    """The same model gives the same bytes."""
    members = {}
    for name, stage in model.stages.items():
        members[f"{name}.keys"] = stage.keys.astype("<u4").tobytes()
        members[f"{name}.weights"] = stage.weights.astype("<f2").tobytes()
    header = {"conventions": model.conventions._asdict(), "aliases": model.aliases}
    write_model(file, FORMAT_VERSION, header | {"senses": list(model.senses.values())}, members)


def load(path: Path) -> Model:
    with read_model(path, FORMAT_VERSION) as (header, archive):
        conventions = Conventions(**header["conventions"])
        stages = dict(_stages(archive, conventions.classes))
        return Model(conventions, stored_senses(header["senses"]), header["aliases"], stages)


def _stages(archive: zipfile.ZipFile, classes: Mapping[str, int]) -> Iterator[tuple[str, Linear]]:
    for name, count in classes.items():
        keys = np.frombuffer(archive.read(f"{name}.keys"), "<u4")
        weights = np.frombuffer(archive.read(f"{name}.weights"), "<f2").reshape(len(keys), count)
        if not weights.size:
            raise ValueError(name)
        yield name, Linear(keys, weights.astype(np.float32))
