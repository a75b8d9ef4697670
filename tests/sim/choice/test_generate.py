"""Made cases obey each of the paper's rules."""

from collections import Counter

import numpy as np
import pytest
from nudgelab.sim.choice import make_cases, make_contrasting_cases, standard_cases


def assert_informative(problem):
    best, second, _ = sorted(problem.risks)
    assert problem.risks.mean() - best >= 0.01
    assert problem.risk_now - second >= 0.0001


def test_every_case_obeys_the_rules():
    cases = make_cases(180, seed=5)
    assert cases.joint.min() >= 0.0002
    np.testing.assert_allclose(cases.joint.sum(1), 1, atol=1e-14)
    for index in range(len(cases)):
        problem = cases.problem(index)
        assert len(set(problem.worlds)) == len(problem.worlds)
        assert problem.weights == pytest.approx(1 / len(problem.worlds))
        assert np.ptp(problem.answers) >= 0.08
        if cases.informative[index]:
            assert_informative(problem)
        else:
            assert np.ptp(problem.risks) <= 0.0001


def test_tables_come_from_bounded_spin_products():
    hadamard = np.kron(np.kron([[1, 1], [1, -1]], [[1, 1], [1, -1]]), [[1, 1], [1, -1]])
    theta = np.abs(np.log(make_cases(450).joint) @ hadamard / 8)[:, 1:]
    assert theta.max() <= 1.2
    assert theta.max(axis=0).min() > 1.1


def test_a_set_is_balanced_within_each_number_of_worlds():
    cases = make_cases(450, seed=1)
    kinds = np.where(cases.informative, cases.risks.argmin(1), 3).tolist()
    sizes = (cases.prior > 0).sum(1).tolist()
    expected = {(size, kind): 75 if kind == 3 else 50 for size in (2, 3) for kind in range(4)}
    assert Counter(zip(sizes, kinds, strict=True)) == expected
    assert kinds[:18] != kinds[18:36]


@pytest.mark.parametrize("count", [1, 2, 7, 20, 100])
def test_any_count_is_balanced_within_one_case(count):
    cases = make_cases(count)
    assert len(cases) == count
    assert abs((~cases.informative).sum() - count / 3) < 1
    assert abs(((cases.prior > 0).sum(1) == 2).sum() - count / 2) < 1
    assert np.ptp(np.bincount(cases.risks.argmin(1)[cases.informative], minlength=3)) <= 1


def test_the_seed_and_split_settle_the_set():
    first = make_cases(18, seed=3)
    np.testing.assert_array_equal(first.joint, make_cases(18, seed=3).joint)
    development = make_cases(18, seed=3, test=False)
    assert not development.scored.any()
    for other in make_cases(18, seed=4), development:
        assert not np.isin(other.joint, first.joint).any()


def test_contrasting_cases_split_the_two_kinds_of_information():
    cases = make_contrasting_cases(6, seed=2)
    assert np.bincount(cases.risks.argmin(1)).tolist() == [2, 2, 2]
    for problem in map(cases.problem, range(6)):
        assert_informative(problem)
        for_question, for_world = problem.question_information.argmax(), problem.world_information.argmax()
        assert problem.question_information[for_question] - problem.question_information[for_world] >= 0.01
        assert problem.world_information[for_world] - problem.world_information[for_question] >= 0.02


@pytest.mark.parametrize(("count", "seed"), [(-1, 0), (2.5, 0), (3, -1)])
def test_a_bad_count_or_seed_is_refused(count, seed):
    for make in make_cases, make_contrasting_cases:
        with pytest.raises(ValueError, match="must be a whole number"):
            make(count, seed)


def test_the_standard_cases_are_those_that_released_links_answer():
    cases = standard_cases()
    risks_of_y_0 = [0.148275, 0.166852, 0.15258, 0.131338, 0.07861, 0.39005]
    risks_of_y_0 += [0.029861, 0.102385, 0.031743, 0.073642, 0.079653, 0.039709]
    np.testing.assert_allclose(cases.risks[:, 1], risks_of_y_0, rtol=0, atol=1e-6)
    assert cases.risks[cases.scored].argmin(axis=1).tolist() == [0, 2, 2, 1, 1, 2, 1, 0, 0, 1, 0]
    assert np.flatnonzero(~cases.scored).tolist() == [6]
