"""Counterfactuals: an episode run again, with the same wind and kicks, under other nudges."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Frozen, Progress, no_progress
from .checks import as_numbers, require_whole
from .episodes import make_episodes
from .log import training_episodes
from .outcomes import Outcomes
from .rolls import roll_out
from .setup import LogSetup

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
        require_whole("twin", twin, -len(self.nudges), len(self.nudges) - 1)
        if slope is not None:
            as_numbers("slope", slope)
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
    require_whole("episode", episode, 0, setup.episodes - 1)
    world, seen = setup.world, make_episodes(setup, np.array([episode], dtype=np.int64))
    nudges = np.append(seen.logged_nudges(setup.noise), as_numbers("twin_nudges", twin_nudges))
    rolled, outcomes = roll_out(seen, nudges[:, None]), Outcomes(seen, nudges[:, None])
    free, distances = outcomes.free_distance[:, 0], rolled.distances[:, 0]
    coast, pushed, blown = world.nudge_gain * seen.velocity, world.nudge_gain * nudges, world.wind_gain * seen.wind
    bounced = np.where(outcomes.wall_counts > 0, distances - free, 0.0)
    return Replay(
        wind=float(seen.wind[0]),
        nudges=nudges,
        times=rolled.times,
        positions=rolled.positions[..., 0],
        distances=distances,
        split=np.array(np.broadcast_arrays(coast, pushed, blown, free - coast - pushed - blown, bounced)),
        belief_mean=np.append(0.0, seen.beliefs),
        belief_sd=np.sqrt(world.belief_variance(np.arange(setup.watched + 1))),
    )


def average_effect(progress: Progress = no_progress, **settings: Any) -> float:
    """The mean difference in distance when every training episode is replayed with nudges of +1 and 0 m/s."""
    setup, total = LogSetup(**settings), 0.0
    for numbers, seen in training_episodes(setup, progress):
        nudges = np.broadcast_to([[1.0], [0.0]], (2, len(numbers)))
        nudged, left_alone = Outcomes(seen, nudges).distance
        total += float((nudged - left_alone).sum())
    return total / setup.episodes


def average_readouts(effect: float, slope: float | None) -> dict[str, float | None]:
    """The average effect, and by how much a model with this slope misses it."""
    return {"average_effect": effect, "average_miss": None if slope is None else effect - slope}
