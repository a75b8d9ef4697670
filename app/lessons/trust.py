"""Acting on a model: each picks the nudge that should send a ball a little farther, and a calm floor judges it."""

from typing import NamedTuple

import numpy as np

from ... import sim
from ...sim import play
from ...sim.calm import LIMIT
from .gap import NOTABLE
from .readouts import fixed, metres, speed
from .series import SERIES

FARTHER = 0.2  # m
_BOUNCED = 1e-6  # m


class Attempt(NamedTuple):
    model: str
    slope: float
    wish: float  # m farther
    game: play.Game  # of one ball

    @property
    def nudge(self) -> float:
        return float(self.game.nudges[0])

    @property
    def adds(self) -> float:
        return float(self.game.misses[0])

    @property
    def bounces(self) -> bool:
        return abs(self.adds - self.game.world.nudge_gain * self.nudge) > _BOUNCED


def attempts(log: sim.Analysis, wish: float) -> dict[str, Attempt]:
    """By each model that has a slope."""
    found = {}
    for model, fit in log.fits.items():
        if fit.slope:
            nudge = np.clip(wish / fit.slope, -LIMIT, LIMIT)
            found[model] = Attempt(model, fit.slope, wish, play.calm_game(nudge, log.setup.world, log.setup.walls))
    return found


def what_happens(attempt: Attempt) -> str:
    asks = f"asks for {speed(attempt.nudge)}"
    if abs(attempt.nudge) == LIMIT:
        asks += ", the hardest nudge allowed"
    ends = f"{metres(abs(attempt.adds))} {'farther' if attempt.adds >= 0 else 'less far'}"
    ball = f"bounces, and ends {ends}" if attempt.bounces else f"goes {ends}"
    return f"The “{SERIES[attempt.model].name}” model {asks}. The ball {ball}."


def trust_headline(tried: dict[str, Attempt], wish: float) -> str:
    if not (attempt := tried.get("state")):
        return "This log cannot say what a nudge does, so no model can pick one."
    times = attempt.adds / wish
    ending = f"That is {times:.0f} times what we asked for." if times >= 2.5 else f"We asked for {metres(wish)}."
    return f"{what_happens(attempt)} {ending}"


def trust_reason(log: sim.Analysis, tried: dict[str, Attempt], wish: float) -> str:
    if "state" not in tried:
        return ""
    slope = tried["state"].slope
    sentences = [
        f"It divides {metres(wish)} by its slope of {fixed(slope)}.",
        f"The true slope, with no bounce, is {fixed(log.true_effect)}.",
    ]
    if slope < 0:
        sentences.append("A slope below zero tells it to nudge the wrong way.")
    sentences += [what_happens(tried[model]) for model in ("belief", "wind") if model in tried]
    if "wind" not in tried:
        sentences.append("The model that knows the wind has no slope, and picks nothing.")
    elif abs(tried["wind"].slope - log.true_effect) >= 2 * NOTABLE:
        sentences.append(f"Even that model’s slope is off, {'through bounces or ' if log.wall_share else ''}by chance.")
    return " ".join(sentences)
