"""The ensemble card: its sentences, its ball, and where its labels lie."""

import re
from itertools import pairwise

import numpy as np
import pytest
from nudgelab import sim
from nudgelab.app.views.ensemble import wall_in_the_log
from nudgelab.sim.calm import GRID, POSITION, calm_outcome, grid_index
from support.claims import check, figures_in, label
from support.ensemble_claims import NAMES, bounces, ensemble_claims, named, spent
from support.frames import frames

CARDS = [
    *({"log_range": log_range, "rounds": 0} for log_range in (0.4, 0.8, 1.2, 1.6, 2.0)),
    *({"rounds": rounds} for rounds in (1, 2, 3)),
    {"log_range": 1.2, "rounds": 1},
    {"log_range": 2.0, "rounds": 0, "first_nudges": 4, "seed": 1},
    {"log_range": 0.4, "rounds": 1, "first_nudges": 4, "seed": 999_999},
]


def verdict(frame):
    return f"{frame.text['verdict']} {frame.text['reason']}"


def sentences(text):
    return re.split(r"(?<=\.) ", text)


def ensembles(settings):
    spending = spent(**settings)
    return {"first": spending.first} | spending.after


@pytest.mark.parametrize("settings", CARDS, ids=label)
def test_the_verdict_is_true(settings):
    for frame in frames("ensemble", **settings).values():
        check(verdict(frame), ensemble_claims(**settings))


@pytest.mark.parametrize("log_range", [0.8, 1.6, 2.0])
def test_what_the_networks_know_of_the_wall_is_true_of_their_curves_at_many_seeds(log_range):
    for spending in sim.spend_each(range(70), log_range=log_range):
        said, first = wall_in_the_log(spending), spending.first
        falls = np.maximum.accumulate(first.members, axis=1)[:, -1] - first.members[:, -1] > 0.1
        counts = [bounces(first.nudges).sum(), 12] if bounces(first.nudges).any() else []
        assert figures_in(said) == ([*counts, falls.sum(), 5] if falls.any() else counts)
        assert falls.any() != ("no network" in said)


def roll_claims(roll, ensemble, log_range):
    nudge = roll["places"]["push"]
    promise, outcome = ensemble.mean[grid_index(nudge)], calm_outcome(nudge)
    assert roll["path"][-1] == pytest.approx(POSITION + outcome, abs=0.0051)
    assert roll["places"]["promise"] == pytest.approx(POSITION + promise, abs=0.0051)
    assert roll["interval"] * (len(roll["path"]) - 1) == pytest.approx(2)
    return {
        "A planner trusts them, and aims to go farthest": promise == ensemble.mean.max(),
        "The planner trusts the “@” networks": lambda _: promise == ensemble.mean.max(),
        "Now it stays inside the log’s range": abs(nudge) < log_range,
        ", but": promise > outcome,
        "is # m beyond the wall": lambda said: said == POSITION + promise - 7.9,
        "They promise # m": lambda said: said == promise,
        "the ball bounces, and gets # m": lambda said: said == outcome and bounces(nudge),
        "the ball goes # m": lambda said: said == outcome and not bounces(nudge),
    }


@pytest.mark.parametrize("settings", CARDS, ids=label)
def test_the_ball_does_what_its_caption_says(settings):
    for rival, frame in frames("ensemble", **settings).items():
        names = [rival, "disagreement"] if settings["rounds"] else ["first", "first"]
        for roll, name in zip(frame.data["rolls"], names, strict=True):
            caption = roll["text"]["caption"]
            check(caption, roll_claims(roll, ensembles(settings)[name], settings.get("log_range", 0.8)))
            assert [NAMES[each] for each in re.findall("“(.*)”", caption)] == [name] * (name != "first")


def description_claims(each, settings):
    def worst(name, error, nudge):
        return (error, nudge) == (each[NAMES[name]].worst, GRID[each[NAMES[name]].error.argmax()])

    def widest(name, nudge, spread):
        return (spread, nudge) == (each[NAMES[name]].spread.max(), GRID[each[NAMES[name]].spread.argmax()])

    return {
        "Distance against nudge, as predicted by the ensemble of @": lambda words: named(words) <= each.keys(),
        "The first log has # nudges within ±# m/s": lambda count, reach: (
            count == len(each["first"].nudges) and reach == settings.get("log_range", 0.8)
        ),
        "For @ the worst error is # m, at # m/s": worst,
        "The networks’ spread against the nudge": True,
        "For @ it is widest at # m/s, where it is # m": widest,
    }


@pytest.mark.parametrize("settings", CARDS, ids=label)
def test_the_plots_descriptions_are_true(settings):
    each = ensembles(settings)
    for frame in frames("ensemble", **settings).values():
        for sentence in sentences(" ".join(frame.about.values())):
            if added := re.match("Added by (.*): (.*)", sentence.replace("−", "-")):
                said = [float(nudge) for nudge in re.findall(r"[-+][\d.]+", added[2])]
                assert said == pytest.approx(each[NAMES[added[1]]].nudges[len(each["first"].nudges) :], abs=0.0051)
            else:
                check(sentence, description_claims(each, settings))


@pytest.mark.parametrize("settings", [{"open": ["own"]}, {"hide": ["answers"]}], ids=label)
def test_nothing_gives_the_wall_away_while_the_curve_is_hidden(settings):
    frame = frames("ensemble", **settings)["random"]
    labels = [piece["text"] for piece in frame.plots["band"]["layers"]["labels"]]
    words = " ".join([*labels, *frame.about.values(), *frame.text.values(), str(frame.data)])
    assert not re.search("wall|bounce|promise|path|worst error|got", words)


@pytest.mark.parametrize(
    ("part", "plot", "settings"),
    [
        *(("ensemble", "band", each) for each in CARDS),
        *(("question", "question_band", {"question": nudge, "rounds": 2}) for nudge in (-3.0, 0.0, 1.4, 3.0)),
        ("question", "question_band", {"question": 3.0, "log_range": 1.2}),
        ("own", "own_band", {"own": [3, -3, 2, 1.4, 1], "world": True}),
        ("own", "own_band", {"own": [3, 3, 3, 3], "world": True, "log_range": 0.4, "first_nudges": 4}),
    ],
    ids=label,
)
def test_no_label_overprints_a_curve_or_another_label(part, plot, settings):
    """The planner's labels and "your question" were printed on the curves."""
    for frame in frames(part, **settings).values():
        scene = frame.plots[plot]
        (low, high), layers = scene["y"], scene["layers"]
        row = 0.08 * (high - low)  # a line of text, on the shortest plot
        curves = np.concatenate([piece["y"] for piece in layers["lines"] if len(piece["x"]) == len(GRID)])
        assert low + row < curves.min() and curves.max() < high - row
        margin = sorted(piece["y"] for piece in layers["labels"] if piece["x"] >= scene["x"][1])
        assert all(upper - lower > row for lower, upper in pairwise(margin))
        assert {piece["y"] for piece in layers["labels"] if piece["x"] < scene["x"][1]} <= {low, high}
