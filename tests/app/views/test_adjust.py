"""Choose what to adjust for: every sentence of all 32 choices, in worlds that were drawn at random."""

import re

import pytest
from nudgelab import sim
from nudgelab.app.render.readouts import written
from nudgelab.app.views.adjust.diagram import diagram
from nudgelab.app.views.adjust.frames import estimate
from nudgelab.app.views.adjust.words import walls_matter
from support.claims import check, label
from support.frames import frames
from support.worlds import random_worlds

WORLDS = [
    {},
    {"noise": 0},
    {"noise": 0.05},
    {"noise": 0.05, "episodes": 30},
    {"who": "coin", "noise": 0},
    {"who": "coin", "noise": 1.5},
    {"cancel": 0},
    {"noise": 0.9, "episodes": 20_000},
    *random_worlds(12),
]


def verdict(frame):
    headline, reason = frame.text["headline"], frame.text["reason"]
    return f"{headline[:-1]}: {reason[0].lower()}{reason[1:]}"


def outcome_claims(results, found, unbiased):
    slope, truth, walls = found.slope, results.true_effect, walls_matter(results)
    margin, miss = 2 * (found.robust_error or 0), (slope or 0) - (results.marginal_effect if walls else truth)
    off_average = abs((slope or 0) - results.marginal_effect)
    agrees = min(abs(miss), off_average) <= max(margin, 0.01)
    assert abs(truth - results.marginal_effect) > 0.01 if walls else abs(truth - results.marginal_effect) <= 0.05
    return {
        "Bounces off the walls change the question: the average effect of these nudges is #, not #": lambda at, true: (
            walls and results.setup.walls and at == results.marginal_effect and true == truth
        ),
        "The estimate is #": lambda shown: shown == slope,
        "± #, which is vague but in line with": lambda shown: shown == margin and margin > 0.25 and agrees,
        "chance has put": unbiased and off_average > margin,
        "above": miss > margin,
        "below": miss < -margin,
        "agrees with": unbiased and agrees,
        "here happens to agree with": not unbiased and agrees,
        "the true #": lambda shown: not walls and shown == truth,
        "that average": walls,
        "there is no estimate": slope is None,
    }


def adjustment_claims(results, given):
    setup, found = results.setup, results[given]
    confounded = setup.compensation != 0 and "wind" not in given
    mediated, undiced = "later_velocity" in given, results[[name for name in given if name != "dice"]].slope
    target = results.marginal_effect if walls_matter(results) else results.true_effect
    return {
        "Positivity is lost": found.slope is None,
        "with @ held fixed, the nudge never varies": lambda names: set(re.findall("wind|dice", names)) <= set(given),
        "every nudge in this log is zero": setup.compensation == setup.noise == 0,
        "There are no two nudges to compare": found.slope is None,
        "A mediator is blocked: the nudge works partly through the later velocity, so holding that fixed hides part "
        "of its effect": mediated,
        "The wind’s back door is open too": confounded,
        "It also opens a path where two arrows meet (a collider)": not {"wind", "velocity"} <= set(given),
        "The bias is amplified: holding the dice fixed leaves only the part of the nudge that the wind chose": lambda: (
            confounded and "dice" in given and abs(found.slope - target) > abs(undiced - target)
        ),
        "With the dice left free, the slope was #": lambda shown: shown == undiced,
        "The back door is partly closed: the belief stands in for the wind (a proxy), but is only a guess at it": (
            confounded and "belief" in given and setup.noise > 0
        ),
        "The back door is only partly closed: the paths through the velocity are blocked": "velocity" in given,
        "the wind still drives both the nudge and the distance": confounded,
        "A back door is open: the wind drives both the nudge and the distance": confounded,
        "the nudge gets the credit or blame": confounded,
        "The back door is closed: among episodes with the same wind, only the dice vary the nudge": (
            setup.compensation != 0 and "wind" in given and "dice" not in given and not mediated
        ),
        "There is no back door to close: the dice alone choose the nudge, as in a randomised trial": (
            setup.compensation == 0
        ),
    } | outcome_claims(results, found, not confounded and not mediated)


@pytest.mark.parametrize("settings", WORLDS, ids=label)
def test_what_is_said_of_each_choice_is_true(settings):
    results, block = sim.adjustments(**settings), frames("adjust", **settings)
    assert len(block) == 32
    for name, frame in block.items():
        given = tuple(filter(None, name.split(",")))
        found, state = results[given], results[["velocity"]]
        check(verdict(frame), adjustment_claims(results, given))
        assert frame.text["slope_adjusted"] == written("slope", found.slope)
        assert frame.text["robust_error_adjusted"] == written("robust_error", found.robust_error)
        claims = {"Estimates beside the true effect of #": lambda shown: shown == results.true_effect}
        for row, each in (("your choice", found), ("ignores wind", state)):
            claims[f"{row} none"] = each.slope is None
            claims[f"{row} # ± #"] = lambda at, reach, e=each: at == e.slope and reach == 2 * e.robust_error
        check(frame.about["estimate"], claims)
        plot = frame.plots["estimate"]
        drawn = [piece["x"][0] for piece in plot["layers"].get("marks", [])]
        assert drawn == pytest.approx([each.slope for each in (found, state) if each.slope is not None], abs=1e-3)
        assert plot["x"] == block[""].plots["estimate"]["x"] and all(plot["x"][0] < x < plot["x"][1] for x in drawn)


@pytest.mark.parametrize("settings", WORLDS, ids=label)
def test_what_is_said_of_the_instrument_is_true(settings):
    results, frame = sim.adjustments(**settings), frames("adjust", instrument=True, **settings)["wind"]
    found, strength = results.instrument, results.instrument.first_stage_f or 0
    claims = {
        "There is no instrument: with no noise the dice never move the nudge": results.setup.noise == 0,
        "The dice are an instrument: they reach the distance only through the nudge, so the part of the nudge that "
        "they chose is a small experiment inside the log": strength >= 10,
        "The dice are a weak instrument: they explain only # % of how the nudge varies, too little to rely on": (
            lambda share: share == 100 * found.first_stage_share and (strength < 10 or found.robust_error > 0.125)
        ),
    }
    check(verdict(frame), claims | outcome_claims(results, found, strength >= 10))
    assert frame.text["slope_instrument"] == written("slope", found.slope)
    assert frame.text["robust_error_instrument"] == written("robust_error", found.robust_error)


@pytest.mark.parametrize(
    ("settings", "instrument", "words"),
    [
        ({"adjust": []}, False, "A back door is open"),
        ({"adjust": ["velocity", "belief"]}, False, "partly closed.*0.43"),
        ({"adjust": ["velocity", "wind"]}, False, "is closed.*1.47, which agrees"),
        ({"adjust": ["velocity", "dice"], "noise": 0.35}, False, "amplified.*0.81.*−0.02"),
        ({"adjust": ["velocity", "later_velocity"], "who": "coin", "noise": 0.5}, False, "mediator.*0.13"),
        ({"adjust": ["velocity", "wind", "dice"]}, False, "Positivity is lost"),
        ({"who": "coin", "noise": 1.5}, False, "walls change the question.*1.15, which agrees"),
        ({}, True, "are an instrument.*1.38"),
        ({"noise": 0.05}, True, "weak instrument.*1.32"),
    ],
)
def test_each_textbook_case_gets_its_name(settings, instrument, words):
    assert re.search(words, estimate(sim.adjustments(**settings), instrument)[1])


def test_a_small_loss_to_the_walls_is_not_blamed_on_chance():
    """A long log tells apart effects that a short one cannot."""
    results = sim.adjustments(noise=0.9, episodes=20_000, adjust=["velocity", "wind"])
    assert 0.01 < results.true_effect - results.marginal_effect < 0.05
    assert "walls change the question" in estimate(results)[1]


def test_the_arrows_and_their_marks_follow_the_settings():
    def counts(marked=True, **settings):
        markup = diagram(settings, marked=marked)
        return [markup.count(f'class="{kind}"') for kind in ("dag-cut", "dag-open", "dag-arrow causal")]

    assert counts() == [0, 4, 3] and counts(marked=False) == [0, 0, 0]
    assert counts(adjust=["wind"]) == [0, 0, 3]
    assert counts(who="coin") == counts(cancel=0) == [1, 0, 3]
    assert counts(who="coin", noise=0)[0] == 2
    assert counts(who="coin", adjust=["velocity", "later_velocity"]) == [1, 3, 1]
    assert counts(instrument=True) == [0, 0, 4]
    assert "mislead: nudge, wind, distance; nudge, wind, later velocity, distance." in diagram({})


def test_hidden_answers_leave_only_the_bare_diagram():
    for frame in frames("adjust", hide=["answers"]).values():
        assert not frame.text and not frame.plots
        assert not re.search('dag-open|causal"|Open paths', frame.html["arrows"])
