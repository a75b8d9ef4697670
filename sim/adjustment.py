"""The nudge's effect as estimated beside any choice of controls, and with the dice as an instrument."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations
from typing import Any

import numpy as np

from .arrays import Progress, no_progress, or_none
from .episodes import Policy
from .regression import CONTROLS, Regressions
from .setup import VARIABLES, LogSetup, in_order
from .totals import Totals

ADJUSTMENT_SETS = tuple(names for size in range(len(VARIABLES) + 1) for names in combinations(VARIABLES, size))


@dataclass(frozen=True)
class Estimate:
    """A slope and its HC1 standard error. Both are None where positivity fails."""

    slope: float | None
    robust_error: float | None


@dataclass(frozen=True)
class InstrumentEstimate(Estimate):
    """Two-stage least squares beside the velocity. Every field is None at noise 0."""

    first_stage_share: float | None  # partial R²: the share of the nudge's variance that the dice explain
    first_stage_f: float | None  # the usual F statistic, weak below about 10; infinite if the nudge is all dice


@dataclass(frozen=True)
class Adjustments:
    """`estimates` has a key for each adjustment set, and `adjustments[names]` takes the names in any order."""

    setup: LogSetup
    estimates: dict[tuple[str, ...], Estimate]
    instrument: InstrumentEstimate
    true_effect: float
    marginal_effect: float

    def __getitem__(self, adjust: Sequence[str]) -> Estimate:
        return self.estimates[in_order(adjust)]


def adjusted_estimate(regressions: Regressions, adjust: Sequence[str]) -> Estimate:
    fit = regressions.fit(adjust)
    return Estimate(or_none(fit.slope[0]), or_none(fit.robust_error[0]))


def instrument_estimate(regressions: Regressions) -> InstrumentEstimate:
    fit = regressions.fit(CONTROLS["state"], instrumented=True)
    share, freedom = np.minimum(fit.first_stage_share[0], 1), regressions.moments.count - len(fit.inputs) - 1
    strength = math.inf if share > 1 - 1e-12 else freedom * share / (1 - share)
    return InstrumentEstimate(*map(or_none, (fit.slope[0], fit.robust_error[0], share, strength)))


def adjustments(
    progress: Progress = no_progress,
    *,
    policy: Policy | None = None,
    sets: Iterable[Sequence[str]] = ADJUSTMENT_SETS,
    **settings: Any,
) -> Adjustments:
    """Each of the adjustment `sets` and the instrument, from one pass over the log. The settings are LogSetup's."""
    setup = LogSetup(**settings)
    totals = Totals(setup, None, policy, progress)
    return Adjustments(
        setup,
        {names: adjusted_estimate(totals.regressions, names) for names in map(in_order, sets)},
        instrument_estimate(totals.regressions),
        setup.world.nudge_gain,
        float(totals.marginal_effect[0]),
    )
