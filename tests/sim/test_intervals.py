"""Bounces change the question that a randomised trial answers, and make its errors uneven."""

import numpy as np
import pytest
from nudgelab import sim
from nudgelab.sim.regression import COVERAGE_EPISODES
from pytest import approx

BOUNCY_TRIAL = {"who": "coin", "noise": 1.5}


@pytest.mark.parametrize("settings", [{}, BOUNCY_TRIAL, {"friction": 0.2, "gust": 0.6, "cancel": -1, "watched": 16}])
def test_the_marginal_effect_is_the_mean_slope_about_each_logged_nudge(settings):
    log = sim.make_log(**settings)
    above, below = (log.replay(log.nudge + side * 0.05).distance for side in (1, -1))
    assert sim.analyse(**settings).marginal_effect == approx(np.mean(above - below) / 0.1, abs=1e-10)


@pytest.mark.parametrize(("watched", "slope", "marginal"), [(4, 1.154, 1.155), (16, 0.874, 0.885)])
def test_a_trial_whose_balls_bounce_finds_the_marginal_effect(watched, slope, marginal):
    """Its slope is far below B, and was once called a failure of randomising."""
    small, large = (sim.analyse(**BOUNCY_TRIAL, watched=watched, episodes=count) for count in (1000, 100_000))
    assert (small.fits["state"].slope, small.marginal_effect) == approx((slope, marginal), abs=0.0005)
    assert large.fits["state"].slope == approx(large.marginal_effect, abs=0.02)


def coverage(settings, episodes):
    """How often slope ± 2 errors holds a far longer log's slope: with the robust error, and with the usual one."""
    noise = [settings["noise"]]
    target = sim.sweep(noise, **settings, episodes=200_000).slopes("state")[0]
    fits = [sim.sweep(noise, **settings, episodes=episodes, seed=seed)[0].fits["state"] for seed in range(1, 251)]
    return np.mean([abs(fit.slope - target) < 2 * np.array([fit.robust_error, fit.standard_error]) for fit in fits], 0)


@pytest.mark.parametrize("settings", [{"noise": 0.1}, {"noise": 0.7, "friction": 0.2, "gust": 0.5, "watched": 16}])
def test_intervals_cover_about_95_percent_from_the_size_at_which_that_is_claimed(settings):
    assert sim.coverage_holds(COVERAGE_EPISODES)
    assert coverage(settings, COVERAGE_EPISODES)[0] == approx(0.95, abs=0.035)


def test_among_bounces_only_the_robust_interval_covers_and_only_in_a_long_log():
    """An interval from the usual error was called 95 % where it covers two logs in three."""
    robust, usual = coverage(BOUNCY_TRIAL, COVERAGE_EPISODES)
    assert robust == approx(0.95, abs=0.035)
    assert usual < 0.8
    assert coverage(BOUNCY_TRIAL, 100)[0] < 0.9
    assert not sim.coverage_holds(100)


def test_the_closed_form_moves_with_the_logs_own_hidden_variance():
    """It was described as an endless log's slope, though a short log's V is far from an endless one's."""
    analysis = sim.analyse(episodes=30)
    assert abs(analysis.fits["state"].closed_form - sim.analyse().fits["state"].closed_form) > 0.05
    assert analysis.fits["state"].closed_form == approx(sim.TRUE_EFFECT * analysis.free_share)
