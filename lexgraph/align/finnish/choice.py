"""A conditional logit: which one of several options is chosen, by a softmax over their weighted features."""

import numpy as np
from scipy import optimize

from lexgraph.align.learning import Features, Flags, Floats, Integers

_PENALTY = 2  # on the squared weights


class Choice:
    """Options with the same number in `groups` compete. Each group of examples needs a chosen one."""

    def __init__(self, features: Features, groups: Integers, is_chosen: Flags) -> None:
        table = _table(features)
        due = is_chosen / np.bincount(groups, is_chosen)[groups]

        def loss(weights: Floats) -> tuple[float, Floats]:
            logs = _log_softmax(table @ weights, groups)
            slope = (np.exp(logs) - due) @ table + _PENALTY * weights
            return float(_PENALTY * weights @ weights / 2 - due @ logs), slope

        self._weights = optimize.minimize(loss, np.zeros(len(features)), jac=True, method="L-BFGS-B").x

    def log_probabilities(self, features: Features, groups: Integers) -> Floats:
        # Rounded, so that the last bits of a machine's arithmetic do not decide between equals.
        return _log_softmax(_table(features) @ self._weights, groups).round(2)


def _table(features: Features) -> Floats:
    return np.array(list(features.values()), float).T


def _log_softmax(scores: Floats, groups: Integers) -> Floats:
    best = np.full(groups.max(initial=0) + 1, -np.inf)
    np.maximum.at(best, groups, scores)
    behind = scores - best[groups]
    return np.asarray(behind - np.log(np.bincount(groups, np.exp(behind))[groups]))
