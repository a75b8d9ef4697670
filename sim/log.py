"""The log itself: one row for each training episode."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, fields, replace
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
        return _record([self.setup], lambda numbers, seen: each[None, numbers], progress)[0]


def training_episodes(setup: LogSetup, progress: Progress) -> Iterator[tuple[Integers, Episodes]]:
    """The log's episodes and their numbers, a chunk at a time."""
    for numbers in chunks(setup.episodes, EPISODES_AT_ONCE, progress):
        yield numbers, make_episodes(setup, numbers)


def _record(setups: list[LogSetup], choose: Callable[[Integers, Episodes], Floats], progress: Progress) -> list[Log]:
    """The setups differ in their noise alone, and `choose` gives a row of nudges for each."""
    logs = np.empty((len(setups), len(fields(Log)) - 1, setups[0].episodes))
    for numbers, seen in training_episodes(setups[0], progress):
        nudges = choose(numbers, seen)
        outcomes = Outcomes(seen, nudges)
        before, later_velocity = (seen.position, seen.velocity, seen.belief, seen.wind), outcomes.later_velocity
        for level, setup in enumerate(setups):
            dice = setup.noise * seen.unit_dice
            logs[level][:, numbers] = *before, nudges[level], outcomes.distance[level], dice, later_velocity[level]
    return [Log(setup, *columns) for setup, columns in zip(setups, logs, strict=True)]


def make_log(progress: Progress = no_progress, *, policy: Policy | None = None, **settings: Any) -> Log:
    """The training log for these settings (the fields of LogSetup). A `policy` nudges in place of `who`."""
    setup = LogSetup(**settings)
    return _record([setup], lambda numbers, seen: seen.logged_nudges(setup.noise, policy), progress)[0]


def make_logs(noises: Sequence[float], progress: Progress = no_progress, **settings: Any) -> list[Log]:
    """The log at each of these noise levels. They share their episodes, which are made only once."""
    setups = [replace(LogSetup(**settings), noise=noise) for noise in noises]
    return _record(setups, lambda numbers, seen: seen.logged_nudges(noises), progress)
