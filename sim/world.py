"""The Courtyard: a ball on one axis, with friction, wind, random kicks and two walls."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Flags, Floats, read_only

FLOOR = 8.0  # m
RADIUS = 0.1  # m
NEAR_WALL, FAR_WALL = RADIUS, FLOOR - RADIUS  # limits of the ball's centre
BOUNCE = 0.9  # share of the speed kept at a wall
STEP = 0.1  # s
SUBSTEPS = 5
SUBSTEP = STEP / SUBSTEPS
HORIZON = 20  # steps from a nudge to its outcome
LATER = 10  # steps from a nudge to the later velocity
KICK_SD = 0.03  # m/s


class Ball(NamedTuple):
    """Many balls at one instant; each field has shape (balls,)."""

    position: Floats
    velocity: Floats
    met_wall: Flags


@dataclass(frozen=True)
class World:
    """The laws of motion at one friction (1/s) and gust (m/s²), and the gains measured under them."""

    friction: float = 0.35
    gust: float = 0.3

    def flight(
        self, position: ArrayLike, velocity: Floats, wind: ArrayLike, kicks: Floats, walls: bool
    ) -> Iterator[Ball]:
        """Yield the balls after every sub-step, updated in place. `kicks` has shape (steps, balls)."""
        v = np.array(velocity, dtype=float)
        x = np.empty_like(v)
        x[:] = position
        ball = Ball(x, v, np.zeros(v.shape, dtype=bool))
        push, decay = np.asarray(wind) * SUBSTEP, math.exp(-self.friction * SUBSTEP)
        glide = (1 - decay) / self.friction
        for kick in kicks:
            for substep in range(SUBSTEPS):
                v += push
                x += v * glide
                v *= decay
                if walls and (beyond := ((x > FAR_WALL) | (x < NEAR_WALL)).nonzero()[0]).size:
                    overshot = x[beyond]
                    x[beyond] = np.where(overshot > FAR_WALL, 2 * FAR_WALL, 2 * NEAR_WALL) - overshot
                    v[beyond] *= -BOUNCE
                    ball.met_wall[beyond] = True
                if substep == SUBSTEPS - 1:
                    v += kick
                yield ball

    def landing(self, position: ArrayLike, velocity: Floats, wind: ArrayLike, kicks: Floats, walls: bool) -> Ball:
        """The balls at the end of their flight."""
        *_, ball = self.flight(position, velocity, wind, kicks, walls)
        return ball

    def path(self, position: ArrayLike, velocity: Floats, wind: ArrayLike, kicks: Floats, walls: bool) -> Floats:
        """Positions after every sub-step, with shape (sub-steps, balls)."""
        return np.array([ball.position.copy() for ball in self.flight(position, velocity, wind, kicks, walls)])

    @cached_property
    def response(self) -> Floats:
        """Free flight, which is linear: (distance or velocity, sub-step, a unit velocity or wind or each kick)."""
        unit = np.eye(2 + HORIZON)
        balls = self.flight(0.0, unit[0], unit[1], unit[2:], walls=False)
        return read_only(np.stack([np.array([ball.position, ball.velocity]) for ball in balls], axis=1))

    @property
    def nudge_gain(self) -> float:
        """B: metres moved per m/s of nudge. This is the true effect."""
        return float(self.response[0, -1, 0])

    @property
    def direct_gain(self) -> float:
        """The part of B that does not pass through the later velocity: the metres moved until then."""
        return float(self.response[0, LATER * SUBSTEPS - 1, 0])

    @property
    def wind_gain(self) -> float:
        """C: metres moved per m/s² of wind."""
        return float(self.response[0, -1, 1])

    @property
    def wind_per_step(self) -> float:
        """c: the velocity that a unit wind adds in one step."""
        return float(self.response[1, SUBSTEPS - 1, 1])

    @property
    def wind_sd(self) -> float:
        return self.gust

    @property
    def step_decay(self) -> float:
        """The share of its velocity that a ball keeps over one step."""
        return math.exp(-self.friction * STEP)

    def belief_variance(self, watched: ArrayLike) -> Floats:
        """P: the variance of the belief about the wind after so many steps."""
        return 1 / (1 / self.gust**2 + np.asarray(watched) * (self.wind_per_step / KICK_SD) ** 2)


cached_world = lru_cache(maxsize=256)(World)
"""`World`, with each world's gains measured only once."""

LESSON_WORLD = cached_world(World.friction, World.gust)
TRUE_EFFECT = LESSON_WORLD.nudge_gain
