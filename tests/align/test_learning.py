import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lexgraph.align.context import flags, learnt_share
from lexgraph.align.learning import FOLDS, UNKNOWN, assignment, estimate, lead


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
    cues, answers = flags([["a"], ["a"], ["b"], ["b"]]), flags([["x"]] * 4)
    shares = learnt_share(cues, answers, np.array([0, 0, 0, 1]), np.arange(4), np.zeros(4, int))
    assert (shares > 0).tolist() == [False, False, True, True]


def test_roles_compete_for_a_target_and_may_get_none():
    assert assignment(np.array([[0.9, 0.8], [0.85, 0.1], [0.05, 0.1]])) == [(0, 1), (1, 0)]
