"""Episodes up to the moment of the nudge: the launch, the hidden wind, the watched steps and the belief."""

from dataclasses import dataclass
from itertools import accumulate, islice

import numpy as np
from numpy.typing import ArrayLike

from . import world
from .arrays import Flags, Floats, Frozen, Integers, is_number, require_whole
from .streams import normal, uniform

LAUNCH_POSITION = 0.5  # m
FIAT_RANGE = 1.0  # m/s either way, for the nudges of the do exam
TRAINING, SEE_EXAM, DO_EXAM = 7, 11, 13  # streams of the three sets, at seed 0
SEED_STRIDE = 100
COMPENSATION = {"operator": world.WIND_GAIN / world.NUDGE_GAIN, "coin": 0.0}
"""κ: how hard each nudger pushes against the wind. The operator cancels it exactly."""


@dataclass(frozen=True)
class LogSetup:
    """How a log is made. The library's log functions take these fields as keywords."""

    who: str = "operator"
    noise: float = 0.1
    watched: int = 4
    episodes: int = 1000
    walls: bool = True
    seed: int = 0

    def __post_init__(self) -> None:
        if self.who not in COMPENSATION:
            raise ValueError(f"who must be 'operator' or 'coin', not {self.who!r}")
        if not (is_number(self.noise) and self.noise >= 0):
            raise ValueError(f"noise must be a number, 0 or more, not {self.noise!r}")
        if not isinstance(self.walls, bool | np.bool_):
            raise ValueError(f"walls must be True or False, not {self.walls!r}")
        require_whole("watched", self.watched, 1)
        require_whole("episodes", self.episodes, 5)  # One more than the widest model has coefficients.
        require_whole("seed", self.seed, 0)

    @property
    def compensation(self) -> float:
        return COMPENSATION[self.who]


@dataclass(frozen=True, eq=False)
class Episodes(Frozen):
    """Episodes just before their nudge. The last axis of every array is the episode."""

    launch_velocity: Floats
    wind: Floats
    habit: Floats
    fiat_nudge: Floats
    position: Floats
    velocity: Floats
    beliefs: Floats  # the belief's mean after each watched step
    kicks_before: Floats
    kicks_after: Floats

    @property
    def belief(self) -> Floats:
        return self.beliefs[-1]

    def logged_nudges(self, compensation: float, noises: ArrayLike) -> Floats:
        """a = −κw + noise·e, with shape (noises, episodes)."""
        return np.reshape(noises, (-1, 1)) * self.habit - compensation * self.wind

    def outcomes(self, nudges: Floats, walls: bool) -> tuple[Floats, Flags]:
        return world.outcomes(self.position, self.velocity, self.wind, self.kicks_after, nudges, walls)


def belief_variance(watched: ArrayLike) -> Floats:
    """P: the variance of the belief about the wind after so many steps."""
    return 1 / (1 / world.WIND_SD**2 + np.asarray(watched) * (world.WIND_PER_STEP / world.KICK_SD) ** 2)


def _kicks(streams: Integers, steps: int) -> Floats:
    return world.KICK_SD * normal(streams, 1 + 4 * np.arange(steps)[:, None])


def watch(setup: LogSetup, numbers: Integers, of_set: ArrayLike = TRAINING) -> Episodes:
    """Launch the episodes with these numbers, and watch them."""
    stream = np.asarray(of_set, dtype=np.int64) + SEED_STRIDE * setup.seed
    speed, heading, fiat = uniform(stream, 8 * numbers + np.array([[1], [2], [8]]))
    gust, habit = normal(stream, 8 * numbers + np.array([[4], [6]]))
    launch_velocity, wind = (2 + speed) * np.cos(0.6 * (heading - 0.5)), world.WIND_SD * gust

    kick_streams = 1000003 * stream + numbers
    kicks = _kicks(kick_streams, setup.watched)
    substeps = world.flight(LAUNCH_POSITION, launch_velocity, wind, kicks, setup.walls)
    position, velocities = np.empty(0), [launch_velocity]
    for ball in islice(substeps, world.SUBSTEPS - 1, None, world.SUBSTEPS):
        position = ball.position
        velocities.append(ball.velocity.copy())
    seen = np.array(velocities)

    # Row by row, since np.cumsum down the rows of a wide array is several times slower.
    surprise = np.array(list(accumulate(seen[1:] - world.STEP_DECAY * seen[:-1])))
    gain = belief_variance(np.arange(1, setup.watched + 1)) * world.WIND_PER_STEP / world.KICK_SD**2
    return Episodes(
        launch_velocity=launch_velocity,
        wind=wind,
        habit=habit,
        fiat_nudge=FIAT_RANGE * (2 * fiat - 1),
        position=position,
        velocity=velocities[-1],
        beliefs=gain[:, None] * surprise,
        kicks_before=kicks,
        kicks_after=_kicks(kick_streams + 500000, world.HORIZON),
    )
