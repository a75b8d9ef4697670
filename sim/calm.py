"""The calm world: no wind and no kicks, so that each nudge has one outcome, f(a). The walls stay."""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats
from .checks import as_numbers, is_number, refuse
from .world import FAR_WALL, HORIZON, LESSON_WORLD, TRUE_EFFECT

POSITION = 3.6  # m
VELOCITY = 1.6  # m/s
LIMIT = 3.0  # m/s, the largest nudge either way
GRID_STEP = 0.05
GRID = -LIMIT + np.arange(121) * GRID_STEP  # Just so: the lesson's picks depend on how these floats round.
WALL_NUDGE = (FAR_WALL - POSITION) / TRUE_EFFECT - VELOCITY
"""The least nudge that takes the ball to the far wall."""


def calm_path(nudges: ArrayLike) -> Floats:
    """The ball's position at the nudge and after each sub-step of the next 2 s: shape (101, *the nudges' shape)."""
    velocity = VELOCITY + as_numbers("nudges", nudges)
    path = LESSON_WORLD.path(POSITION, np.ravel(velocity), 0.0, np.zeros((HORIZON, 1)), walls=True)
    return np.insert(path, 0, POSITION, axis=0).reshape(len(path) + 1, *np.shape(velocity))


def calm_outcome(nudges: ArrayLike) -> Floats:
    """f(a), for nudges of any shape."""
    return calm_path(nudges)[-1] - POSITION


TRUTH = calm_outcome(GRID)
GRID.flags.writeable = TRUTH.flags.writeable = False


def grid_index(nudge: float) -> int:
    """The place on GRID of a nudge that lies on it."""
    if not (is_number(nudge, -2 * LIMIT, 2 * LIMIT) and (matches := np.flatnonzero(np.abs(GRID - nudge) < 1e-9)).size):
        refuse("question", f"from -{LIMIT:g} to {LIMIT:g}, by {GRID_STEP}", nudge)
    return int(matches[0])
