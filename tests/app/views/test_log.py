"""Every sentence of the log card is true of its numbers, and its Courtyard shows the log's own episodes."""

import numpy as np
import pytest
from nudgelab import sim
from support.claims import check, label
from support.frames import frames
from support.log_claims import WORLDS, analysed, cost_of_walls, slope_claims, verdict_claims, wind_claims


def verdict(frame):
    return f"{frame.text['headline']} {frame.text['reason']}"


def description_claims(settings):
    log, trend = analysed(settings), [analysed(settings, noise=each).fits["state"].slope for each in (0.05, 1.5)]
    return {
        f"Scatter plot of distance against nudge for # of the {log.setup.who}’s balls at noise # m/s": lambda *said: (
            said == (min(1000, log.setup.episodes), log.setup.noise)
        ),
        "Each model’s slope as noise grows, marked at # m/s": lambda noise: noise == log.setup.noise,
        "The “ignores wind” slope is # at noise 0.05 and # at 1.5": lambda *said: list(said) == trend,
    } | slope_claims(settings)


@pytest.mark.parametrize("world", WORLDS, ids=label)
@pytest.mark.parametrize("who", ["operator", "coin"])
def test_every_sentence_at_every_noise(who, world):
    for watched in (4, 16) if world else range(1, 17, 3):
        for noise, frame in frames("log", who=who, watched=watched, **world).items():
            settings = world | {"who": who, "watched": watched, "noise": float(noise)}
            log, text = analysed(settings), frame.text
            check(verdict(frame), verdict_claims(settings))
            check(text["wind_note"], wind_claims(settings))
            for plot in ("log", "sweep"):
                check(frame.about[plot], description_claims(settings))
            if "confounder" in text["reason"] and log.setup.episodes >= 1000 and cost_of_walls(settings) > 0.08:
                assert "bounce" in text["reason"] or log.fits["state"].slope > log.true_effect
            assert text["sample_note"] == f"{log.setup.episodes:,} balls, one dot each."
            assert bool(text["why_no_slope"]) == (
                log.fits["wind"].slope is None and log.fits["state"].slope is not None
            )
            for model, fit in log.fits.items():
                ratio = "" if fit.slope is None else f"{fit.do_error / fit.see_error:.1f} × watching"
                assert text[f"ratio_{model}"] == ratio


@pytest.mark.parametrize(
    ("settings", "noise", "said", "unsaid"),
    [
        ({}, "0.1", ["0.13", "1.44", "confounder"], "wall"),
        ({}, "0", ["−0.02", "hides"], "outweighs"),
        ({}, "0.55", ["confounder"], "pass"),
        ({}, "1.5", ["bounce"], "close"),
        ({"who": "coin"}, "0.5", ["randomised trial"], "wall"),
        ({"who": "coin"}, "1.5", ["1.15", "The log is right", "question has changed"], "operator"),
        ({"who": "coin", "watched": 16}, "1.5", ["0.87", "The log is right", "0.89"], "operator"),
        ({"who": "coin", "walls": False}, "1.5", ["randomised trial"], "wall"),
        ({"seed": 5, "episodes": 30}, "1.35", ["chance"], "bounce"),
        ({"cancel": 0.5}, "0.1", ["−0.58", "outweighs"], "hides"),
        ({"cancel": -0.5}, "0.1", ["3.49", "with the wind"], "against"),
        ({"episodes": 3000}, "0.1", ["a sample: 1,000 of 3,000"], "one dot each"),
    ],
)
def test_it_names_the_right_moral(settings, noise, said, unsaid):
    """A trial whose balls bounce is right, no model gets a pass mark, and the walls are not blamed for chance."""
    frame = frames("log", **settings)[noise]
    words = verdict(frame) + frame.text["sample_note"]
    assert [phrase for phrase in said if phrase not in words] == []
    assert unsaid not in words + " ".join(frame.text.values()) * (unsaid == "pass")


def test_a_wrong_number_in_a_description_fails_its_check():
    with pytest.raises(AssertionError, match="is false"):
        check(frames("log")["0.1"].about["log"].replace("wind 0.13", "wind −0.13"), description_claims({}))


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
        claims = {
            f"The wind blows {'right' if blown > 0 else 'left'}": True,
            "the @ hardly nudges": abs(nudge) < 0.03,
            f"The coin takes no notice, and happens to nudge {side}": pushes == 0,
            f"the operator nudges {side} too": blown * nudge > 0 > pushes,
            f"the operator nudges {side}": blown * nudge < 0 < pushes,
            f"this nudge is mostly random, and goes {side}": abs(log.dice[episode]) > abs(pushes * blown),
        }
        check(wind["text"]["caption"], claims)
        assert other not in wind["text"]["caption"].rpartition(" ")[2]
