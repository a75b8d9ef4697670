"""Other worlds: the sentence, the plot and the flags, in worlds that were drawn at random."""

import numpy as np
import pytest
from nudgelab import sim
from nudgelab.app.page.schema import DERIVED, opened, parse
from nudgelab.app.settings.conditions import flags_of
from nudgelab.app.views.worlds import SECTION
from support.claims import check, label
from support.frames import frames
from support.worlds import random_worlds

PRESETS = [{name: parse(name, text) for name, text in world.items()} for world in SECTION.facts["presets"].values()]
WORLDS = [*PRESETS, {"noise": 0}, {"noise": 0, "cancel": 0}, {"noise": 0, "who": "coin"}, *random_worlds(25, seed=1)]


@pytest.mark.parametrize("settings", WORLDS, ids=label)
def test_what_is_said_of_a_world_is_true(settings):
    analysis, frame = sim.analyse(**settings), frames("worlds", **settings)[""]
    setup, fit, truth = analysis.setup, analysis.fits["state"], analysis.true_effect
    cancel = setup.cancel if setup.who == "operator" else np.nan
    miss, margin, formula = (fit.slope or 0) - truth, 2 * (fit.robust_error or 0), fit.closed_form
    unwalled = sim.analyse(**settings | {"walls": False}).fits["state"].slope
    claims = {
        "The coin ignores the wind, whatever share the operator would cancel": setup.who == "coin",
        "This operator ignores the wind, so the wind is no longer a confounder": cancel == 0,
        "This operator pushes with the wind, so the nudge gets credit for the wind’s work": cancel < 0
        and formula > truth,
        "This operator cancels only # % of the wind, so the wind beats the push against it": lambda share: (
            share == 100 * cancel and 0 < cancel < 1
        ),
        "This operator cancels the wind, which tends to hide what the nudge does": cancel == 1 and formula < truth,
        "This operator pushes back too hard, so the wind hides only part of what the nudge does": (
            cancel > 1 and 0 < formula < truth
        ),
        "In these stronger gusts": setup.gust > 0.3,
        "In these gentler gusts": setup.gust < 0.3,
        "the wind decides # % of how the nudge varies": lambda share: share == 100 * (1 - analysis.free_share),
        "Here": setup.friction == 0.35,
        "On this rougher floor": truth < sim.TRUE_EFFECT,
        "On this smoother floor": truth > sim.TRUE_EFFECT,
        "a 1 m/s nudge really adds # m": lambda shown: shown == truth,
        "the lesson’s adds # m": lambda shown: shown == sim.TRUE_EFFECT,
        "With no noise every nudge is zero, so the log has no slope": fit.slope is None,
        "The log says # m": lambda shown: shown == fit.slope,
        "is close": abs(miss) <= 0.05,
        "is within its margin of error": abs(miss) <= margin,
        "has the wrong sign (Simpson’s paradox)": lambda: fit.slope < -margin and 0 < cancel < 1,
        "is too much": miss > margin,
        "is too little": miss < -margin,
        "Bounces off the walls pull it down": lambda: unwalled > fit.slope + 0.02,
    }
    check(frame.text["verdict"], claims)
    about = {
        "The slope against the share of the wind cancelled. At a share of #": lambda share: share == setup.cancel,
        "the slope is none": fit.slope is None,
        "the slope is #": lambda shown: shown == fit.slope,
        "the true effect is #": lambda shown: shown == truth,
    }
    check(frame.about["world"], about)


@pytest.mark.parametrize("world", PRESETS[-2:], ids=label)
def test_the_curve_passes_through_the_slopes_of_long_logs(world):
    *_, pushing, cancelling = frames("worlds", episodes=20_000, **world)[""].plots["world"]["layers"]["lines"]
    for curve, cancel in (pushing, -0.6), (cancelling, 1.4):
        slope = sim.analyse(**world | {"cancel": cancel, "episodes": 20_000, "walls": False}).fits["state"].slope
        assert np.interp(cancel, curve["x"], curve["y"]) == pytest.approx(slope, abs=0.03)


def test_a_world_can_be_restored_only_by_controls_that_are_not_fixed():
    def flags(**given):
        return flags_of(opened(given), DERIVED) & {"other-world", "restorable-world"}

    assert flags() == flags(noise=1, seed=3) == set()
    assert flags(gust=0.5) == flags(cancel=0, friction=1, hide=["cancel"]) == {"other-world", "restorable-world"}
    assert flags(gust=0.5, hide=["gust"]) == {"other-world"}


def test_hidden_answers_leave_nothing():
    frame = frames("worlds", hide=["answers"])[""]
    assert not frame.text and not frame.plots
