"""The log itself: one row for each training episode."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Frozen, Integers, Progress, chunks, no_progress
from .episodes import Episodes, Policy, make_episodes, one_nudge_each
from .outcomes import Outcomes
from .setup import LogSetup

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
    dice: Floats
    later_velocity: Floats

    def columns(self) -> dict[str, Floats]:
        """Every column by name, as `pandas.DataFrame` takes them."""
        return {field.name: getattr(self, field.name) for field in fields(self)[1:]}

    def replay(self, nudges: ArrayLike | Policy, progress: Progress = no_progress) -> "Log":
        """The same episodes, winds and kicks under other nudges: one for all, one for each episode, or a policy's."""
        if callable(nudges):
            return make_log(progress, policy=nudges, **vars(self.setup))
        each = one_nudge_each("nudges", nudges, self.setup.episodes)
        return _record(self.setup, lambda numbers, seen: each[None, numbers], progress)


def training_episodes(setup: LogSetup, progress: Progress) -> Iterator[tuple[Integers, Episodes]]:
    """The log's episodes and their numbers, a chunk at a time."""
    for numbers in chunks(setup.episodes, EPISODES_AT_ONCE, progress):
        yield numbers, make_episodes(setup, numbers)


def _record(setup: LogSetup, choose: Callable[[Integers, Episodes], Floats], progress: Progress) -> Log:
    columns = np.empty((len(fields(Log)) - 1, setup.episodes))
    for numbers, seen in training_episodes(setup, progress):
        nudges = choose(numbers, seen)
        outcomes = Outcomes(seen, nudges)
        before = seen.position, seen.velocity, seen.belief, seen.wind
        columns[:, numbers] = *before, nudges[0], outcomes.distance[0], seen.dice, outcomes.later_velocity[0]
    return Log(setup, *columns)


def make_log(progress: Progress = no_progress, *, policy: Policy | None = None, **settings: Any) -> Log:
    """The training log for these settings (the fields of LogSetup). A `policy` nudges in place of `who`."""
    setup = LogSetup(**settings)
    return _record(setup, lambda numbers, seen: seen.logged_nudges(setup.noise, policy), progress)
