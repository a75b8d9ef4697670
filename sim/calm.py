"""The calm world: no wind and no kicks, so that each nudge has one outcome, f(a). The walls stay."""

import numpy as np
from numpy.typing import ArrayLike

from . import world
from .arrays import Floats, is_number

POSITION = 3.6  # m
VELOCITY = 1.6  # m/s
LIMIT = 3.0  # m/s, the largest nudge either way
GRID_STEP = 0.05
GRID = -LIMIT + np.arange(121) * GRID_STEP  # Just so: the lesson's picks depend on how these floats round.
WALL_NUDGE = (world.FAR_WALL - POSITION) / world.NUDGE_GAIN - VELOCITY
"""The least nudge that takes the ball to the far wall."""


def calm_outcome(nudges: ArrayLike) -> Floats:
    """f(a), for nudges of any shape."""
    velocity = VELOCITY + np.asarray(nudges, dtype=float)
    end = world.landing(POSITION, velocity.ravel(), 0.0, np.zeros((world.HORIZON, 1)), walls=True)
    return (end.position - POSITION).reshape(velocity.shape)


TRUTH = calm_outcome(GRID)
GRID.flags.writeable = TRUTH.flags.writeable = False


def grid_index(nudge: float) -> int:
    """The place on GRID of a nudge that lies on it."""
    if not (is_number(nudge) and (matches := np.flatnonzero(np.abs(GRID - nudge) < 1e-9)).size):
        raise ValueError(f"question must be from -{LIMIT:g} to {LIMIT:g}, by {GRID_STEP}, not {nudge!r}")
    return int(matches[0])
