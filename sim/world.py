"""The Courtyard: a ball on one axis, with friction, wind, random kicks and two walls."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Flags, Floats

FLOOR = 8.0  # m
RADIUS = 0.1  # m
NEAR_WALL, FAR_WALL = RADIUS, FLOOR - RADIUS  # limits of the ball's centre
FRICTION = 0.35  # 1/s
BOUNCE = 0.9  # share of the speed kept at a wall
STEP = 0.1  # s
SUBSTEPS = 5
HORIZON = 20  # steps from a nudge to its outcome
KICK_SD = 0.03  # m/s
WIND_SD = 0.3  # m/s²

_SUBSTEP = STEP / SUBSTEPS
_DECAY = math.exp(-FRICTION * _SUBSTEP)
_GLIDE = (1 - _DECAY) / FRICTION
STEP_DECAY = math.exp(-FRICTION * STEP)


class Ball(NamedTuple):
    """Many balls at one instant; each field has shape (balls,)."""

    position: Floats
    velocity: Floats
    met_wall: Flags


def flight(position: ArrayLike, velocity: Floats, wind: ArrayLike, kicks: Floats, walls: bool) -> Iterator[Ball]:
    """Yield the balls after every sub-step, updated in place. `kicks` has shape (steps, balls)."""
    v = np.array(velocity, dtype=float)
    x = np.array(np.broadcast_to(position, v.shape), dtype=float)
    ball = Ball(x, v, np.zeros(v.shape, dtype=bool))
    gust = np.asarray(wind) * _SUBSTEP
    for kick in kicks:
        for substep in range(SUBSTEPS):
            v += gust
            x += v * _GLIDE
            v *= _DECAY
            if walls and (beyond := ((x > FAR_WALL) | (x < NEAR_WALL)).nonzero()[0]).size:
                overshot = x[beyond]
                x[beyond] = np.where(overshot > FAR_WALL, 2 * FAR_WALL, 2 * NEAR_WALL) - overshot
                v[beyond] *= -BOUNCE
                ball.met_wall[beyond] = True
            if substep == SUBSTEPS - 1:
                v += kick
            yield ball


def landing(position: ArrayLike, velocity: Floats, wind: ArrayLike, kicks: Floats, walls: bool) -> Ball:
    """The balls at the end of their flight."""
    *_, ball = flight(position, velocity, wind, kicks, walls)
    return ball


def path(position: ArrayLike, velocity: Floats, wind: ArrayLike, kicks: Floats, walls: bool) -> Floats:
    """Positions after every sub-step, with shape (sub-steps, balls)."""
    return np.array([ball.position.copy() for ball in flight(position, velocity, wind, kicks, walls)])


def _measure_response() -> Floats:
    """Distance moved by the end of each step, without walls, for a unit velocity, wind and each kick in turn."""
    unit = np.eye(2 + HORIZON)
    return path(0.0, unit[0], unit[1], unit[2:], walls=False)[SUBSTEPS - 1 :: SUBSTEPS]


_RESPONSE = _measure_response()
_PER_VELOCITY, _PER_WIND, _PER_KICK = _RESPONSE[:, :1], _RESPONSE[:, 1:2], _RESPONSE[:, 2:]

NUDGE_GAIN = float(_PER_VELOCITY[-1, 0])
"""B: metres moved per m/s of nudge. This is the true effect."""
WIND_GAIN = float(_PER_WIND[-1, 0])
"""C: metres moved per m/s² of wind."""
WIND_PER_STEP = float(landing(0.0, np.zeros(1), 1.0, np.zeros((1, 1)), walls=False).velocity[0])
"""c: the velocity that a unit wind adds in one step."""

# A ball that turns round within a step passes both of its ends by at most acceleration·STEP²/8, which is
# under 3 mm for any wind that can be drawn.
_TURNING_MARGIN = 0.02


def outcomes(
    position: Floats, velocity: Floats, wind: Floats, kicks: Floats, nudges: Floats, walls: bool
) -> tuple[Floats, Flags]:
    """Distance moved after each nudge, and whether a wall was met. Both are shaped as `nudges`: (nudges, balls).

    Free flight is linear, so it is one matrix product. Only the flights that come near a wall are stepped through.
    """
    drift = _PER_KICK @ kicks + _PER_VELOCITY * velocity + _PER_WIND * wind
    moved = drift[-1] + NUDGE_GAIN * nudges
    met_wall = np.zeros(moved.shape, dtype=bool)
    if not walls:
        return moved, met_wall
    drift += position
    low, high = NEAR_WALL + _TURNING_MARGIN, FAR_WALL - _TURNING_MARGIN
    least_safe = ((low - drift) / _PER_VELOCITY).max(axis=0)
    most_safe = ((high - drift) / _PER_VELOCITY).min(axis=0)
    row, ball = ((nudges < least_safe) | (nudges > most_safe) | (position < low) | (position > high)).nonzero()
    if ball.size:
        start = position[ball]
        end = landing(start, velocity[ball] + nudges[row, ball], wind[ball], kicks.take(ball, axis=1), walls=True)
        moved[row, ball] = end.position - start
        met_wall[row, ball] = end.met_wall
    return moved, met_wall
