"""Checks of what a caller passes in. Each raises a ValueError that names the argument and its value."""

import math
import reprlib
from collections.abc import Collection, Sequence
from numbers import Real
from typing import Any, NoReturn

import numpy as np
from numpy.typing import NDArray

MOST_SEED = 2**64 - 1
MOST_NUDGE = 1e9  # m/s; far past any use, and far short of overflow


def refuse(name: str, wanted: str, value: Any) -> NoReturn:
    raise ValueError(f"{name} must be {wanted}, not {' '.join(reprlib.repr(value).split())}")


def is_number(value: Any, least: float, most: float) -> bool:
    return isinstance(value, Real) and not isinstance(value, bool) and not value < least and value <= most


def require_number(name: str, value: Any, least: float, most: float) -> None:
    if not is_number(value, least, most):
        refuse(name, f"a number from {least:,.10g} to {most:,.10g}", value)


def require_whole(name: str, value: Any, least: int, most: float = math.inf) -> None:
    if not (isinstance(value, int | np.integer) and is_number(value, least, most)):
        span = f"of at least {least}" if most == math.inf else f"from {least:,} to {most:,}"
        refuse(name, f"a whole number {span}", value)


def _either(allowed: Sequence[str]) -> str:
    return f"{', '.join(map(repr, allowed[:-1]))} or {allowed[-1]!r}"


def require_among(name: str, value: Any, allowed: Sequence[str]) -> None:
    if not (isinstance(value, str) and value in allowed):
        refuse(name, _either(allowed), value)


def require_list(name: str, value: Any, *example: Any) -> None:
    if isinstance(value, str) or not isinstance(value, Collection) or getattr(value, "ndim", 1) != 1:
        refuse(name, f"a list, such as {list(example)}", value)


def require_names(name: str, names: Any, allowed: Sequence[str]) -> None:
    require_list(name, names, *allowed[:1])
    for each in names:
        if not (isinstance(each, str) and each in allowed):
            refuse(name, f"chosen from {', '.join(allowed)}", each)


def as_numbers(name: str, values: Any, least: float = -MOST_NUDGE, most: float = MOST_NUDGE) -> NDArray[np.float64]:
    """A new array of floats, of any shape."""
    wanted = f"numbers from {least:,.10g} to {most:,.10g}"
    try:
        numbers = np.array(values, dtype=float)
    except (TypeError, ValueError, OverflowError):
        refuse(name, wanted, values)
    if (outside := ~((numbers >= least) & (numbers <= most))).any():
        refuse(name, wanted, float(numbers[outside][0]) if numbers.ndim else values)
    return numbers
