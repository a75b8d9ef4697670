"""Scoring a chooser by the exact risk of its choices. No sampled outcome enters a score.

A choice is an index into CHOICES. A chooser is an array with one choice for each case, or `Answers` to only some.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Integers
from .cases import Cases
from .worlds import CHOICES

RESAMPLES = 2000
LARGEST_RESAMPLE = 2000


class Answers(NamedTuple):
    """Choices with the case (counted from 0) that each answers. Several answers to one case are averaged."""

    cases: ArrayLike
    choices: ArrayLike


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


def score(cases: Cases, chooser: Answers | ArrayLike, seed: int = 0) -> Score | None:
    """Score the answers to informative test cases; None if there are none."""
    rows, choices = _scored_answers(cases, chooser)
    if not len(rows):
        return None
    answered, chosen = _risk_by_case(cases, rows, choices)
    return Score(
        **vars(estimate(chosen - cases.risks[answered].mean(axis=1), seed)),
        risk=float(chosen.mean()),
        best_choices=int(cases.is_best[rows, choices].sum()),
        counts=tuple(np.bincount(choices, minlength=len(CHOICES)).tolist()),
    )


def paired_difference(
    cases: Cases, first: Answers | ArrayLike, second: Answers | ArrayLike, seed: int = 0
) -> Estimate | None:
    """The first chooser's risk minus the second's, over the scored cases that both answered; None if there are none."""
    first_cases, first_risks = _risk_by_case(cases, *_scored_answers(cases, first))
    second_cases, second_risks = _risk_by_case(cases, *_scored_answers(cases, second))
    shared, in_first, in_second = np.intersect1d(first_cases, second_cases, assume_unique=True, return_indices=True)
    return estimate(first_risks[in_first] - second_risks[in_second], seed) if len(shared) else None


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


def _scored_answers(cases: Cases, chooser: Answers | ArrayLike) -> tuple[Integers, Integers]:
    answers = chooser if isinstance(chooser, Answers) else Answers(np.arange(len(cases)), chooser)
    rows, choices = _indexes(answers.cases, len(cases), "case"), _indexes(answers.choices, len(CHOICES), "choice")
    if len(rows) != len(choices):
        raise ValueError(f"there are {len(choices)} choices for {len(rows)} cases")
    scored = cases.scored[rows]
    return rows[scored], choices[scored]


def _indexes(values: ArrayLike, count: int, name: str) -> Integers:
    values = np.asarray(values)
    whole = values.ndim == 1 and (values.dtype.kind in "iu" or not len(values))
    if not (whole and ((values >= 0) & (values < count)).all()):
        raise ValueError(f"each {name} must be a whole number from 0 to {count - 1}, in a flat list")
    return values.astype(np.int64, copy=False)


def _risk_by_case(cases: Cases, rows: Integers, choices: Integers) -> tuple[Integers, Floats]:
    """The cases answered, and the mean risk of the answers to each."""
    answered, which, counts = np.unique(rows, return_inverse=True, return_counts=True)
    return answered, np.bincount(which, cases.choice_risks[rows, choices]) / counts
