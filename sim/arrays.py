"""Array types, and the few helpers that every module shares."""

import math
from collections.abc import Callable, Iterator
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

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
    for start in range(0, count, size):
        progress(start / count)
        yield np.arange(start, min(start + size, count))


def rms(values: Floats) -> Floats:
    """Root mean square over the last axis."""
    return np.sqrt(np.mean(np.square(values), axis=-1))


def or_none(value: Any) -> float | None:
    """Arrays mark a missing figure with NaN, and readouts with None."""
    return None if np.isnan(value) else float(value)


def is_number(value: Any) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and math.isfinite(value)


def require_whole(name: str, value: Any, least: int) -> None:
    if isinstance(value, bool) or not isinstance(value, int | np.integer) or value < least:
        raise ValueError(f"{name} must be a whole number of at least {least}, not {value!r}")


class Frozen:
    """Base of the result dataclasses: their arrays are read-only, so that results can be shared."""

    def __post_init__(self) -> None:
        for name, value in list(vars(self).items()):
            if isinstance(value, np.ndarray):
                view = value.view()  # The caller's own array stays writable.
                view.flags.writeable = False
                object.__setattr__(self, name, view)
