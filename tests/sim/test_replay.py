import numpy as np
import pytest
from nudgelab import sim
from numpy.testing import assert_allclose
from pytest import approx

TWINS = [-3, 0, 1, 3]


@pytest.mark.parametrize("walls", [True, False])
@pytest.mark.parametrize("seed", range(4))
def test_a_replay_is_the_logged_episode_and_its_split_sums_to_the_distance(seed, walls):
    settings = {"seed": seed, "walls": walls, "noise": seed / 2, "watched": 1 + 5 * seed}
    log, bounces = sim.make_log(**settings), 0
    for episode in 0, 41, 999:
        replay, free = (sim.replay(episode, TWINS, **settings | more) for more in ({}, {"walls": False}))
        logged = log.nudge[episode], log.distance[episode], log.wind[episode], log.belief[episode]
        assert (replay.nudges[0], replay.distances[0], replay.wind, replay.belief_mean[-1]) == approx(logged)
        assert replay.split.sum(axis=0) == approx(replay.distances)
        assert replay.split[-1] == approx(replay.distances - free.distances, abs=1e-12)
        assert_allclose(replay.positions[replay.times == 0], log.position[episode])
        assert replay.times[[0, -1]] == approx([-0.1 * settings["watched"], 2])
        bounces += np.count_nonzero(replay.split[-1])
    assert bool(bounces) == walls


def test_twins_differ_by_their_nudge_alone():
    replay = sim.replay(3, TWINS, walls=False)
    assert_allclose(np.ptp(replay.split[[0, 2, 3]], axis=1), 0, atol=1e-12)
    readouts, change = replay.readouts(slope=0.5, twin=4), 3 - replay.nudges[0]
    assert (readouts["true_difference"], readouts["model_difference"]) == approx((sim.TRUE_EFFECT * change, change / 2))
    assert replay.readouts(slope=None)["model_difference"] is None


def test_the_belief_narrows_from_the_prior():
    replay = sim.replay(0, watched=16)
    assert (replay.belief_mean[0], replay.belief_sd[0]) == approx((0, 0.3))
    assert (np.diff(replay.belief_sd) < 0).all()


def test_the_average_effect_is_the_mean_over_replays():
    settings = {"episodes": 30, "watched": 16}
    differences = [np.diff(sim.replay(episode, [0, 1], **settings).distances)[-1] for episode in range(30)]
    assert sim.average_effect(**settings) == approx(np.mean(differences))
    assert sim.average_effect(episodes=20_000, walls=False) == approx(sim.TRUE_EFFECT)
