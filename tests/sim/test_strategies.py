import numpy as np
import pytest
from benchmarks import question as benchmark
from nudgelab import sim
from nudgelab.sim import GRID, strategies
from nudgelab.sim.calm import grid_index
from nudgelab.sim.streams import uniform
from numpy.testing import assert_allclose
from pytest import approx


def stack_of(members):
    return sim.Ensemble(np.zeros((len(members), 0)), np.zeros((len(members), 0)), members)


WANDERING = stack_of(np.random.default_rng(0).normal(0, 0.05, (12, 5, 121)).cumsum(axis=-1))
AGREEING = stack_of(np.zeros((1, 5, 121)))


def test_random_draws_on_from_round_to_round():
    picks = np.hstack([strategies.at_random(np.array([2, 9]), done) for done in range(3)])
    assert_allclose(picks, -3 + 6 * uniform([[902], [909]], np.arange(1, 13)))


@pytest.mark.parametrize("ensembles", [WANDERING, AGREEING])
def test_disagreement_goes_down_the_spread_and_keeps_its_distance(ensembles):
    for spread, picks in zip(ensembles.spread, strategies.by_disagreement(ensembles), strict=True):
        taken = []
        for nudge in GRID[np.argsort(-spread, kind="stable")]:
            if all(abs(nudge - other) >= 0.4 for other in taken):
                taken.append(nudge)
        assert picks.tolist() == taken[:4]


def test_gaps_take_the_farthest_point_with_ties_to_the_lower():
    assert strategies.filling_gaps(np.zeros((1, 1)))[0] == approx([-3, 3, -1.5, 1.5])
    logs = np.random.default_rng(1).uniform(-2, 2, (10, 6))
    for tried, picks in zip(logs.tolist(), strategies.filling_gaps(logs), strict=True):
        for pick in picks:
            assert pick == max(GRID, key=lambda nudge: round(min(abs(nudge - other) for other in tried), 9))
            tried.append(pick)


@pytest.mark.parametrize("ensembles", [WANDERING, AGREEING])
@pytest.mark.parametrize("question", [-3, -2.65, 0, 1.4, 2.6, 3])
def test_question_picks_keep_clear_of_the_question_and_of_each_other(ensembles, question):
    picks = strategies.for_question(ensembles, question)
    assert picks.shape == (len(ensembles.members), 4)
    assert np.isin(picks, GRID).all()
    assert np.diff(np.sort(np.insert(picks, 0, question, axis=1))).min() > 0.4 - 1e-9


@pytest.mark.parametrize("question", [-3, 1.15])
def test_each_question_pick_leaves_the_least_variance_at_the_question(question):
    asked = grid_index(question)
    for members, picks in zip(WANDERING.members[:3], strategies.for_question(WANDERING, question), strict=False):
        prior = (np.cov(members.T, bias=True) + 0.3**2) * np.exp(-(np.subtract.outer(GRID, GRID) ** 2) / 2)

        def variance_left(tried, prior=prior):
            noisy = prior[np.ix_(tried, tried)] + 0.02**2 * np.eye(len(tried))
            return prior[asked, asked] - prior[asked, tried] @ np.linalg.solve(noisy, prior[tried, asked])

        taken = []
        for pick in map(grid_index, picks):
            allowed = [place for place in range(121) if all(abs(place - other) >= 8 for other in (asked, *taken))]
            assert variance_left([*taken, pick]) == approx(min(variance_left([*taken, each]) for each in allowed))
            taken.append(pick)


def test_the_benchmark_shows_a_gain_at_the_question_and_a_loss_elsewhere(capsys):
    benchmark.main(seeds=range(200, 208), questions=[-2.3, -1.1, 2.4])
    rows = {line.split()[0]: line.split()[1:] for line in capsys.readouterr().out.splitlines() if line}
    (_, worst, ratio), (_, rival_worst, _) = (map(float, rows[name][:3]) for name in ("question", "disagreement"))
    assert ratio < 0.6
    assert worst > 2 * rival_worst
