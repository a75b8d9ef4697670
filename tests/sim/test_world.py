import math
from dataclasses import replace

import numpy as np
import pytest
from nudgelab.sim import LogSetup
from nudgelab.sim.episodes import make_episodes
from nudgelab.sim.outcomes import Outcomes
from nudgelab.sim.world import LESSON_WORLD, World
from numpy.testing import assert_allclose, assert_array_equal


def balls(seed, count):
    """Positions, velocities, winds and kicks, rougher than the lesson's."""
    random = np.random.default_rng(seed)
    position, velocity = random.uniform(0.1, 7.9, count), random.normal(0, 2, count)
    return position, velocity, random.uniform(-2, 2, count), random.normal(0, 0.03, (20, count))


def one_ball(x, v, wind, kicks, walls):
    decay, met_wall = math.exp(-0.35 * 0.02), False
    for kick in kicks:
        for _ in range(5):
            v += wind * 0.02
            x += v * (1 - decay) / 0.35
            v *= decay
            if walls and not 0.1 <= x <= 7.9:
                x, v, met_wall = 2 * (0.1 if x < 0.1 else 7.9) - x, -0.9 * v, True
        v += kick
    return x, v, met_wall


@pytest.mark.parametrize("walls", [True, False])
def test_flight_matches_a_scalar_simulator(walls):
    position, velocity, wind, kicks = balls(0, 200)
    expected = [one_ball(*ball, walls) for ball in zip(position, velocity, wind, kicks.T, strict=True)]
    assert_allclose(np.transpose(LESSON_WORLD.landing(position, velocity, wind, kicks, walls)), expected, atol=1e-12)


@pytest.mark.parametrize("seed", range(3))
def test_the_ball_stays_inside_the_walls(seed):
    position, velocity, wind, kicks = balls(seed, 2000)
    path = LESSON_WORLD.path(position, 5 * velocity, wind, kicks, walls=True)
    assert 0.1 <= path.min() < 0.101
    assert 7.899 < path.max() <= 7.9


def test_without_walls_the_outcome_is_linear():
    position, velocity, wind, kicks = balls(1, 500)
    moved = LESSON_WORLD.landing(position, velocity, wind, kicks, walls=False).position - position
    kicked = (1 - np.exp(-0.35 * 0.1 * np.arange(19, -1, -1))) / 0.35 @ kicks
    assert_allclose(moved, (1 - math.exp(-0.7)) / 0.35 * velocity + LESSON_WORLD.wind_gain * wind + kicked, atol=1e-12)


def assert_shortcuts_match_stepping(position, velocity, wind, kicks, nudges, **settings):
    """Returns the share of flights that meet a wall."""
    setup = LogSetup(**settings)
    seen = make_episodes(setup, np.arange(len(wind)))
    seen = replace(seen, position=position, velocity=velocity, wind=wind, kicks_after=kicks)
    outcomes, with_marginal = Outcomes(seen, nudges), Outcomes(seen, nudges, marginal=True)

    def fly(extra, steps):
        ends = [setup.world.landing(position, velocity + a + extra, wind, kicks[:steps], setup.walls) for a in nudges]
        return np.swapaxes(ends, 0, 1)

    ends, _, met_wall = fly(0, 20)
    assert_allclose(outcomes.distance, ends - position, atol=1e-10)
    assert_allclose(outcomes.later_velocity, fly(0, 10)[1], atol=1e-10)
    assert_array_equal(outcomes.wall_counts, met_wall.sum(axis=1))
    marginal = (fly(0.05, 20)[0] - fly(-0.05, 20)[0]) / 0.1 - setup.world.nudge_gain
    assert_allclose(with_marginal.marginal_changes, marginal.sum(axis=1), atol=1e-7)
    return met_wall.mean()


@pytest.mark.parametrize("settings", [{}, {"walls": False}, {"friction": 0.01}, {"friction": 1}, {"friction": 10}])
@pytest.mark.parametrize(("count", "spread"), [(100, 1.5), (3000, 1.5), (3000, 8)])
def test_screening_and_solving_bounces_match_stepping_every_ball(settings, count, spread):
    nudges = np.random.default_rng(2).normal(0, spread, (6, count))
    assert (assert_shortcuts_match_stepping(*balls(3, count), nudges, **settings) > 0) == settings.get("walls", True)


@pytest.mark.parametrize(("gale", "friction"), [(2, 0.35), (4, 0.2), (33, 1), (33, 10)])
@pytest.mark.parametrize(("wall", "side"), [(0.1, -1), (7.9, 1)])
def test_screening_catches_balls_that_graze_a_wall_between_steps(wall, side, gale, friction):
    random, count = np.random.default_rng(4), 5000
    velocity, wind = side * random.uniform(0, 0.7 * gale, count), np.full(count, -side * float(gale))
    kicks = np.zeros((20, count))
    reach = (side * World(friction).path(0.0, velocity, wind, kicks, walls=False)).max(axis=0).clip(0)
    position = (wall - side * (reach + random.uniform(-0.002, 0.002, count))).clip(0.1, 7.9)
    nudges = np.zeros((1, count))
    assert assert_shortcuts_match_stepping(position, velocity, wind, kicks, nudges, friction=friction) > 0.3
