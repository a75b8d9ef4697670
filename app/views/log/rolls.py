"""A few of the log's own episodes, for the Courtyard at the top of the card."""

import numpy as np

from .... import sim
from ....sim.world import STEP, SUBSTEPS
from ...render.courtyard import Roll, roll, wind_of_roll
from ...render.frame import PackedRows, Shared

_SHOWN = 6
_CHOSEN_AMONG = 30  # the shortest log that the page allows, so that a longer one shows the same balls
_SLIGHT = 0.02  # m/s


def telling_episodes(winds: np.ndarray) -> list[int]:
    """Tailwinds and headwinds in turn, the strongest first, since in a light wind there is little to see."""
    ranked = np.argsort(winds[:_CHOSEN_AMONG])
    return np.column_stack([ranked[::-1], ranked]).ravel()[:_SHOWN].tolist()


def _caption(setup: sim.LogSetup, wind: float, nudge: float) -> str:
    blows = f"The wind blows {'right' if wind > 0 else 'left'}"
    if abs(nudge) < _SLIGHT:
        return f"{blows}, and the {setup.who} hardly nudges."
    side = "right" if nudge > 0 else "left"
    if not setup.is_confounded:
        return f"{blows}. The {setup.who} takes no notice, and happens to nudge {side}."
    deliberate = -setup.compensation * wind
    if abs(nudge - deliberate) > abs(deliberate):
        return f"{blows}, but this nudge is mostly noise, and goes {side}."
    return f"{blows}, so the operator nudges {side}{'' if setup.cancel > 0 else ' too'}."


class LogRolls:
    """The same episodes at each of a sweep's noise levels."""

    def __init__(self, sweep: sim.Sweep) -> None:
        self._sweep = sweep
        self._numbers = telling_episodes(sweep.wind_left)
        self._rolls = sim.rolls(self._numbers, noises=sweep.noises, **vars(sweep.setup))
        self._paths = [PackedRows(path.T, 2) for path in np.moveaxis(self._rolls.positions[::SUBSTEPS], 2, 0)]
        self._winds: dict[tuple[int, str], Shared] = {}

    def at(self, level: int) -> tuple[list[Roll], list[Shared]]:
        """The rolls, and their winds."""
        sweep, rolls, balls, winds = self._sweep, self._rolls, [], []
        caption = f"The {sweep.setup.who} nudges the ball once."
        for place, number in enumerate(self._numbers):
            start, nudge, wind = (float(each[place]) for each in (rolls.position, rolls.nudges[level], rolls.wind))
            end = start + float(rolls.distances[level, place])
            ball = roll(self._paths[place][level], STEP, start, end, nudge, caption, flag=rolls.calm_end[place])
            dot = [round(float(each[level, number]), 3) for each in (sweep.nudge_left, sweep.outcome_left)]
            balls.append(ball | {"dot": dot})
            key = place, _caption(sweep.setup, wind, nudge)
            if key not in self._winds:
                self._winds[key] = Shared(wind_of_roll(wind, sweep.setup.world, key[1]))
            winds.append(self._winds[key])
        return balls, winds
