"""Array types, and the few helpers that every module shares."""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .checks import refuse

Floats = NDArray[np.floating[Any]]
Integers = NDArray[np.int64]
Flags = NDArray[np.bool_]

Progress = Callable[[float], None]
"""Told the share of the work done so far. It may raise to abandon the work."""


def no_progress(done: float) -> None:
    """The progress callback of a caller who does not want one."""


def portion(progress: Progress, start: float, end: float) -> Progress:
    """Report a sub-task as the stretch of the whole from `start` to `end`."""
    return lambda done: progress(start + (end - start) * done)


def chunks(count: int, size: int, progress: Progress = no_progress) -> Iterator[Integers]:
    """Split 0…count−1 into runs whose working arrays stay in the processor's cache."""
    if not callable(progress):
        refuse("progress", "a function (settings go by keyword)", progress)
    for start in range(0, count, size):
        progress(start / count)
        yield np.arange(start, min(start + size, count))


def rms(values: Floats) -> Floats:
    """Root mean square over the last axis."""
    return np.sqrt(np.mean(np.square(values), axis=-1))


def or_none(value: Any) -> float | None:
    """Arrays mark a missing value with NaN, and readouts with None."""
    return None if np.isnan(value) else float(value)


def read_only(values: NDArray[Any]) -> NDArray[Any]:
    view = values.view()  # The caller's own array stays writable.
    view.flags.writeable = False
    return view


class Frozen:
    """Base of the result dataclasses: their arrays are read-only, so that results can be shared."""

    def __post_init__(self) -> None:
        for name, value in list(vars(self).items()):
            if isinstance(value, np.ndarray):
                object.__setattr__(self, name, read_only(value))
