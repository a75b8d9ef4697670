"""Scores, against the paper's values and against sums done by hand."""

import json
from pathlib import Path

import numpy as np
import pytest
from nudgelab.app.cases.casefile import read_cases
from nudgelab.sim.choice import STOP, Answers, baselines, make_cases, paired_difference, score
from nudgelab.sim.choice.scoring import estimate

PUBLISHED = Path(__file__).parents[2] / "data" / "published-cases.json"


def test_all_900_published_risks():
    diagnostics = [entry["diagnostics"] for entry in json.loads(PUBLISHED.read_text())["episodes"]]
    cases = read_cases(PUBLISHED)
    assert cases.risks.size == 900
    np.testing.assert_allclose(cases.risks, [each["action_risks"] for each in diagnostics], rtol=0, atol=1e-12)
    np.testing.assert_allclose(cases.risk_now, [each["initial_risk"] for each in diagnostics], rtol=0, atol=1e-12)


def test_the_papers_three_values():
    cases = read_cases(PUBLISHED)
    best, fixed = (score(cases, baselines(cases)[name]) for name in ("best", "always Y=0"))
    assert round(cases.risks.mean(), 6) == 0.129469
    assert round(best.risk, 6) == 0.102272
    assert (round(fixed.mean, 6), fixed.best_choices, fixed.counts) == (-0.002666, 100, (0, 300, 0, 0))


def test_only_informative_test_cases_count():
    cases = make_cases(36)
    result = score(cases, np.full(36, STOP))
    assert (result.cases, result.best_choices) == (24, 0)
    assert result.mean == pytest.approx((cases.risk_now - cases.risks.mean(1))[cases.informative].mean())
    assert score(make_cases(3, test=False), [0, 0, 0]) is None


def test_several_answers_to_a_case_are_averaged_first():
    cases = read_cases(PUBLISHED)
    result = score(cases, Answers([7, 7, 7, 2], [0, 1, 2, 1]))
    assert result.mean == pytest.approx((0 + cases.risks[2, 1] - cases.risks[2].mean()) / 2)
    assert (result.cases, result.counts) == (2, (1, 2, 1, 0))


def test_a_paired_difference_uses_the_shared_cases():
    cases = read_cases(PUBLISHED)
    difference = paired_difference(cases, Answers([5, 1, 9], [0, 1, 2]), Answers([1, 3, 5], [2, 2, 1]))
    risks = cases.risks
    assert difference.cases == 2
    assert difference.mean == pytest.approx((risks[5, 0] - risks[5, 1] + risks[1, 1] - risks[1, 2]) / 2)
    assert paired_difference(cases, Answers([0], [0]), Answers([1], [0])) is None


@pytest.mark.parametrize("count", [300, 50_000])
def test_the_interval_is_seeded_and_as_wide_as_theory_says(count):
    values = np.random.default_rng(1).exponential(size=count)
    result, half_width = estimate(values, seed=4), 1.96 * values.std() / count**0.5
    assert result.high - result.mean == pytest.approx(half_width, rel=0.12)
    assert result.mean - result.low == pytest.approx(half_width, rel=0.12)
    assert result == estimate(values, seed=4) != estimate(values, seed=5)


@pytest.mark.parametrize("chooser", [[0, 1], [0, 1, 4], [0, 1, -1], [0.0, 1.0, 2.0], Answers([3], [0])])
def test_a_bad_chooser_is_refused(chooser):
    with pytest.raises(ValueError, match=r"whole number|choices for"):
        score(make_cases(3), chooser)
