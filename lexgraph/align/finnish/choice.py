"""A conditional logit: the chance of each option, or of none, from a weighted sum of its features."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import minimize

Features = dict[str, float]
Vector = NDArray[np.float64]


class Lesson(NamedTuple):
    options: Sequence[Features]  # the caller includes "none" as an option
    right: Sequence[int]  # any of these positions is a right answer


def fit(lessons: Sequence[Lesson], prior: Mapping[str, float], stiffness: float = 1.0) -> Features:
    """The likeliest weights near the prior ones, which stand when there is nothing to learn from."""
    if not lessons:
        return dict(prior)
    column = {name: index for index, name in enumerate(prior)}
    sizes = [len(lesson.options) for lesson in lessons]
    starts = np.cumsum([0, *sizes[:-1]])
    matrix = np.zeros((sum(sizes), len(column)))
    right = np.zeros(sum(sizes))
    for start, lesson in zip(starts.tolist(), lessons, strict=True):
        right[[start + position for position in lesson.right]] = 1
        for row, option in enumerate(lesson.options, start):
            for name, value in option.items():
                matrix[row, column[name]] = value
    centre = np.array(list(prior.values()), dtype=float)

    def loss(weights: Vector) -> tuple[float, Vector]:
        scores = matrix @ weights
        odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, starts), sizes)) + 1e-300
        total, good = np.add.reduceat(odds, starts), np.add.reduceat(odds * right, starts)
        slope = odds / np.repeat(total, sizes) - odds * right / np.repeat(good, sizes)
        drift = weights - centre
        return np.log(total / good).sum() + stiffness * drift @ drift / 2, slope @ matrix + stiffness * drift

    best = minimize(loss, centre, jac=True, method="L-BFGS-B", options={"ftol": 1e-12}).x
    # Rounded, so that the last bits of a machine's arithmetic do not reach the graph.
    return {name: round(float(weight), 2) for name, weight in zip(prior, best, strict=True)}


def score(features: Features, weights: Mapping[str, float]) -> float:
    return sum(weights[name] * value for name, value in features.items())


def chances(scores: Sequence[float]) -> list[float]:
    odds = np.exp(np.array(scores) - max(scores))
    return list(map(float, odds / odds.sum()))
