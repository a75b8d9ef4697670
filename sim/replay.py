"""Counterfactuals: an episode run again, with the same wind and kicks, under other nudges."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import world
from .arrays import Floats, Frozen, Progress, chunks, is_number, no_progress, require_whole
from .episodes import LAUNCH_POSITION, LogSetup, belief_variance, watch
from .log import EPISODES_AT_ONCE

CAUSES = ("coast", "nudge", "wind", "kicks", "wall")


@dataclass(frozen=True, eq=False)
class Replay(Frozen):
    """Ball 0 gets the logged nudge, and the other balls are its twins."""

    wind: float
    nudges: Floats  # (balls,)
    times: Floats  # (instants,), in seconds from the nudge
    positions: Floats  # (instants, balls)
    distances: Floats  # (balls,)
    split: Floats  # (CAUSES, balls), summing to the distances
    belief_mean: Floats  # after 0, 1, … watched steps
    belief_sd: Floats

    def readouts(self, slope: float | None, twin: int = 1) -> dict[str, float | None]:
        """What the twin's nudge really changed, and what a model with this slope says that it would."""
        change = float(self.nudges[twin] - self.nudges[0])
        return {
            "replay_wind": self.wind,
            "replay_nudge": float(self.nudges[0]),
            "replay_distance": float(self.distances[0]),
            **{f"replay_from_{cause}": float(part) for cause, part in zip(CAUSES, self.split[:, 0], strict=True)},
            "twin_distance": float(self.distances[twin]),
            **{f"twin_from_{cause}": float(part) for cause, part in zip(CAUSES, self.split[:, twin], strict=True)},
            "true_difference": float(self.distances[twin] - self.distances[0]),
            "model_difference": None if slope is None else slope * change,
        }


def replay(episode: int, twin_nudges: ArrayLike = 1.0, **settings: Any) -> Replay:
    """Replay a training episode (counted from 0) beside its twins. The settings are the fields of LogSetup."""
    setup = LogSetup(**settings)
    require_whole("episode", episode, 0)
    if episode >= setup.episodes:
        raise ValueError(f"episode must be below {setup.episodes}, the length of the log, not {episode}")
    if not all(map(is_number, np.ravel(twin_nudges))):
        raise ValueError(f"twin_nudges must be a number or a list of numbers, not {twin_nudges!r}")
    seen = watch(setup, np.array([episode]))
    nudges = np.append(seen.logged_nudges(setup.compensation, setup.noise), twin_nudges)
    before = world.path(LAUNCH_POSITION, seen.launch_velocity, seen.wind, seen.kicks_before, setup.walls)
    after = world.path(seen.position, seen.velocity + nudges, seen.wind, seen.kicks_after, setup.walls)
    positions = np.vstack([np.append(LAUNCH_POSITION, before)[:, None].repeat(len(nudges), axis=1), after])

    distances = after[-1] - seen.position
    free, met_wall = seen.outcomes(nudges[:, None], walls=False)[0], seen.outcomes(nudges[:, None], setup.walls)[1]
    coast, pushed, blown = world.NUDGE_GAIN * seen.velocity, world.NUDGE_GAIN * nudges, world.WIND_GAIN * seen.wind
    kicked = free[:, 0] - coast - pushed - blown
    bounced = np.where(met_wall[:, 0], distances - free[:, 0], 0.0)
    return Replay(
        wind=float(seen.wind[0]),
        nudges=nudges,
        times=(np.arange(len(positions)) - len(before)) * world.STEP / world.SUBSTEPS,
        positions=positions,
        distances=distances,
        split=np.array(np.broadcast_arrays(coast, pushed, blown, kicked, bounced)),
        belief_mean=np.append(0.0, seen.beliefs),
        belief_sd=np.sqrt(belief_variance(np.arange(setup.watched + 1))),
    )


def average_effect(progress: Progress = no_progress, **settings: Any) -> float:
    """The mean difference in distance when every training episode is replayed with nudges of +1 and 0 m/s."""
    setup, total = LogSetup(**settings), 0.0
    for numbers in chunks(setup.episodes, EPISODES_AT_ONCE, progress):
        nudges = np.broadcast_to([[1.0], [0.0]], (2, len(numbers)))
        (nudged, left_alone), _ = watch(setup, numbers).outcomes(nudges, setup.walls)
        total += float((nudged - left_alone).sum())
    return total / setup.episodes


def average_readouts(effect: float, slope: float | None) -> dict[str, float | None]:
    """The average effect, and by how much a model with this slope misses it."""
    return {"average_effect": effect, "average_miss": None if slope is None else effect - slope}
