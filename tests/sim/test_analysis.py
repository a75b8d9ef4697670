import numpy as np
import pytest
import statsmodels.api as sm
from nudgelab import sim
from nudgelab.sim.episodes import DO_EXAM, SEE_EXAM, make_episodes
from nudgelab.sim.log import EPISODES_AT_ONCE
from nudgelab.sim.world import LESSON_WORLD
from numpy.testing import assert_allclose
from pytest import approx

INPUTS = {"state": ["velocity"], "belief": ["velocity", "belief"], "wind": ["velocity", "wind"]}
SETTINGS = [
    {},
    {"noise": 0.05, "watched": 16, "episodes": 30, "seed": 5},
    {"who": "coin", "noise": 1.5, "watched": 1, "seed": 999_999},
    {"noise": 1.2, "watched": 12, "walls": False},
    {"noise": 0.9, "episodes": 2 * EPISODES_AT_ONCE + 17, "seed": 2},
]


def design(source, model, *more):
    return sm.add_constant(np.column_stack([*(getattr(source, name) for name in INPUTS[model]), *more]))


def stepped(seen, nudges, wind, walls):
    end = LESSON_WORLD.landing(seen.position, seen.velocity + nudges, wind, seen.kicks_after, walls)
    return end.position - seen.position, end.met_wall


@pytest.mark.parametrize("model", INPUTS)
@pytest.mark.parametrize("settings", SETTINGS)
def test_fits_and_exams_match_statsmodels(settings, model):
    log, fit = sim.make_log(**settings), sim.analyse(**settings).fits[model]
    ols, setup = sm.OLS(log.distance, design(log, model, log.nudge)).fit(), log.setup
    assert (fit.slope, fit.standard_error) == approx((ols.params[-1], ols.bse[-1]), abs=1e-8)
    assert fit.robust_error == approx(ols.HC1_se[-1], rel=1e-7)

    see, do = (make_episodes(setup, np.arange(400), exam) for exam in (SEE_EXAM, DO_EXAM))
    logged = setup.noise * see.unit_dice - setup.compensation * see.wind
    for seen, nudges, error in (see, logged, fit.see_error), (do, do.fiat_nudge, fit.do_error):
        misses = stepped(seen, nudges, seen.wind, setup.walls)[0] - ols.predict(design(seen, model, nudges))
        assert error == approx(np.sqrt(np.mean(misses**2)), abs=1e-8)


@pytest.mark.parametrize("settings", SETTINGS)
def test_residuals_cost_and_wall_share_match_a_direct_computation(settings):
    log = sim.make_log(**settings)
    sweep, seen = sim.sweep([log.setup.noise], **settings), make_episodes(log.setup, np.arange(log.setup.episodes))
    nudge, outcome, wind = (sm.OLS(y, design(log, "state")).fit().resid for y in (log.nudge, log.distance, log.wind))
    kept = [sweep.nudge_left[0], sweep.outcome_left[0], sweep.wind_left]
    assert_allclose(kept, [nudge[:1000], outcome[:1000], wind[:1000]], atol=1e-9)
    assert sweep[0].unexplained_state == approx(np.mean(wind**2) / 0.09)
    assert sweep[0].wall_share == stepped(seen, log.nudge, log.wind, log.setup.walls)[1].mean()
    undisturbed, _ = stepped(seen, 0, 0, log.setup.walls)
    assert sweep[0].log_cost == approx(np.sqrt(np.mean((log.distance - undisturbed) ** 2)))


@pytest.mark.parametrize("settings", SETTINGS)
def test_the_slope_lost_to_walls_comes_back_without_them(settings):
    walled, free = sim.analyse(**settings), sim.analyse(**settings | {"walls": False})
    assert walled.fits["state"].slope + walled.slope_lost_to_walls == approx(free.fits["state"].slope, abs=1e-9)


def test_a_sweep_is_the_analysis_at_each_noise():
    sweep = sim.sweep(watched=7, seed=4)
    assert len(sweep) == 31
    for level in 0, 1, 14, 30:
        swept, alone = sweep[level].readouts(), sim.analyse(noise=level / 20, watched=7, seed=4).readouts()
        assert swept == approx({name: alone[name] for name in swept}, abs=1e-9)
        assert len(alone) == len(swept) + 4


@pytest.mark.parametrize("who", ["operator", "coin"])
@pytest.mark.parametrize("watched", [1, 12])
def test_a_large_log_without_walls_meets_the_closed_form(who, watched):
    for analysis in sim.sweep([0.1, 0.35, 1.5], who=who, watched=watched, episodes=100_000, walls=False, seed=1):
        for fit in analysis.fits.values():
            assert fit.slope == approx(fit.closed_form, abs=4 * fit.standard_error + 0.003)


@pytest.mark.parametrize("episodes", [30, 50_000])
def test_a_model_has_no_figures_where_positivity_fails(episodes):
    operator, coin = (sim.analyse(who=who, noise=0, episodes=episodes).fits for who in ("operator", "coin"))
    assert operator["wind"] == sim.Fit(None, None, None, None, None)
    assert None not in (operator["state"].slope, operator["belief"].slope)
    assert set(coin.values()) == {sim.Fit(None, None, sim.TRUE_EFFECT, None, None)}


@pytest.mark.parametrize(
    ("settings", "parts"),
    [
        ({}, (-1.306, 0, 0)),
        ({"noise": 1.5}, (-0.060, -0.235, -0.001)),
        ({"cancel": -1, "noise": 1}, (0.129, -0.168, -0.009)),
        ({"who": "coin"}, (0, 0, -0.064)),
    ],
)
def test_the_gap_splits_into_the_wind_the_walls_and_chance(settings, parts):
    readouts = sim.analyse(**settings).readouts()
    found = [readouts[f"gap_{part}"] for part in ("wind", "walls", "chance")]
    assert found == approx(parts, abs=5e-4)
    assert sum(found) == approx(readouts["slope_state"] - readouts["true_effect"], abs=1e-12)


def test_chance_averages_to_nothing_and_the_wind_does_not():
    gaps = [sim.analyse(noise=0.4, watched=16, cancel=0.6, episodes=200, seed=seed).gap for seed in range(200)]
    chance = np.array([gap.chance for gap in gaps])
    assert abs(chance.mean()) < 4 * chance.std() / np.sqrt(len(chance))
    long_log = sim.analyse(noise=0.4, watched=16, cancel=0.6, episodes=100_000, walls=False)
    bias = long_log.fits["state"].slope - long_log.true_effect
    assert np.mean([gap.wind for gap in gaps]) == approx(bias, abs=0.01)


def test_there_is_no_gap_to_split_without_a_slope_or_under_a_policy():
    assert sim.analyse(who="coin", noise=0).readouts()["gap_wind"] is None
    assert sim.analyse(policy=lambda seen: seen.dice).gap is None


@pytest.mark.parametrize("size", [1e3, 1e7])
@pytest.mark.parametrize("large_part", ["constant", "wind", "velocity"])
def test_a_policy_with_a_huge_part_is_fitted_as_the_same_policy_without_it(large_part, size):
    """Beside that part as a control, least squares is the same problem, which statsmodels can solve exactly."""
    controls = ["velocity", "wind", "later_velocity"]
    settings = {"walls": False, "episodes": EPISODES_AT_ONCE + 500, "adjust": controls}
    log = sim.make_log(policy=lambda seen: seen.dice, **settings)
    found = sim.analyse(policy=lambda seen: seen.dice + size * getattr(seen, large_part, 1), **settings)
    for fit, names in (found.fits["wind"], controls[:2]), (found.adjusted, controls):
        inputs = sm.add_constant(np.column_stack([*(getattr(log, name) for name in names), log.nudge]))
        ols = sm.OLS(log.distance, inputs).fit()
        assert (fit.slope, fit.robust_error) == approx((ols.params[-1], ols.HC1_se[-1]), rel=1e-4)


@pytest.mark.parametrize("walls", [True, False])
def test_a_constant_policy_has_no_slope_however_large(walls):
    assert sim.analyse(policy=lambda seen: 1e6, walls=walls).fits["state"].slope is None


def test_huge_noise_keeps_its_standard_error():
    small, huge = (sim.analyse(who="coin", noise=noise, walls=False).fits["state"] for noise in (1, 1e6))
    assert 1e6 * huge.robust_error == approx(small.robust_error, rel=1e-6)
