"""Risks and information, against closed forms and a joint table built cell by cell."""

from collections import defaultdict
from itertools import product
from math import log

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from nudgelab.sim.choice import risk, solve, two_bit_problem


def entropy(chance):
    return -sum(part * log(part) for part in (chance, 1 - chance) if part > 0)


def mutual_information(table, first, second):
    pair, left, right = defaultdict(float), defaultdict(float), defaultdict(float)
    for cell, chance in table.items():
        pair[cell[first], cell[second]] += chance
        left[cell[first]] += chance
        right[cell[second]] += chance
    return sum(chance * log(chance / left[a] / right[b]) for (a, b), chance in pair.items() if chance > 0)


def random_problem(seed):
    """Any shape, with certain answers, impossible outcomes and worlds of no weight."""
    rng = np.random.default_rng(seed)
    worlds, experiments, outcomes = rng.integers(1, 6, 3)

    def distributions(*shape):
        values = rng.random(shape) * (rng.random(shape) < 0.7)
        values[..., 0] += 0.01
        return values / values.sum(-1, keepdims=True)

    answers = rng.uniform(-0.2, 1.2, worlds).clip(0, 1)
    return distributions(worlds), answers, distributions(experiments, worlds, outcomes)


@settings(derandomize=True, deadline=None, database=None)
@given(st.integers(0, 10**6))
def test_an_experiments_value_is_the_information_in_a_separately_built_table(seed):
    weights, answers, tables = random_problem(seed)
    values = risk.risk_now(weights, answers) - risk.risks_after(weights, answers, tables)
    for experiment, table in enumerate(tables):
        together = {
            (w, t, o): weights[w] * (answers[w] if t else 1 - answers[w]) * table[w, o]
            for w, t, o in product(range(len(weights)), (0, 1), range(table.shape[1]))
        }
        about_question = pytest.approx(mutual_information(together, 1, 2), abs=1e-12)
        assert values[experiment] == about_question
        assert risk.question_information(weights, answers, tables)[experiment] == about_question
        about_world = pytest.approx(mutual_information(together, 0, 2), abs=1e-12)
        assert risk.world_information(weights, tables)[experiment] == about_world
        assert risk.risk_now(weights, answers) == pytest.approx(mutual_information(together, 0, 1), abs=1e-12)


@settings(derandomize=True, deadline=None, database=None)
@given(st.integers(0, 10**6))
def test_risk_after_is_the_expected_risk_at_the_posterior(seed):
    weights, answers, tables = random_problem(seed)
    posteriors = risk.posteriors(weights, tables)
    expected = (risk.outcome_probabilities(weights, tables) * risk.risk_now(posteriors, answers)).sum(-1)
    np.testing.assert_allclose(posteriors.sum(-1), 1, atol=1e-12)
    np.testing.assert_allclose(risk.risks_after(weights, answers, tables), expected, atol=1e-12)


def test_two_bits():
    problem = two_bit_problem()
    glimpse = log(2) - entropy(0.2)
    assert problem.risk_now == pytest.approx(log(2))
    assert problem.world_information == pytest.approx([log(2), glimpse])
    assert problem.question_information == pytest.approx([0, glimpse])
    assert problem.risks == pytest.approx([log(2), entropy(0.2)])
    assert problem.posteriors[1, 1] == pytest.approx([0.1, 0.1, 0.4, 0.4])
    assert not np.signbit(problem.question_information).any()


def test_a_result_is_frozen_and_leaves_its_inputs_alone():
    weights = np.array([0.5, 0.5])
    problem = solve(weights, [0, 1], [np.eye(2)], worlds="ab", experiments=["look"], outcomes=["ab"])
    with pytest.raises(ValueError, match="read-only"):
        problem.weights[0] = 1
    weights[0] = 1
    assert problem.weights[0] == 0.5


@pytest.mark.parametrize(
    ("weights", "answers", "tables", "cause"),
    [
        ([0.5, 0.6], [0, 1], [np.eye(2)], "weights must be"),
        ([0.5, 0.5], [0, np.nan], [np.eye(2)], "answers must"),
        ([0.5, 0.5], [0, 1], [[[2, -1], [0, 1]]], "tables must be"),
        ([0.5, 0.5], [0, 1], np.eye(2), "for each world"),
    ],
)
def test_solve_refuses_what_is_not_a_problem(weights, answers, tables, cause):
    with pytest.raises(ValueError, match=cause):
        solve(weights, answers, tables, worlds="ab", experiments=["look"], outcomes=["ab"])
