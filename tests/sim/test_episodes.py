import numpy as np
import pytest
from nudgelab import sim
from nudgelab.sim.episodes import make_episodes
from nudgelab.sim.log import EPISODES_AT_ONCE
from nudgelab.sim.streams import normal
from nudgelab.sim.world import LESSON_WORLD
from numpy.testing import assert_allclose, assert_array_equal
from pytest import approx


@pytest.mark.parametrize("watched", [1, 4, 16])
def test_the_belief_is_calibrated(watched):
    seen = make_episodes(sim.LogSetup(watched=watched, seed=3), np.arange(20_000))
    assert np.mean((seen.wind - seen.belief) ** 2) == approx(LESSON_WORLD.belief_variance(watched), rel=0.04)
    assert np.polyfit(seen.belief, seen.wind, 1) == approx([1, 0], abs=0.02)


def test_a_seed_moves_every_stream_by_a_hundred():
    seen, stream = make_episodes(sim.LogSetup(seed=999_999), np.array([12])), 7 + 100 * 999_999
    assert seen.wind == approx(0.3 * normal(stream, [8 * 12 + 4]))
    assert seen.kicks_before[:, 0] == approx(0.03 * normal(1000003 * stream + 12, [1, 5, 9, 13]))
    assert seen.kicks_after[:2, 0] == approx(0.03 * normal(1000003 * stream + 500012, [1, 5]))


def test_a_longer_log_extends_a_shorter_one():
    short, long = (sim.make_log(episodes=EPISODES_AT_ONCE + more, noise=1.5) for more in (10, 900))
    assert_allclose(long.distance[: len(short.distance)], short.distance, atol=1e-12)
    assert len(np.unique(long.wind)) == len(long.wind)


def test_the_operator_cancels_the_wind_and_the_coin_ignores_it():
    operator, coin = sim.make_log(noise=0), sim.make_log(who="coin", noise=1)
    assert_allclose(LESSON_WORLD.nudge_gain * operator.nudge, -LESSON_WORLD.wind_gain * operator.wind, atol=1e-12)
    assert_array_equal(coin.wind, operator.wind)
    assert abs(np.corrcoef(coin.nudge, coin.wind)[0, 1]) < 0.1
