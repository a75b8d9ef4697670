"""The log itself: one row for each training episode."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from .arrays import Floats, Frozen, Progress, chunks, no_progress
from .episodes import LogSetup, watch

EPISODES_AT_ONCE = 8192


@dataclass(frozen=True, eq=False)
class Log(Frozen):
    """Columns of shape (episodes,). The position and velocity are those just before the nudge."""

    setup: LogSetup
    position: Floats
    velocity: Floats
    belief: Floats
    wind: Floats
    nudge: Floats
    distance: Floats


def make_log(progress: Progress = no_progress, **settings: Any) -> Log:
    """The training log for these settings (the fields of LogSetup)."""
    setup = LogSetup(**settings)
    columns = np.empty((6, setup.episodes))
    for numbers in chunks(setup.episodes, EPISODES_AT_ONCE, progress):
        seen = watch(setup, numbers)
        nudges = seen.logged_nudges(setup.compensation, setup.noise)
        moved, _ = seen.outcomes(nudges, setup.walls)
        columns[:, numbers] = seen.position, seen.velocity, seen.belief, seen.wind, nudges[0], moved[0]
    return Log(setup, *columns)
