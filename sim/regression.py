"""Least squares of the outcome on the nudge, for three models and many noise levels, from running sums.

Every input, and the nudge too, is a combination of five columns. So one 5 × 5 matrix serves all the fits, and a log
of any length is fitted without being held in memory.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from . import world
from .arrays import Floats, Frozen
from .episodes import Episodes

ONE, VELOCITY, BELIEF, WIND, HABIT = range(5)
INPUTS = {"state": [ONE, VELOCITY], "belief": [ONE, VELOCITY, BELIEF], "wind": [ONE, VELOCITY, WIND]}
MODELS = tuple(INPUTS)
POSITIVITY_FLOOR = 1e-8
"""Below this mean square, the nudge never varied apart from a model's other inputs, and it has no slope."""


def columns(seen: Episodes) -> Floats:
    return np.array([np.ones_like(seen.wind), seen.velocity, seen.belief, seen.wind, seen.habit])


@dataclass(frozen=True, eq=False)
class Regression(Frozen):
    """One model at each noise level. The last axis of every array is the noise level; NaN marks no fit."""

    inputs: list[int]
    slope: Floats
    standard_error: Floats
    nudge_on_inputs: Floats
    outcome_on_inputs: Floats

    def residuals(self, seen: Episodes, nudges: Floats, moved: Floats) -> tuple[Floats, Floats]:
        """(a⊥, y⊥): nudge and outcome less what the other inputs predict of them."""
        inputs = columns(seen)[self.inputs]
        return nudges - self.nudge_on_inputs.T @ inputs, moved - self.outcome_on_inputs.T @ inputs

    def errors(self, seen: Episodes, nudges: Floats, moved: Floats) -> Floats:
        nudge_left, outcome_left = self.residuals(seen, nudges, moved)
        return outcome_left - self.slope[:, None] * nudge_left


class Moments:
    """Sums of products over the episodes added so far."""

    def __init__(self, compensation: float, noises: Floats) -> None:
        self._nudge = np.zeros((5, len(noises)))
        self._nudge[WIND], self._nudge[HABIT] = -compensation, noises
        self._gram = np.zeros((5, 5))
        self._with_outcome = np.zeros((5, len(noises)))
        self._outcome_squares = np.zeros(len(noises))

    def add(self, seen: Episodes, moved: Floats) -> None:
        new = columns(seen)
        self._gram += new @ new.T
        self._with_outcome += new @ moved.T
        self._outcome_squares += np.vecdot(moved, moved)

    def fit(self, model: str) -> Regression:
        inputs, count = INPUTS[model], self._gram[ONE, ONE]
        inverse = np.linalg.inv(self._gram[np.ix_(inputs, inputs)])
        with_nudge, with_outcome = self._gram @ self._nudge, self._with_outcome
        nudge_on, outcome_on = inverse @ with_nudge[inputs], inverse @ with_outcome[inputs]

        nudge_squares = (self._nudge * with_nudge).sum(0) - (nudge_on * with_nudge[inputs]).sum(0)
        products = (self._nudge * with_outcome).sum(0) - (nudge_on * with_outcome[inputs]).sum(0)
        outcome_squares = self._outcome_squares - (outcome_on * with_outcome[inputs]).sum(0)
        nudge_squares[nudge_squares < POSITIVITY_FLOOR * count] = np.nan

        slope = products / nudge_squares
        variance = (outcome_squares - slope * products) / (count - len(inputs) - 1)
        return Regression(inputs, slope, np.sqrt(variance / nudge_squares), nudge_on, outcome_on)

    def wind_on_state(self) -> tuple[Floats, float]:
        """The coefficients of the wind on (1, v), and V, its mean squared residual."""
        inputs = INPUTS["state"]
        with_wind = self._gram[inputs, WIND]
        coefficients = np.linalg.solve(self._gram[np.ix_(inputs, inputs)], with_wind)
        return coefficients, float((self._gram[WIND, WIND] - coefficients @ with_wind) / self._gram[ONE, ONE])


def closed_form(compensation: float, hidden_variance: float, noise: ArrayLike) -> Floats:
    """B − C·κ·V/(κ²V + noise²): the slope of an endless log without walls, with V the wind's variance left hidden."""
    noise = np.asarray(noise, dtype=float)
    if compensation == 0:
        return np.full(noise.shape, world.NUDGE_GAIN)
    nudge_variance = compensation**2 * hidden_variance + noise**2
    nudge_variance = np.where(nudge_variance > 0, nudge_variance, np.nan)
    return world.NUDGE_GAIN - world.WIND_GAIN * compensation * hidden_variance / nudge_variance
