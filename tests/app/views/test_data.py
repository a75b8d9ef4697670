"""More data: its sentences, its interval and its histogram."""

import numpy as np
import pytest
from nudgelab import sim
from support.claims import check, label
from support.frames import frames
from support.log_claims import WORLDS, analysed, cost_of_walls, wind_bias


def claims(settings):
    log, fit = analysed(settings), analysed(settings).fits["state"]
    slopes, count = sim.bootstrap(sim.make_log(**settings)).slopes, log.setup.episodes
    miss, spread, first = (
        abs(log.true_effect - slopes.mean()),
        slopes.std(),
        analysed(settings, episodes=30).fits["state"],
    )

    def ends(fit):
        return fit.slope - 2 * fit.robust_error, fit.slope + 2 * fit.robust_error

    return {
        "The nudge never varies in this log, so there is no slope to refit, however many balls it has": fit.slope
        is None,
        "With # balls, the refits scatter by # and miss the true slope by #": lambda *s: s == (count, spread, miss),
        "An error that stays however long the log is called bias": True,
        "the wind steers each new nudge too": log.setup.compensation != 0,
        "More balls shrink the scatter, but not the miss": lambda: abs(wind_bias(settings)) > 0.02,
        "The miss is due to bounces: at nudges this hard, the average effect really is only # m": lambda average: (
            average == log.marginal_effect and cost_of_walls(settings) > 0.02
        ),
        "This log is too short to tell a lasting error from chance": lambda: miss < 6 * spread,
        "So small a miss is no cause for worry": miss < 0.08,
        "The slope and its interval as the log grows from 30 to # balls": lambda said: said == count,
        "The interval is # to # at first, and # to # at last": lambda *said: said == (*ends(first), *ends(fit)),
        "Histogram of the slopes of # refits": lambda said: said == np.isfinite(slopes).sum(),
        "The truth is #": lambda said: said == log.true_effect,
        "Their mean is # and their standard deviation #": lambda *said: said == (slopes.mean(), spread),
    }


@pytest.mark.parametrize("world", WORLDS, ids=label)
@pytest.mark.parametrize("who", ["operator", "coin"])
def test_every_sentence(who, world):
    for noise, watched in (0, 4), (0.1, 4), (0.3, 16), (0.8, 4), (1.5, 4):
        settings = world | {"who": who, "noise": noise, "watched": watched}
        frame, true_of_it = frames("data", **settings)[""], claims(settings)
        for words in (frame.text["verdict"], *frame.about.values()):
            check(words, true_of_it)


def test_a_trial_whose_balls_bounce_is_not_called_wrong_and_its_interval_agrees_with_the_bootstrap():
    frame = frames("data", who="coin", noise=1.5)[""]
    assert frame.text["interval"] == "1.10 to 1.21" and frame.text["bootstrap_spread"] == "0.027"
    assert "really is only 1.16" in frame.text["verdict"] and "bias" not in frame.text["verdict"]


@pytest.mark.parametrize("episodes", [30, 999, 1000])
def test_a_coverage_is_claimed_only_where_it_holds(episodes):
    assert ("covers" in frames("data", episodes=episodes)[""].flags) == (episodes >= 1000)


def test_it_agrees_with_the_card_on_a_vague_log():
    settings = {"watched": 16, "episodes": 30}
    card, data = (
        frames("log", **settings)["0.3"].text["reason"],
        frames("data", noise=0.3, **settings)[""].text["verdict"],
    )
    assert ("confounder" in card) == ("bias" in data)


def test_the_histogram_counts_every_refit():
    (bars,) = frames("data")[""].plots["refits"]["layers"]["bands"]
    assert sum(bars["high"][::2]) == 200


def test_labels_keep_apart_where_the_log_finds_the_truth():
    plot = frames("data", who="coin", noise=0.5, episodes=5000)[""].plots["growth"]
    low, high = sorted(each["y"] for each in plot["layers"]["labels"])
    assert high - low > 0.1 * np.ptp(plot["y"])
