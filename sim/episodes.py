"""Episodes up to the moment of the nudge: the launch, the hidden wind, the watched steps and the belief."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, islice

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Frozen, Integers
from .checks import as_numbers, refuse
from .setup import LogSetup
from .streams import normal, stream_at_seed, uniform
from .world import HORIZON, KICK_SD, SUBSTEPS

LAUNCH_POSITION = 0.5  # m
FIAT_RANGE = 1.0  # m/s either way, for the nudges of the do exam
TRAINING, SEE_EXAM, DO_EXAM = 7, 11, 13  # streams of the three sets, at seed 0


@dataclass(frozen=True, eq=False)
class Observation(Frozen):
    """What episodes show to a policy, just before the nudge. Each array has shape (episodes,)."""

    position: Floats
    velocity: Floats
    belief: Floats
    wind: Floats
    dice: Floats


Policy = Callable[[Observation], ArrayLike]


@dataclass(frozen=True, eq=False)
class Episodes(Frozen):
    """Episodes just before their nudge. The last axis of every array is the episode."""

    setup: LogSetup
    launch_velocity: Floats
    wind: Floats
    unit_dice: Floats  # e, the standard normal that `noise` scales
    fiat_nudge: Floats
    position: Floats
    velocity: Floats
    beliefs: Floats  # the belief's mean after each watched step
    kicks_before: Floats
    kicks_after: Floats

    @property
    def belief(self) -> Floats:
        return self.beliefs[-1]

    @property
    def dice(self) -> Floats:
        return self.setup.noise * self.unit_dice

    @cached_property
    def causes(self) -> Floats:
        """Velocity, wind and the kicks to come, as the rows that `World.response` multiplies."""
        return np.vstack([self.velocity, self.wind, self.kicks_after])

    def logged_nudges(self, noises: ArrayLike, policy: Policy | None = None) -> Floats:
        """a = −κw + noise·e, with shape (noises, episodes); or one row of what a policy chooses."""
        if policy is None:
            return np.reshape(noises, (-1, 1)) * self.unit_dice - self.setup.compensation * self.wind
        if not callable(policy):
            refuse("policy", "a function, such as lambda seen: seen.dice - seen.wind", policy)
        chosen = policy(Observation(self.position, self.velocity, self.belief, self.wind, self.dice))
        return one_nudge_each("policy's nudges", chosen, len(self.wind))[None]


def one_nudge_each(name: str, nudges: ArrayLike, episodes: int) -> Floats:
    values = as_numbers(name, nudges)
    if values.shape not in ((), (episodes,)):
        raise ValueError(f"{name} must be one number, or one for each of {episodes} episodes, not shape {values.shape}")
    return np.full(episodes, values)


def _kicks(streams: Integers, steps: int) -> Floats:
    return KICK_SD * normal(streams, 1 + 4 * np.arange(steps)[:, None])


def make_episodes(setup: LogSetup, numbers: Integers, of_set: ArrayLike = TRAINING) -> Episodes:
    """Launch the episodes with these numbers, and watch them."""
    world, stream = setup.world, stream_at_seed(of_set, setup.seed)
    speed, heading, fiat = uniform(stream, 8 * numbers + np.array([[1], [2], [8]]))
    unit_wind, unit_dice = normal(stream, 8 * numbers + np.array([[4], [6]]))
    launch_velocity, wind = (2 + speed) * np.cos(0.6 * (heading - 0.5)), world.wind_sd * unit_wind

    kick_streams = 1000003 * stream + numbers
    kicks = _kicks(kick_streams, setup.watched)
    substeps = world.flight(LAUNCH_POSITION, launch_velocity, wind, kicks, setup.walls)
    position, velocities = np.empty(0), [launch_velocity]
    for ball in islice(substeps, SUBSTEPS - 1, None, SUBSTEPS):
        position = ball.position
        velocities.append(ball.velocity.copy())
    seen = np.array(velocities)

    # Row by row, since np.cumsum down the rows of a wide array is several times slower.
    surprise = np.array(list(accumulate(seen[1:] - world.step_decay * seen[:-1])))
    gain = world.belief_variance(np.arange(1, setup.watched + 1)) * world.wind_per_step / KICK_SD**2
    return Episodes(
        setup=setup,
        launch_velocity=launch_velocity,
        wind=wind,
        unit_dice=unit_dice,
        fiat_nudge=FIAT_RANGE * (2 * fiat - 1),
        position=position,
        velocity=velocities[-1],
        beliefs=gain[:, None] * surprise,
        kicks_before=kicks,
        kicks_after=_kicks(kick_streams + 500000, HORIZON),
    )
