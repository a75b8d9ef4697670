"""Choose what to adjust for: the figures and the drawing of all 32 choices. test_truth.py checks the verdicts."""

import re

import pytest
from nudgelab import sim
from nudgelab.app.lessons.adjusting import walls_matter
from nudgelab.app.lessons.readouts import written
from nudgelab.app.page.schema import DERIVED, opened
from nudgelab.app.settings.conditions import flags_of
from nudgelab.app.views.adjust.diagram import diagram
from support.claims import figures_in, label
from support.frames import frames
from support.worlds import random_worlds


@pytest.mark.parametrize("settings", [{}, {"noise": 0}, {"who": "coin", "noise": 0}, *random_worlds(3)], ids=label)
def test_each_choice_shows_its_own_estimate_on_an_axis_that_holds_still(settings):
    results, block = sim.adjustments(**settings), frames("adjust", **settings)
    assert len(block) == 32
    for name, frame in block.items():
        found = results[list(filter(None, name.split(",")))]
        assert frame.text["slope_adjusted"] == written("slope", found.slope)
        assert frame.text["robust_error_adjusted"] == written("robust_error", found.robust_error)
        rows = [each for each in (found, results[["velocity"]]) if each.slope is not None]
        told = [figure for each in rows for figure in (each.slope, 2 * each.robust_error)]
        assert figures_in(frame.about["estimate"]) == [results.true_effect, *told]
        plot = frame.plots["estimate"]
        drawn = [piece["x"][0] for piece in plot["layers"].get("marks", [])]
        assert drawn == pytest.approx([each.slope for each in rows], abs=1e-3)
        assert plot["x"] == block[""].plots["estimate"]["x"] and all(plot["x"][0] < x < plot["x"][1] for x in drawn)
    instrument = frames("adjust", instrument=True, **settings)["wind"]
    assert instrument.text["slope_instrument"] == written("slope", results.instrument.slope)


def test_the_instrument_shows_the_velocity_as_held_fixed_whatever_was_pressed():
    assert "velocity-held" in flags_of(opened({"adjust": [], "instrument": True}), DERIVED)
    assert "velocity-held" not in flags_of(opened({"adjust": []}), DERIVED)


def test_a_small_loss_to_the_walls_is_not_blamed_on_chance():
    """A long log tells apart effects that a short one cannot."""
    results = sim.adjustments(noise=0.9, episodes=20_000, adjust=["velocity", "wind"])
    assert 0.01 < results.true_effect - results.marginal_effect < 0.05
    assert walls_matter(results)


def test_the_arrows_and_their_marks_follow_the_settings():
    def counts(marked=True, **settings):
        markup = diagram(settings, marked=marked)
        return [markup.count(f'class="{kind}"') for kind in ("dag-cut", "dag-open", "dag-arrow causal")]

    assert counts() == [0, 4, 3] and counts(marked=False) == [0, 0, 0]
    assert counts(adjust=["wind"]) == [0, 0, 3]
    assert counts(who="coin") == counts(cancel=0) == [1, 0, 3]
    assert counts(who="coin", noise=0)[0] == 2
    assert counts(who="coin", adjust=["velocity", "later_velocity"]) == [1, 4, 1]
    assert counts(who="coin", adjust=["velocity", "wind", "later_velocity"]) == [1, 2, 1]
    assert counts(instrument=True) == [0, 0, 4]
    assert "mislead: nudge, wind, distance; nudge, wind, later velocity, distance." in diagram({})


def test_hidden_answers_leave_only_the_bare_diagram():
    for frame in frames("adjust", hide=["answers"]).values():
        assert not frame.text and not frame.plots
        assert not re.search('dag-open|causal"|Open paths', frame.html["arrows"])
