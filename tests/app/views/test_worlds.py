"""Other worlds: the plot and the flags. test_truth.py checks the sentences."""

import numpy as np
import pytest
from nudgelab import sim
from nudgelab.app.page.schema import DERIVED, opened, parse
from nudgelab.app.settings.conditions import flags_of
from nudgelab.app.views.worlds import SECTION
from support.claims import figures_in, label
from support.frames import frames

PRESETS = [{name: parse(name, text) for name, text in world.items()} for world in SECTION.facts["presets"].values()]


@pytest.mark.parametrize("settings", PRESETS, ids=label)
def test_the_dot_and_its_description_are_this_log(settings):
    analysis, frame = sim.analyse(**settings), frames("worlds", **settings)[""]
    cancel, slope = analysis.setup.cancel, analysis.fits["state"].slope
    (dot,) = frame.plots["world"]["layers"]["marks"]
    assert [*dot["x"], *dot["y"]] == pytest.approx([cancel, slope], abs=1e-3)
    assert figures_in(frame.about["world"]) == [cancel, slope, analysis.true_effect]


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
