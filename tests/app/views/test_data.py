"""More data: its figures, its interval and its histogram. test_truth.py checks its moral."""

import numpy as np
import pytest
from nudgelab import sim
from support.claims import figures_in, label
from support.frames import frames
from support.worlds import WORLDS


def interval(**settings):
    fit = sim.analyse(**settings).fits["state"]
    return [fit.slope - 2 * fit.robust_error, fit.slope + 2 * fit.robust_error]


@pytest.mark.parametrize("world", [*WORLDS, {"who": "coin", "noise": 1.5}], ids=label)
def test_its_figures_are_those_of_the_refits(world):
    frame, log = frames("data", **world)[""], sim.make_log(**world)
    slopes, truth, count = sim.bootstrap(log).slopes, log.setup.world.nudge_gain, len(log.nudge)
    assert figures_in(frame.text["verdict"])[:3] == [count, slopes.std(), abs(truth - slopes.mean())]
    assert figures_in(frame.text["interval"]) == interval(**world)
    assert figures_in(frame.about["growth"]) == [30, count, *interval(**world | {"episodes": 30}), *interval(**world)]
    assert figures_in(frame.about["refits"]) == [200, truth, slopes.mean(), slopes.std()]


@pytest.mark.parametrize("episodes", [30, 999, 1000])
def test_a_coverage_is_claimed_only_where_it_holds(episodes):
    assert ("covers" in frames("data", episodes=episodes)[""].flags) == (episodes >= 1000)


def test_the_histogram_counts_every_refit():
    (bars,) = frames("data")[""].plots["refits"]["layers"]["bands"]
    assert sum(bars["high"][::2]) == 200


def test_labels_keep_apart_where_the_log_finds_the_truth():
    plot = frames("data", who="coin", noise=0.5, episodes=5000)[""].plots["growth"]
    low, high = sorted(each["y"] for each in plot["layers"]["labels"])
    assert high - low > 0.1 * np.ptp(plot["y"])
