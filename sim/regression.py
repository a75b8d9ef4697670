"""Least squares and two-stage least squares of the outcome on the nudge, at many noise levels, from running sums.

Every control, and the nudge too, is a combination of a few columns. So one set of sums serves all the fits, and a log
of any length is fitted without being held in memory.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Frozen
from .checks import require_whole
from .episodes import Episodes
from .moments import Moments
from .setup import VARIABLES, LogSetup

COLUMNS = ("constant", *VARIABLES, "nudge")
"""The last two are summed only where they are needed. `dice` is held at unit size, to serve every noise level."""
_WIND, _DICE, _NUDGE = map(COLUMNS.index, ("wind", "dice", "nudge"))
CONTROLS = {"state": ("velocity",), "belief": ("velocity", "belief"), "wind": ("velocity", "wind")}
MODELS = tuple(CONTROLS)
POSITIVITY_FLOOR = 1e-8
"""Below this mean square, the nudge never varied apart from a model's other inputs, and it has no slope."""
_PILOT_EPISODES = 64

COVERAGE_EPISODES = 1000
"""A shorter log holds too few of the rare bounces to measure their scatter, and its intervals are too narrow."""


def coverage_holds(episodes: int) -> bool:
    """Whether the `state` slope ± 2 robust errors covers an endless log's slope about 95 % of the time.

    It promises nothing of other estimates: a weak instrument, or a mediator among rare bounces, covers less.
    """
    require_whole("episodes", episodes, 0)
    return episodes >= COVERAGE_EPISODES


def columns(seen: Episodes, *more: Floats) -> Floats:
    return np.array([np.ones_like(seen.wind), seen.velocity, seen.belief, seen.wind, seen.unit_dice, *more])


@dataclass(frozen=True, eq=False)
class Regression(Frozen):
    """One model at each noise level. The last axis of every array is the noise level; NaN marks no fit."""

    inputs: list[int]  # the constant and the controls, by place in COLUMNS
    slope: Floats
    standard_error: Floats
    robust_error: Floats
    first_stage_share: Floats  # how much of the nudge's variance, beside the controls, the fit makes use of
    nudge_squares: Floats  # Σa⊥²
    nudge_on_inputs: Floats
    outcome_on_inputs: Floats

    def residuals(self, seen: Episodes, nudges: Floats, moved: Floats) -> tuple[Floats, Floats]:
        """(a⊥, y⊥): nudge and outcome less what the other inputs predict of them."""
        inputs = columns(seen)[self.inputs]
        return nudges - self.nudge_on_inputs.T @ inputs, moved - self.outcome_on_inputs.T @ inputs

    def errors(self, seen: Episodes, nudges: Floats, moved: Floats) -> Floats:
        nudge_left, outcome_left = self.residuals(seen, nudges, moved)
        return outcome_left - self.slope[:, None] * nudge_left


def _pilot_fit(inputs: Floats, targets: Floats) -> Floats:
    """Rough least-squares coefficients, from a few episodes. An input that is only rounding error gets none."""
    return np.linalg.lstsq(inputs[:, :_PILOT_EPISODES].T, targets[..., :_PILOT_EPISODES].T, rcond=1e-8)[0]


class Regressions:
    """Any fit to the episodes added so far, from the first `width` of COLUMNS.

    Sums of products lose the digits that matter when a column is huge but nearly fixed by the others, as it is under a
    policy with a large offset. So the outcome, and each column that follows the nudge, is summed less a pilot fit on
    the columns before it. Every variable is then held as a combination of the columns that were summed.
    """

    def __init__(self, compensation: float, noises: Floats, width: int) -> None:
        self.moments, self._noises = Moments(width, len(noises)), noises
        self._columns = np.eye(width)  # (summed column, one of COLUMNS)
        self._nudge, self._dice, self._pilot = np.zeros((3, width, len(noises)))
        self._dice[_DICE] = noises
        if width > _NUDGE:
            self._nudge[_NUDGE] = 1
        else:
            self._nudge[_WIND], self._nudge[_DICE] = -compensation, noises

    def add(self, columns: Floats, outcomes: Floats) -> None:
        """Take in more episodes: `columns` is (width, episodes), and `outcomes` is (noises, episodes)."""
        is_first, summed = not self.moments.count, columns.copy()
        for place in range(_DICE + 1, len(summed)):
            if is_first:
                self._columns[:place, place] = _pilot_fit(summed[:place], summed[place])
            summed[place] -= self._columns[:place, place] @ summed[:place]
        if is_first:
            self._pilot = _pilot_fit(summed, outcomes)
        self.moments.add(summed, outcomes - self._pilot.T @ summed)

    def fit(self, controls: Sequence[str], instrumented: bool = False) -> Regression:
        """Least squares beside these controls or, if `instrumented`, with the dice as the nudge's instrument."""
        # Dice that are never rolled are a column of zeros, which controls for nothing.
        inputs = [0, *(COLUMNS.index(name) for name in controls if name != "dice" or self._noises.any())]
        moments, gram = self.moments, self.moments.gram
        basis, triangle = np.linalg.qr(self._columns[:, inputs])
        freedom = moments.count - len(inputs) - 1
        if freedom > 0:
            to_basis = np.linalg.solve(basis.T @ gram @ basis, basis.T)  # from a variable's sums to its fit
        else:
            to_basis, freedom = np.zeros_like(basis.T), np.nan

        def less_inputs(combination: Floats) -> tuple[Floats, Floats]:
            on_basis = to_basis @ gram @ combination
            return on_basis, combination - basis @ on_basis

        nudge_on, nudge = less_inputs(self._columns @ self._nudge)
        instrument = less_inputs(self._dice)[1] if instrumented else nudge
        nudge_squares, squares, products = (
            (one * (gram @ other)).sum(axis=0)
            for one, other in ((nudge, nudge), (instrument, instrument), (instrument, nudge))
        )
        floor = POSITIVITY_FLOOR * moments.count
        no_fit = (nudge_squares < floor) | (squares < floor) | np.isnan(freedom)
        products[no_fit] = nudge_squares[no_fit] = np.nan

        pilot_on, pilot = less_inputs(self._pilot)
        rest_on = to_basis @ moments.with_outcome
        slope = (instrument * (moments.with_outcome + gram @ pilot)).sum(axis=0) / products
        fitted = slope * nudge + basis @ rest_on - pilot  # of the outcome as it was summed
        misses = moments.outcome_squares + (fitted * (gram @ fitted - 2 * moments.with_outcome)).sum(axis=0)
        plain, robust = np.maximum(misses * squares, 0), moments.count * moments.weighted_squares(instrument, fitted)
        plain, robust = np.sqrt(np.array([plain, robust]) / freedom) / np.abs(products)
        share = products**2 / (squares * nudge_squares)
        to_inputs = np.linalg.inv(triangle)
        on_inputs = to_inputs @ nudge_on, to_inputs @ (pilot_on + rest_on)
        return Regression(inputs, slope, plain, robust, share, nudge_squares, *on_inputs)

    def wind_on_velocity(self) -> tuple[Floats, float]:
        """The coefficients of the wind on (1, v), and V, its mean squared residual."""
        gram = self.moments.gram
        coefficients = np.linalg.solve(gram[:2, :2], gram[:2, _WIND])
        return coefficients, float((gram[_WIND, _WIND] - coefficients @ gram[:2, _WIND]) / self.moments.count)


def free_share(compensation: float, hidden_variance: float, noise: ArrayLike) -> Floats:
    """noise²/(noise² + κ²V): the share of the nudge's variance that the wind did not choose. NaN if it has none."""
    free = np.square(noise, dtype=float)
    variance = free + compensation**2 * hidden_variance
    return free / np.where(variance > 0, variance, np.nan)


def closed_form(setup: LogSetup, hidden_variance: float, noise: ArrayLike) -> Floats:
    """B − C·κ·V/(κ²V + noise²): the slope without walls or chance, with V the wind's variance left hidden."""
    world, compensation = setup.world, setup.compensation
    if compensation == 0:
        return np.full(np.shape(noise), world.nudge_gain)
    return world.nudge_gain - world.wind_gain / compensation * (1 - free_share(compensation, hidden_variance, noise))
