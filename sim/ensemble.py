"""A bootstrap ensemble: five networks, each fitted to its own resample of the nudges tried in the calm world."""

import math
from dataclasses import dataclass
from functools import partial

import numpy as np

from . import network
from .arrays import Floats, Frozen, Integers, Progress, no_progress
from .calm import GRID, LIMIT, TRUTH, calm_outcome
from .cores import CORES, side_by_side
from .streams import index_below

MEMBERS = 5
_OUTCOME_SCALE = 4.0
_ROWS_AT_ONCE = 1000  # ensembles × nudges; more than this and training falls out of the processor's cache
_ROWS_FOR_A_CORE = 120  # With fewer, threads spend their time handing over the interpreter.


@dataclass(frozen=True, eq=False)
class Ensemble(Frozen):
    """One ensemble, or a stack of them along leading axes, which `ensemble[i]` indexes."""

    nudges: Floats  # (..., tried), in the order added
    outcomes: Floats  # (..., tried)
    members: Floats  # (..., MEMBERS, GRID): each member's prediction

    def __getitem__(self, index: int | None) -> "Ensemble":
        return Ensemble(self.nudges[index], self.outcomes[index], self.members[index])

    @property
    def mean(self) -> Floats:
        return self.members.mean(axis=-2)

    @property
    def spread(self) -> Floats:
        return self.members.std(axis=-2)

    @property
    def error(self) -> Floats:
        """|mean − f| at each point of the grid."""
        return np.abs(self.mean - TRUTH)

    @property
    def worst(self) -> Floats:
        return self.error.max(axis=-1)

    def plan(self) -> dict[str, float]:
        """The nudge that a planner who trusts this ensemble picks to go farthest, and what comes of it."""
        if self.nudges.ndim > 1:
            raise ValueError("plan needs one ensemble of this stack, such as ensemble[0]")
        best = self.mean.argmax()
        return {
            "planner_nudge": round(float(GRID[best]), 9),
            "planner_promise": float(self.mean[best]),
            "planner_spread": float(self.spread[best]),
            "planner_outcome": float(TRUTH[best]),
        }


def _batches(logs: int, tried: int) -> list[Integers]:
    """As many for each core, unless there is too little work to share."""
    cores = min(CORES, max(1, logs * tried // _ROWS_FOR_A_CORE))
    count = cores * math.ceil(logs * tried / (cores * _ROWS_AT_ONCE))
    return np.array_split(np.arange(logs), min(logs, count))


def fit_ensembles(nudges: Floats, draws: Integers, progress: Progress = no_progress) -> Ensemble:
    """Fit one ensemble to each log of `nudges`, (..., tried). `draws`, the lesson's E, broadcasts over the logs."""
    *stack, tried = nudges.shape
    outcomes = calm_outcome(nudges)
    draws, member = np.broadcast_to(draws, stack).reshape(-1, 1), np.arange(MEMBERS)
    rows = index_below(tried, (100 * draws + member)[..., None], np.arange(1, tried + 1))
    rows += tried * np.arange(len(draws))[:, None, None]
    inputs, targets = (nudges / LIMIT).take(rows), (outcomes / _OUTCOME_SCALE).take(rows)

    members = np.empty((len(draws), MEMBERS, len(GRID)))

    def fit(logs: Integers, progress: Progress) -> None:
        networks = network.initial((10 * draws[logs] + member + 1).ravel())
        log_inputs, log_targets = inputs[logs].reshape(-1, tried), targets[logs].reshape(-1, tried)
        network.train(networks, log_inputs, log_targets, np.tile(member + 3, len(logs)), progress)
        members[logs] = _OUTCOME_SCALE * network.predict(networks, GRID / LIMIT).reshape(len(logs), MEMBERS, -1)

    side_by_side([partial(fit, logs) for logs in _batches(len(draws), tried)], progress)
    return Ensemble(nudges, outcomes, members.reshape(*stack, MEMBERS, len(GRID)))
