"""Random streams from mulberry32, the generator behind the lesson's figures.

It is counter-based: draw j of stream S is a hash of S + j·0x6D2B79F5, so any draws of any streams are one expression.
"""

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Integers

_RESOLUTION = 2.0**-32
_SEED_STRIDE = 100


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


def normal(stream: ArrayLike, draw: ArrayLike) -> Floats:
    """The standard normal made of draws `draw` and `draw` + 1."""
    radius = np.sqrt(-2 * np.log(np.maximum(uniform(stream, draw), _RESOLUTION)))
    # cos θ = 2/(1 + tan²(θ/2)) − 1. NumPy vectorises tan where it can but not cos, which took a third of a long log.
    return radius * (2 / (1 + np.tan(np.pi * uniform(stream, np.asarray(draw) + 1)) ** 2) - 1)


def index_below(limit: ArrayLike, stream: ArrayLike, draw: ArrayLike) -> Integers:
    """A row number ⌊u·limit⌋."""
    return (uniform(stream, draw) * np.asarray(limit)).astype(np.int64)
