"""Being the operator: balls that all start alike, each in a wind of its own, nudged as someone chooses."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Frozen, Integers
from .checks import MOST_SEED, as_numbers, require_whole
from .streams import normal, stream_at_seed, uniform
from .world import HORIZON, KICK_SD, LESSON_WORLD, World

START, SPEED = 2.0, 2.0  # m and m/s, just before the nudge
BALLS = 10  # that a student nudges
COIN_BALLS = 60
HARDEST = 1.2  # m/s either way
_WINDS = np.array([0.2, 0.3, 0.4, 0.5, 0.6])  # m/s², each way, at the lesson's gust: all worth cancelling
_STREAM = 31


@dataclass(frozen=True, eq=False)
class Game(Frozen):
    world: World
    winds: Floats
    nudges: Floats
    positions: Floats  # (instants, balls), from the nudge on

    @property
    def flag(self) -> float:
        """Where a ball is 2 s later, with no wind, nudge or kicks."""
        return START + self.world.nudge_gain * SPEED

    @property
    def distances(self) -> Floats:
        return self.positions[-1] - START

    @property
    def misses(self) -> Floats:
        """How far past the flag each ball ends."""
        return self.positions[-1] - self.flag

    @property
    def wind_bias(self) -> float:
        """What the winds add to the slope of distance on nudge. The nudges must vary."""
        return self.world.wind_gain * float(np.polyfit(self.nudges, self.winds, 1)[0])


def _stream(seed: int) -> Integers:
    require_whole("seed", seed, 0, MOST_SEED)
    return stream_at_seed(_STREAM, seed)


def winds(seed: int = 0, count: int = BALLS, world: World = LESSON_WORLD) -> Floats:
    """Each run of BALLS holds the same winds, in an order that the seed picks."""
    order = uniform(_stream(seed), np.arange(1, -(-count // BALLS) * BALLS + 1)).reshape(-1, BALLS).argsort()
    return world.gust / LESSON_WORLD.gust * np.append(_WINDS, -_WINDS)[order.ravel()[:count]]


def operate(nudges: ArrayLike, seed: int = 0, world: World = LESSON_WORLD, walls: bool = True) -> Game:
    """Roll a ball for each nudge."""
    chosen = np.atleast_1d(as_numbers("nudges", nudges))
    blowing, streams = winds(seed, len(chosen), world), 1000003 * _stream(seed) + np.arange(len(chosen))
    kicks = KICK_SD * normal(streams, 1 + 2 * np.arange(HORIZON)[:, None])
    path = world.path(START, SPEED + chosen, blowing, kicks, walls)
    return Game(world, blowing, chosen, np.insert(path, 0, START, axis=0))


def coin_game(seed: int = 0, count: int = COIN_BALLS, world: World = LESSON_WORLD, walls: bool = True) -> Game:
    """The same winds, with nudges drawn at random."""
    return operate(HARDEST * (2 * uniform(_stream(seed) + 1, np.arange(1, count + 1)) - 1), seed, world, walls)


def calm_game(nudges: ArrayLike, world: World = LESSON_WORLD, walls: bool = True) -> Game:
    """With no wind and no kicks, so that each ball's miss is just what its nudge adds."""
    chosen = np.atleast_1d(as_numbers("nudges", nudges))
    path = world.path(START, SPEED + chosen, 0.0, np.zeros((HORIZON, len(chosen))), walls)
    return Game(world, np.zeros_like(chosen), chosen, np.insert(path, 0, START, axis=0))


def fit_line(nudges: Floats, distances: Floats) -> tuple[float, float] | None:
    """The least-squares slope and intercept, or None if the nudges are all the same."""
    if len(nudges) < 2 or np.ptp(nudges) < 1e-9:
        return None
    slope, intercept = np.polyfit(nudges, distances, 1)
    return float(slope), float(intercept)
