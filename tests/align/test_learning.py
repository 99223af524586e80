from itertools import permutations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

from lexgraph.align.context import nearest, unit_vectors
from lexgraph.align.inference import clusters_of
from lexgraph.align.learning import FOLDS, UNKNOWN, Bags, Shares, assignment, estimate, lead
from lexgraph.model import SUGGESTED


@given(st.lists(st.tuples(st.integers(-4, 4), st.integers(0, 3)), min_size=1))
def test_a_lead_is_over_the_best_other_row_of_the_group(rows):
    scores, groups = map(np.array, zip(*rows, strict=True))
    others = [
        [s for j, (s, g) in enumerate(rows) if g == group and j != i] for i, (_, group) in enumerate(rows)
    ]
    due = [score - max(own) if own else 10 for score, own in zip(scores, others, strict=True)]
    assert lead(scores.astype(float), groups).tolist() == due


def test_probabilities_are_calibrated_on_rows_that_were_not_taught():
    random = np.random.default_rng(0)
    x, y = random.normal(size=(2, 12_000))
    truth = 1 / (1 + np.exp(-2 * x * y))  # which no line can fit
    answers = np.where(np.arange(len(x)) < 8000, random.random(len(x)) < truth, UNKNOWN)
    found = estimate({"x": x, "y": y}, answers, np.arange(len(x)) % FOLDS)
    assert np.abs(found - truth)[8000:].mean() < 0.05


@pytest.mark.parametrize("answers", [[UNKNOWN, UNKNOWN], [1, UNKNOWN], [0, 0]])
def test_with_nothing_to_learn_from_nothing_is_claimed(answers):
    assert estimate({"x": [0, 1]}, np.array(answers), np.array([0, 1])).tolist() == [0, 0]


def test_a_row_learns_nothing_from_its_own_fold():
    cues, folds, rows = Bags({word: 1} for word in "aabb"), np.array([0, 0, 0, 1]), np.arange(4)
    answers = np.zeros((1, 4), int)
    [shares] = Shares(cues, folds, rows, answers).of(cues, folds, rows, answers)
    assert (shares > 0).tolist() == [False, False, True, True]


def test_roles_compete_for_a_target_and_may_get_none():
    assert assignment(np.array([[0.9, 0.8], [0.85, 0.1], [0.05, 0.1]])) == [(0, 1), (1, 0)]


@given(st.integers(0, 6), st.integers(0, 8), st.integers(0, 1000))
def test_an_assignment_is_the_best_one(rows, columns, seed):
    table = np.random.default_rng(seed).random((rows, columns)) ** 2
    worth = np.where(table >= SUGGESTED, table, 0)
    cells = assignment(table)
    assert len(cells) == len(dict(cells)) == len({column for _, column in cells})
    best = worth[linear_sum_assignment(worth, maximize=True)].sum()
    assert sum(table[cell] for cell in cells) == pytest.approx(best)


@pytest.mark.parametrize("others", [0, 3, 13, 500])
def test_the_nearest_are_those_that_a_full_sort_finds(others):
    vectors = unit_vectors(np.random.default_rng(0).normal(size=(300 + others, 8)))
    found, _ = nearest(vectors[:300], vectors[300:], 5)
    assert found.tolist() == np.argsort(-vectors[:300] @ vectors[300:].T)[:, :5].tolist()


@pytest.mark.parametrize("order", list(permutations(range(3))))
def test_of_two_labelled_partners_a_roleset_joins_the_commoner(order):
    relatedness, labels = np.array([[1, 1, 1], [1, 1, 0.1], [1, 0.1, 1]]), [20, 10, 1]
    largest, _ = clusters_of(relatedness[np.ix_(order, order)], [labels[n] for n in order])
    assert {order[at] for at in largest} == {0, 1}
