"""Random streams from mulberry32, the generator behind the lesson's numbers.

It is counter-based: draw j of stream S is a hash of S + j·0x6D2B79F5, so any draws of any streams are one expression.
"""

import math
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Integers

_RESOLUTION = 2.0**-32
_SEED_STRIDE = 100
_SINE_SERIES = [(-1) ** (power // 2) * math.tau**power / math.factorial(power) for power in range(19, 0, -2)]


def wrapped(seed: int) -> int:
    """Streams are numbered modulo 2³², so this seed gives the same ones, and no product of it overflows."""
    return int(seed) % 2**32


def stream_at_seed(stream: ArrayLike, seed: int) -> Integers:
    """The stream of a log that takes the place of `stream` at this seed."""
    return np.asarray(stream, dtype=np.int64) + _SEED_STRIDE * wrapped(seed)


def uniform(stream: ArrayLike, draw: ArrayLike) -> Floats:
    """Draw number `draw` (from 1) of `stream`, on [0, 1). The two broadcast, and one must be an array."""
    start = np.maximum(np.asarray(stream).astype(np.uint32), np.uint32(1))
    t = start + np.asarray(draw).astype(np.uint32) * np.uint32(0x6D2B79F5)
    mixed = t >> 15
    mixed ^= t
    t |= 1
    t *= mixed
    np.right_shift(t, 7, out=mixed)
    mixed ^= t
    mixed *= t | 61
    mixed += t
    t ^= mixed
    t ^= t >> 14
    return t * _RESOLUTION


def cosine_by_series(turns: Floats) -> Floats:
    """cos(2π·turns) on [0, 1], to rounding. Most processors have no vector cosine, and it was a third of a long log."""
    angle = np.abs(turns - 0.5) - 0.25  # cos(2π·turns) = sin(2π·angle), and the series is short within a quarter turn
    square, total = angle * angle, np.full_like(angle, _SINE_SERIES[0])
    for coefficient in _SINE_SERIES[1:]:
        total *= square
        total += coefficient
    return total * angle


def normal(stream: ArrayLike, draw: ArrayLike, cosine: Callable[[Floats], Floats] = cosine_by_series) -> Floats:
    """The standard normal made of draws `draw` and `draw` + 1."""
    radius = np.sqrt(-2 * np.log(np.maximum(uniform(stream, draw), _RESOLUTION)))
    return radius * cosine(uniform(stream, np.asarray(draw) + 1))


def index_below(limit: ArrayLike, stream: ArrayLike, draw: ArrayLike) -> Integers:
    """A row number ⌊u·limit⌋."""
    return (uniform(stream, draw) * np.asarray(limit)).astype(np.int64)
