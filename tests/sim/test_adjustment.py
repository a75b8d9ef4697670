"""Other worlds, every adjustment and the instrument, against independent libraries and closed forms."""

import math

import numpy as np
import pytest
import statsmodels.api as sm
from linearmodels.iv import IV2SLS
from nudgelab import sim
from nudgelab.sim.log import EPISODES_AT_ONCE
from pytest import approx


def random_world(seed):
    draw = np.random.default_rng(seed).uniform
    return {"friction": draw(0.2, 1), "gust": draw(0.05, 0.6), "cancel": draw(-1, 2), "seed": seed}


def controls(log, names):
    return np.column_stack([np.ones(len(log.nudge)), *(getattr(log, name) for name in names)])


def braking(seen):
    return seen.dice + np.tanh(2.2 - seen.velocity) - 2 * seen.belief


SETTINGS = [
    {},
    {"noise": 0},
    {"who": "coin", "noise": 0},
    {"who": "coin", "noise": 1.5, "episodes": 30},
    {"cancel": 0, "noise": 0.3},
    {"friction": 0.2, "gust": 0.6, "cancel": -1, "noise": 1, "watched": 16, "episodes": EPISODES_AT_ONCE + 5},
    {"policy": braking, "noise": 0.4},
    *(random_world(seed) | {"noise": seed / 4} for seed in range(1, 4)),
]


@pytest.mark.filterwarnings("ignore:The design matrix is rank-deficient")
@pytest.mark.parametrize("settings", SETTINGS)
def test_every_adjustment_matches_statsmodels(settings):
    log, estimates = sim.make_log(**settings), sim.adjustments(**settings).estimates
    assert len(estimates) == 32
    for names, estimate in estimates.items():
        inputs = controls(log, names)
        if np.mean(sm.OLS(log.nudge, inputs).fit().resid ** 2) < 1e-8:
            assert estimate == sim.Estimate(None, None)
        else:
            ols = sm.OLS(log.distance, np.column_stack([inputs, log.nudge])).fit()
            assert (estimate.slope, estimate.robust_error) == approx((ols.params[-1], ols.HC1_se[-1]), rel=1e-6)


@pytest.mark.parametrize("settings", [each for each in SETTINGS if each.get("noise") != 0])
def test_the_instrument_matches_linearmodels(settings):
    log, estimate = sim.make_log(**settings), sim.adjustments(**settings).instrument
    two_stage = IV2SLS(log.distance, controls(log, ["velocity"]), log.nudge, log.dice).fit(debiased=True)
    expected = two_stage.params.iloc[-1], two_stage.std_errors.iloc[-1]
    assert (estimate.slope, estimate.robust_error) == approx(expected, rel=1e-7)
    with_dice, without = (sm.OLS(log.nudge, controls(log, ["velocity", *more])).fit() for more in (["dice"], []))
    assert estimate.first_stage_share == approx(1 - with_dice.ssr / without.ssr)
    assert estimate.first_stage_f == (math.inf if with_dice.ssr < 1e-20 else approx(with_dice.tvalues[-1] ** 2))


def test_dice_that_are_never_rolled_are_no_instrument():
    assert sim.adjustments(noise=0).instrument == sim.InstrumentEstimate(None, None, None, None)


def test_a_log_no_longer_than_the_model_is_wide_has_no_estimate():
    estimates = sim.adjustments(episodes=5).estimates
    assert all(each.slope is None for names, each in estimates.items() if len(names) > 2)
    assert estimates["velocity", "belief"].robust_error > 0


def test_an_analysis_reads_out_its_own_adjustment_in_any_order():
    names = ["later_velocity", "belief", "belief"]
    analysis, every = sim.analyse(adjust=names), sim.adjustments()
    assert analysis.setup == sim.LogSetup(adjust=("belief", "later_velocity"))
    assert (analysis.adjusted, analysis.instrument) == (every[names], every.instrument)
    assert (analysis.true_effect, analysis.marginal_effect) == (every.true_effect, every.marginal_effect)


@pytest.mark.parametrize("seed", range(6))
def test_a_large_log_meets_the_closed_forms_of_a_random_world(seed):
    settings = random_world(seed) | {"noise": 0.3, "episodes": 40_000, "walls": False}
    analysis, friction, gust = sim.analyse(**settings), settings["friction"], settings["gust"]
    world, truth = analysis.setup.world, (1 - math.exp(-2 * friction)) / friction
    assert (analysis.true_effect, analysis.marginal_effect) == approx((truth, truth))
    assert world.wind_gain == approx((2 - truth) / friction, rel=0.015)  # The wind comes in 100 parts, not smoothly.
    assert world.wind_per_step == approx((1 - math.exp(-friction / 10)) / friction, rel=0.015)

    compensation, hidden = settings["cancel"] * world.wind_gain / truth, analysis.unexplained_state * gust**2
    assert analysis.free_share == approx(0.09 / (0.09 + compensation**2 * hidden))
    for fit in analysis.fits.values():
        assert fit.slope == approx(fit.closed_form, abs=4 * fit.robust_error)
    every = sim.adjustments(**settings)
    for estimate, expected in [
        (every.instrument, truth),
        (every[["wind"]], truth),
        (every[["velocity", "dice"]], truth - world.wind_gain / compensation),
    ]:
        assert estimate.slope == approx(expected, abs=4 * estimate.robust_error)


@pytest.mark.parametrize(
    ("settings", "expected"),
    [
        ({}, {"slope_instrument": 1.378, "robust_error_instrument": 0.135}),
        ({}, {"slope_adjusted": 0.133, "robust_error_adjusted": 0.018}),
        ({"noise": 0.05}, {"slope_instrument": 1.324, "robust_error_instrument": 0.246}),
        ({"cancel": 0.5}, {"slope_state": -0.579}),
        ({"cancel": -0.5}, {"slope_state": 3.495}),
        ({"noise": 0.35, "adjust": ["velocity", "dice"]}, {"slope_adjusted": -0.018, "slope_state": 0.812}),
        ({"who": "coin", "noise": 0.5, "adjust": ["velocity", "later_velocity"]}, {"slope_adjusted": 0.130}),
        ({"who": "coin", "noise": 0.5, "cancel": 2}, {"slope_state": 1.417, "free_share": 1}),
        ({"who": "coin", "noise": 0}, {"free_share": None, "slope_instrument": None}),
        ({"adjust": ["velocity", "wind", "dice"]}, {"slope_adjusted": None, "robust_error_adjusted": None}),
        ({"friction": 0.7}, {"true_effect": 1.076, "slope_state": 0.085, "slope_instrument": 1.029}),
        ({"friction": 0.2, "gust": 0.5}, {"true_effect": 1.648, "slope_state": 0.080, "slope_belief": 0.485}),
    ],
)
def test_reference_values(settings, expected):
    readouts = sim.analyse(**settings).readouts()
    assert {name: readouts[name] for name in expected} == approx(expected, abs=0.0005)


def test_the_bootstrap_replay_and_average_effect_follow_the_world():
    settings = random_world(7) | {"walls": False}
    truth, log = sim.LogSetup(**settings).world.nudge_gain, sim.make_log(**settings)
    assert abs(truth - sim.TRUE_EFFECT) > 0.1
    refits, replay = sim.bootstrap(log).readouts(), sim.replay(5, [0, 1], **settings)
    assert refits["bootstrap_mean"] + refits["bootstrap_miss"] == approx(truth)
    assert (sim.average_effect(**settings), replay.distances[2] - replay.distances[1]) == approx((truth, truth))
    assert (replay.distances[0], replay.belief_sd[0]) == approx((log.distance[5], settings["gust"]))
    assert log.wind.std() == approx(settings["gust"], rel=0.1)
