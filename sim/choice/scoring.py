"""Scoring a chooser by the exact risk of its choices. No sampled outcome enters a score.

A chooser is an array with one entry for each case: an index into CHOICES, or UNANSWERED.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .cases import Cases
from .risk import Floats
from .worlds import CHOICES, STOP, Integers

UNANSWERED = -1
RESAMPLES = 2000
LARGEST_RESAMPLE = 2000
# Risks this close, in nats, differ only by rounding.
TIE = 1e-12


@dataclass(frozen=True)
class Estimate:
    """A mean over cases, in nats, with its 95 % interval."""

    mean: float
    low: float
    high: float
    cases: int


@dataclass(frozen=True)
class Score(Estimate):
    """`mean` is the chosen experiment's risk minus the mean risk of the three, so below zero beats chance."""

    risk: float  # the mean risk of the choices
    best_choices: int
    counts: tuple[int, ...]  # for each of CHOICES


def score(cases: Cases, choices: ArrayLike, seed: int = 0) -> Score | None:
    """Score the informative test cases that have an answer; None if there are none."""
    choices = _checked(cases, choices)
    rows = np.flatnonzero(cases.scored & (choices != UNANSWERED))
    if not len(rows):
        return None
    risks, chosen = cases.risks[rows], cases.choice_risks[rows, choices[rows]]
    return Score(
        **vars(estimate(chosen - risks.mean(axis=1), seed)),
        risk=float(chosen.mean()),
        best_choices=int((chosen <= risks.min(axis=1) + TIE).sum()),
        counts=tuple(np.bincount(choices[rows], minlength=len(CHOICES)).tolist()),
    )


def paired_difference(cases: Cases, first: ArrayLike, second: ArrayLike, seed: int = 0) -> Estimate | None:
    """The first chooser's risk minus the second's, over the scored cases that both answered; None if there are none."""
    first, second = _checked(cases, first), _checked(cases, second)
    rows = np.flatnonzero(cases.scored & (first != UNANSWERED) & (second != UNANSWERED))
    if not len(rows):
        return None
    return estimate(cases.choice_risks[rows, first[rows]] - cases.choice_risks[rows, second[rows]], seed)


def baselines(cases: Cases) -> dict[str, Integers]:
    """The choosers to measure against, by name. A random choice is not among them: it scores 0 by definition."""
    return {
        "best": cases.risks.argmin(axis=1),
        "most about the world": cases.world_information.argmax(axis=1),
        **{f"always {name}": np.full(len(cases), choice) for choice, name in enumerate(CHOICES)},
    }


def estimate(values: Floats, seed: int = 0) -> Estimate:
    """The mean of `values`, with a percentile interval from seeded resamples.

    Of n > LARGEST_RESAMPLE values each resample draws only m = LARGEST_RESAMPLE, and its distance from the mean is
    scaled by √(m / n). That is the m-out-of-n bootstrap, whose cost does not grow with n.
    """
    mean, drawn = values.mean(), min(len(values), LARGEST_RESAMPLE)
    rng = np.random.default_rng(seed)
    # Fifty resamples at a time stay in the processor's cache.
    means = [values.take(rng.integers(len(values), size=(50, drawn))).mean(axis=1) for _ in range(RESAMPLES // 50)]
    low, high = mean + (np.quantile(np.concatenate(means), [0.025, 0.975]) - mean) * np.sqrt(drawn / len(values))
    return Estimate(float(mean), float(low), float(high), len(values))


def _checked(cases: Cases, choices: ArrayLike) -> Integers:
    choices = np.asarray(choices)
    if choices.shape != (len(cases),):
        raise ValueError(f"give one choice for each of the {len(cases)} cases, not an array of shape {choices.shape}")
    if choices.dtype.kind not in "iu" or ((choices < UNANSWERED) | (choices > STOP)).any():
        raise ValueError(f"a choice is a whole number that indexes {CHOICES}, or {UNANSWERED} for none")
    return choices.astype(np.intp, copy=False)
