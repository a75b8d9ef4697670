"""The bar that best shows why an experiment helps.

Seeing outcome o moves the chance of “yes” by Cov(q_w, P(o | w)) / P(o), over the worlds w. So an outcome is a clue to
the answer when the worlds in which its bar is tall answer otherwise than those in which it is short.
"""

from typing import NamedTuple

import numpy as np

from ....sim.arrays import Integers
from ....sim.choice import Problem

_VISIBLE_STEP = 0.04  # of the tallest bar on the board, which makes about two pixels


class Group(NamedTuple):
    worlds: Integers
    weight: float
    answer: float  # the weighted average of its worlds' answers


class Clue(NamedTuple):
    """One outcome's bar, with the worlds split at the biggest step in its height."""

    outcome: int
    tall: Group
    short: Group
    strength: float

    @property
    def points_apart(self) -> int:
        """The distance between the groups' answers, as they are written in percent."""
        return abs(round(100 * self.tall.answer) - round(100 * self.short.answer))


def _group(problem: Problem, worlds: Integers) -> Group:
    weights = problem.weights[worlds]
    return Group(np.sort(worlds), float(weights.sum()), float(np.average(problem.answers[worlds], weights=weights)))


def strongest_clue(problem: Problem, experiment: int) -> Clue | None:
    """None if no bar of this experiment has a step that can be seen."""
    clues = []
    for outcome, heights in enumerate(problem.tables[experiment].T):
        rising = np.argsort(heights)
        steps = np.diff(heights[rising])
        if steps.max() < _VISIBLE_STEP * problem.tables.max():
            continue
        short, tall = (_group(problem, worlds) for worlds in np.split(rising, [steps.argmax() + 1]))
        covariance = tall.weight * short.weight * steps.max() * (tall.answer - short.answer)
        # To second order, an outcome's share of I(T; O) is proportional to this.
        strength = covariance**2 / problem.outcome_probabilities[experiment, outcome]
        clues.append(Clue(outcome, tall, short, float(strength)))
    return max(clues, key=lambda clue: clue.strength, default=None)
