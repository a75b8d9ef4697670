import numpy as np
import pytest
import statsmodels.api as sm
from nudgelab import sim
from nudgelab.sim.streams import uniform
from pytest import approx


@pytest.mark.parametrize("settings", [{}, {"episodes": 30, "seed": 8, "noise": 0}, {"episodes": 777, "who": "coin"}])
def test_every_refit_matches_statsmodels(settings):
    log = sim.make_log(**settings)
    count, inputs = log.setup.episodes, sm.add_constant(np.column_stack([log.velocity, log.nudge]))
    resamples = (uniform(77 + 100 * log.setup.seed, np.arange(1, 200 * count + 1)) * count).astype(int)
    slopes = [sm.OLS(log.distance[rows], inputs[rows]).fit().params[-1] for rows in resamples.reshape(200, count)]
    refits = sim.bootstrap(log)
    assert refits.slopes == approx(slopes, abs=1e-9)
    mean, spread = np.mean(slopes), np.std(slopes)
    expected = {"bootstrap_mean": mean, "bootstrap_spread": spread, "bootstrap_miss": sim.TRUE_EFFECT - mean}
    assert refits.readouts() == approx(expected)


def test_a_long_log_tightens_round_the_wrong_answer():
    readouts, fit = sim.bootstrap(sim.make_log(episodes=60_000)).readouts(), sim.analyse(episodes=60_000).fits["state"]
    assert readouts["bootstrap_spread"] == approx(fit.standard_error, rel=0.2)
    assert readouts["bootstrap_mean"] == approx(fit.closed_form, abs=0.01)


def test_a_log_with_no_nudges_has_no_refits():
    assert set(sim.bootstrap(sim.make_log(who="coin", noise=0)).readouts().values()) == {None}
