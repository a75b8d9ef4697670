"""What three models learn from a log, and how they fare on the two exams, at one noise level or many."""

from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .adjustment import Estimate, InstrumentEstimate, adjusted_estimate, instrument_estimate
from .arrays import Floats, Frozen, Progress, no_progress, or_none
from .checks import as_numbers, refuse, require_among
from .episodes import Policy
from .exams import exam_errors
from .regression import CONTROLS, MODELS, closed_form, columns, free_share
from .setup import MOST_NOISE, LogSetup, noise_levels
from .totals import Totals

SAMPLE_EPISODES = 1000
NOISES = np.arange(31) / 20


@dataclass(frozen=True)
class Fit:
    """One model at one noise level. A value is None where positivity fails."""

    slope: float | None
    standard_error: float | None
    closed_form: float | None
    see_error: float | None
    do_error: float | None
    robust_error: float | None = None  # HC1; the one to build intervals on


@dataclass(frozen=True)
class Gap:
    """Why the `state` slope misses the true effect. The three parts sum to the slope less that effect."""

    wind: float  # the closed form less the true effect: the bias from confounding
    walls: float  # the slope, less what it would be had no ball bounced after its nudge
    chance: float  # the rest

    @property
    def total(self) -> float:
        return self.wind + self.walls + self.chance


@dataclass(frozen=True)
class Analysis:
    """Everything that the log card reads out for one setting. A sweep leaves out `adjusted` and `instrument`."""

    setup: LogSetup
    fits: dict[str, Fit]
    unexplained_state: float
    unexplained_belief: float
    wall_share: float
    log_cost: float
    marginal_effect: float
    free_share: float | None
    slope_lost_to_walls: float  # how much higher the `state` slope would be had no ball bounced after its nudge
    see_bounces: float  # the root mean square of what walls add to the distances of the see exam
    do_bounces: float
    adjusted: Estimate | None = None
    instrument: InstrumentEstimate | None = None

    @property
    def true_effect(self) -> float:
        return self.setup.world.nudge_gain

    @property
    def gap(self) -> Gap | None:
        """None without a slope, and under a policy, which has no closed form."""
        fit = self.fits["state"]
        if fit.slope is None or fit.closed_form is None:
            return None
        walls = 0.0 - self.slope_lost_to_walls
        return Gap(fit.closed_form - self.true_effect, walls, fit.slope - fit.closed_form - walls)

    def readouts(self) -> dict[str, float | None]:
        readouts = {f"{f.name}_{m}": getattr(self.fits[m], f.name) for f in fields(Fit) for m in MODELS}
        of_log = ("unexplained_state", "unexplained_belief", "wall_share", "log_cost", "true_effect")
        readouts |= {name: getattr(self, name) for name in (*of_log, "marginal_effect", "free_share")}
        gap = self.gap
        readouts |= {f"gap_{part.name}": getattr(gap, part.name) if gap else None for part in fields(Gap)}
        for name, estimate in ("adjusted", self.adjusted), ("instrument", self.instrument):
            if estimate is not None:
                readouts |= {f"slope_{name}": estimate.slope, f"robust_error_{name}": estimate.robust_error}
        return readouts


@dataclass(frozen=True, eq=False)
class Sweep(Frozen):
    """The same episodes logged at each of `noises`. `sweep[i]` is the Analysis at noises[i].

    The residuals on (1, v) are kept for the first SAMPLE_EPISODES episodes, which are a fair sample of the log.
    """

    setup: LogSetup
    noises: Floats
    fit_values: Floats  # (model, field of Fit, noise), NaN for none
    hidden_variance: dict[str, float]
    wall_share: Floats
    log_cost: Floats
    marginal_effect: Floats
    slope_lost_to_walls: Floats
    exam_bounces: Floats  # (see or do, noise)
    nudge_left: Floats  # a⊥, (noise, episode)
    outcome_left: Floats  # y⊥, (noise, episode)
    wind_left: Floats  # w⊥, (episode,)

    def slopes(self, model: str) -> Floats:
        require_among("model", model, MODELS)
        return self.fit_values[MODELS.index(model), 0]

    def closed_form(self, model: str, noise: ArrayLike) -> Floats:
        require_among("model", model, MODELS)
        return closed_form(self.setup, self.hidden_variance[model], as_numbers("noise", noise, 0, MOST_NOISE))

    def __len__(self) -> int:
        return len(self.noises)

    def __getitem__(self, level: int) -> Analysis:
        if not isinstance(level, int | np.integer):
            refuse("a sweep's index", "a whole number, the place of a level in `noises`", level)
        setup, hidden = replace(self.setup, noise=float(self.noises[level])), self.hidden_variance
        return Analysis(
            setup=setup,
            fits={m: Fit(*map(or_none, row)) for m, row in zip(MODELS, self.fit_values[..., level], strict=True)},
            unexplained_state=hidden["state"] / setup.gust**2,
            unexplained_belief=hidden["belief"] / setup.gust**2,
            free_share=or_none(free_share(setup.compensation, hidden["state"], setup.noise)),
            wall_share=float(self.wall_share[level]),
            log_cost=float(self.log_cost[level]),
            marginal_effect=float(self.marginal_effect[level]),
            slope_lost_to_walls=float(self.slope_lost_to_walls[level]),
            see_bounces=float(self.exam_bounces[0, level]),
            do_bounces=float(self.exam_bounces[1, level]),
        )


def _sweep_of(totals: Totals) -> Sweep:
    setup, noises, first = totals.setup, totals.noises, totals.first_chunk
    models = [totals.regressions.fit(controls) for controls in CONTROLS.values()]
    wind_on_velocity, wind_variance = totals.regressions.wind_on_velocity()
    hidden = {"state": wind_variance, "belief": float(setup.world.belief_variance(setup.watched)), "wind": 0.0}
    exams = exam_errors(setup, noises, totals.policy, models)
    fit_values = [
        [model.slope, model.standard_error, closed_form(setup, hidden[name], noises), *errors, model.robust_error]
        for name, model, errors in zip(MODELS, models, exams.of_models, strict=True)
    ]
    residuals = (*models[0].residuals(*first), first[0].wind - wind_on_velocity @ columns(first[0])[:2])
    of_log = totals.wall_share, totals.log_cost, totals.marginal_effect, totals.slope_lost_to_walls(models[0])
    sample = (values[..., :SAMPLE_EPISODES].copy() for values in residuals)
    return Sweep(setup, noises, np.array(fit_values), hidden, *of_log, exams.of_bounces, *sample)


def sweep(noises: ArrayLike = NOISES, progress: Progress = no_progress, **settings: Any) -> Sweep:
    """Fit and examine the three models at each noise level. The settings are the other fields of LogSetup."""
    return _sweep_of(Totals(LogSetup(**settings), noise_levels(noises), None, progress))


def analyse(progress: Progress = no_progress, *, policy: Policy | None = None, **settings: Any) -> Analysis:
    """Fit and examine every model on one log. The settings are LogSetup's; a `policy` nudges in place of `who`."""
    totals = Totals(LogSetup(**settings), None, policy, progress)
    analysis = replace(
        _sweep_of(totals)[0],
        adjusted=adjusted_estimate(totals.regressions, totals.setup.adjust),
        instrument=instrument_estimate(totals.regressions),
    )
    if policy is None:
        return analysis
    # The formulas hold for the operator and the coin alone.
    fits = {model: replace(fit, closed_form=None) for model, fit in analysis.fits.items()}
    return replace(analysis, fits=fits, free_share=None)
