"""The homework page's words, its log, and slopes as students type them."""

import numpy as np
import pytest
from nudgelab import sim
from nudgelab.app.lessons.responses import read_number
from support.claims import figures_in, label
from support.frames import frames

WORLDS = [{}, {"cancel": 1.8, "seed": 7, "episodes": 2000}, {"cancel": -0.5}, {"who": "coin"}, {"noise": 0}]


@pytest.mark.parametrize("world", WORLDS, ids=label)
def test_the_story_is_true_of_the_log(world):
    log = sim.make_log(**world)
    laws = log.setup.world
    cancelled = -np.polyfit(log.wind * laws.wind_gain, (log.nudge - log.dice) * laws.nudge_gain, 1)[0]
    story = frames("homework", **world)[""].text["story"]
    assert figures_in(story) == [log.setup.seed, len(log.wind), *([100 * cancelled] if cancelled > 1e-9 else [])]
    assert ("against" in story, "same way" in story) == (cancelled > 1e-9, cancelled < -1e-9)
    assert ("noise" in story) == log.dice.any()


def test_the_log_has_the_dice_and_nothing_that_is_hidden():
    data = frames("homework_log", seed=5, hide=["answers", "wind"])[""].data
    assert data.pop("usual") == list(data) == ["velocity", "belief", "nudge", "distance", "dice"]
    assert data["dice"] == pytest.approx(sim.make_log(seed=5).dice, abs=1e-6)
    assert set(frames("homework_log", seed=5, wind=True)[""].data) == {"usual", *data}


@pytest.mark.parametrize(
    ("typed", "slope"),
    [
        *[("0.1334", 0.1334), ("−0.58", -0.58), ("– .5", -0.5), ("0,13", 0.13), ("1,378", 1.378), ("1.3E-1", 0.13)],
        *[("1.38 ± 0.14", 1.38), ("1.38 +/- 0.14", 1.38), ("+1.4 m per m/s", 1.4), ("1.404.", 1.404)],
        *[(typo, None) for typo in ("", "-", "0.1.3", "1 378", "0.1 or 0.2", "nan", "1/2")],
    ],
)
def test_a_typed_slope(typed, slope):
    assert read_number(typed) == slope
