"""The log card's figures and plots are the log's own, and its Courtyard shows the log's own episodes."""

import numpy as np
import pytest
from nudgelab import sim
from support.claims import check, figures_in, label
from support.frames import frames
from support.truth import fit
from support.worlds import WORLDS


@pytest.mark.parametrize("world", WORLDS, ids=label)
def test_the_notes_and_descriptions_give_the_logs_slopes(world):
    block = frames("log", **world)
    for noise in 0.1, 1.5:
        frame, log = block[f"{noise:g}"], sim.make_log(noise=noise, **world)
        state, belief, wind = (fit(log, ["velocity", *more])[0] for more in ([], ["belief"], ["wind"]))
        assert figures_in(frame.text["wind_note"]) == [1, wind, state]
        slopes = [state, belief, wind, log.setup.world.nudge_gain]
        assert figures_in(frame.about["log"]) == [len(log.nudge), noise, *slopes]
        assert figures_in(frame.about["sweep"])[:5] == [noise, *slopes]
        for model, each in sim.analyse(noise=noise, **world).fits.items():
            assert figures_in(frame.text[f"ratio_{model}"]) == [each.do_error / each.see_error]


def test_a_long_log_says_that_its_dots_are_a_sample():
    assert figures_in(frames("log", episodes=3000)["0.1"].text["sample_note"]) == [1000, 3000]


def test_where_bounces_bend_a_trial_the_truth_with_walls_is_drawn_on_its_line():
    lines = frames("log", who="coin")["1.5"].plots["log"]["layers"]["lines"]
    slopes = {line["colour"]: line["y"][1] / line["x"][1] for line in lines}
    assert slopes["text"] == pytest.approx(slopes["purple"], abs=0.01) and slopes["green"] > slopes["text"] + 0.2


@pytest.mark.parametrize("world", WORLDS, ids=label)
def test_the_dots_stay_inside_the_plot(world):
    for who in ("operator", "coin"):
        for frame in frames("log", who=who, **world).values():
            plot = frame.plots["log"]
            (dots,) = plot["layers"]["dots"]
            assert np.mean((np.abs(dots["x"]) <= plot["x"][1]) & (np.abs(dots["y"]) <= plot["y"][1])) > 0.96


def test_the_truth_is_the_one_green_line_and_passes_through_the_middle_of_the_dots():
    layers = frames("log")["0.1"].plots["log"]["layers"]
    ((low, high),) = [line["y"] for line in layers["lines"] if line["colour"] == "green"]
    (told,) = layers["marks"]
    assert low == -high and np.divide(told["y"], told["x"]) == pytest.approx(1.47, abs=0.01)


@pytest.mark.parametrize("settings", [{}, {"who": "coin", "watched": 9}, {"cancel": -0.5, "friction": 0.7}], ids=label)
@pytest.mark.parametrize("noise", [0.1, 1.5])
def test_the_courtyard_plays_episodes_of_the_log(settings, noise):
    frame, log = frames("log", **settings)[f"{noise:g}"], sim.make_log(noise=noise, **settings)
    (dots,), pushes = frame.plots["log"]["layers"]["dots"], log.setup.compensation
    for roll, wind in zip(frame.data["rolls"], frame.data["winds"], strict=True):
        episode = np.hypot(dots["x"] - roll["dot"][0], dots["y"] - roll["dot"][1]).argmin()
        start, nudge, distance, blown = (each[episode] for each in (log.position, log.nudge, log.distance, log.wind))
        assert roll["path"][[0, -21, -1]] == pytest.approx([0.5, start, start + distance], abs=0.006)
        check(roll["text"]["distance"], {"# m": lambda said: said == distance})  # noqa: B023
        assert roll["places"]["push"] == pytest.approx(nudge, abs=0.006)
        side, other = ("right", "left") if nudge > 0 else ("left", "right")
        is_deliberate = abs(log.dice[episode]) <= abs(pushes * blown)
        claims = {
            f"The wind blows {'right' if blown > 0 else 'left'}": True,
            "the @ hardly nudges": abs(nudge) < 0.03,
            f"The coin takes no notice, and happens to nudge {side}": pushes == 0,
            f"the operator nudges {side} too": blown * nudge > 0 > pushes and is_deliberate,
            f"the operator nudges {side}": blown * nudge < 0 < pushes and is_deliberate,
            f"this nudge is mostly noise, and goes {side}": not is_deliberate,
        }
        check(wind["text"]["caption"], claims)
        assert other not in wind["text"]["caption"].rpartition(" ")[2]
