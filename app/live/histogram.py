"""The numbers that a class typed, in bins."""

import math
from collections import Counter
from typing import NamedTuple

import numpy as np

from ..lessons.readouts import fixed
from ..lessons.responses import read_number

_ABOUT_BINS = 12


class Histogram(NamedTuple):
    edges: list[str]
    counts: list[list[int]]  # for each vote, the answers in each bin
    beyond: list[int]  # for each vote, those that lie too far out to draw
    medians: list[str]
    truth: float | None  # as a share of the way along the axis


def _round_width(span: float) -> float:
    """1, 2 or 5 times a power of ten."""
    power = 10.0 ** math.floor(math.log10(span / _ABOUT_BINS))
    return next(power * times for times in (1, 2, 5, 10) if power * times >= span / _ABOUT_BINS)


def histogram(tallies: list[Counter[str]], truth: float | None) -> Histogram:
    """One joker must not squeeze the rest into one bin, so the axis ends at Tukey's far fences, or at the truth."""
    votes = [np.array([read_number(typed) for typed in tally.elements()]) for tally in tallies]
    every = np.concatenate(votes)
    lower, upper = np.quantile(every, [0.25, 0.75], method="nearest")
    reach = 3 * max(upper - lower, abs(np.median(every)), 0.5)
    drawn = [*every[(every >= lower - reach) & (every <= upper + reach)], *([] if truth is None else [truth])]
    width = _round_width(max(max(drawn) - min(drawn), abs(max(drawn)) / 2, 0.1))

    def bin_of(numbers: object) -> np.ndarray:
        return np.floor(np.round(np.asarray(numbers) / width, 9))  # 0.3 / 0.1 is just under 3.

    first, last = int(bin_of(min(drawn))) - 1, int(bin_of(max(drawn))) + 1
    counts = [[int((bin_of(each) == place).sum()) for place in range(first, last + 1)] for each in votes]
    decimals = max(0, -math.floor(math.log10(width) + 1e-9))
    return Histogram(
        [
            fixed(place * width, decimals) if abs(width) < 1e4 else f"{place * width:.2g}"
            for place in range(first, last + 2)
        ],
        counts,
        [len(each) - sum(binned) for each, binned in zip(votes, counts, strict=True)],
        [f"{np.median(each):.3g}".replace("-", "−") for each in votes],
        None if truth is None else (truth / width - first) / (last + 1 - first),
    )
