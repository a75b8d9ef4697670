"""The calm world's ball, for the Courtyard: where an ensemble says it will end, and where it does."""

from collections.abc import Sequence

import numpy as np

from .... import sim
from ....sim.calm import POSITION, WALL_NUDGE, calm_path, grid_index
from ....sim.world import FAR_WALL, SUBSTEP
from ...lessons.readouts import metres
from ...lessons.series import SERIES
from ...render.courtyard import Roll, roll, waiting

_STRIDE = 2  # sub-steps between the positions sent: few enough that the ball is seen to touch the wall
_LET_DOWN = 0.1  # m short of the promise

AT_REST = waiting(POSITION, "The ball waits while you choose your own nudges, so as not to give the world away.")


def _roll(ensemble: sim.Ensemble, nudge: float, opening: str) -> Roll:
    path, promise = calm_path(nudge), float(ensemble.mean[grid_index(nudge)])
    distance = float(path[-1]) - POSITION
    joint = "but" if promise - distance > _LET_DOWN else "and"
    ending = "bounces, and gets" if nudge > WALL_NUDGE else "goes"
    past_wall = POSITION + promise - FAR_WALL
    beyond = f", which is {metres(past_wall)} beyond the wall" if past_wall > _LET_DOWN else ""
    caption = f"{opening} They promise {metres(promise)}{beyond}, {joint} the ball {ending} {metres(distance)}."
    positions = np.round(path[::_STRIDE], 2).tolist()
    ball = roll(positions, _STRIDE * SUBSTEP, POSITION, path[-1], nudge, caption, promise=POSITION + promise)
    return ball | {"dot": [nudge, round(distance, 3)]}


def planner_rolls(spending: sim.Spending, names: Sequence[str]) -> list[Roll]:
    """The planner's pick under each named ensemble or, before any spending, its pick and then a gentle nudge."""
    if spending.after:
        openings = {name: f"The planner trusts the “{SERIES[name].name}” networks." for name in names}
        return [_roll(spending.after[n], spending.after[n].plan()["planner_nudge"], openings[n]) for n in names]
    first = spending.first
    return [
        _roll(first, first.plan()["planner_nudge"], "A planner trusts them, and aims to go farthest."),
        _roll(first, spending.setup.log_range / 2, "Now it stays inside the log’s range."),
    ]
