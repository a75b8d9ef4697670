"""What three models learn from a log, and how they fare on the two exams, at one noise level or many."""

from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from . import world
from .arrays import Floats, Frozen, Progress, chunks, no_progress, or_none, rms
from .episodes import DO_EXAM, SEE_EXAM, LogSetup, belief_variance, watch
from .log import EPISODES_AT_ONCE
from .regression import INPUTS, MODELS, Moments, Regression, closed_form, columns

EXAM_EPISODES = 400
DO_EXAM_LIMIT = 1.25
"""A model fails the do exam when its do-error is over this many times its see-error."""
SAMPLE_EPISODES = 1000
NOISES = np.arange(31) / 20


@dataclass(frozen=True)
class Fit:
    """One model at one noise level. A figure is None where positivity fails."""

    slope: float | None
    standard_error: float | None
    closed_form: float | None
    see_error: float | None
    do_error: float | None

    @property
    def fails_do_exam(self) -> bool:
        return self.do_error is not None and self.do_error > DO_EXAM_LIMIT * (self.see_error or 0)


@dataclass(frozen=True)
class Analysis:
    """Everything that the log card reads out for one setting."""

    setup: LogSetup
    fits: dict[str, Fit]
    unexplained_state: float
    unexplained_belief: float
    wall_share: float
    log_cost: float
    true_effect: float = world.NUDGE_GAIN
    slope_lost_to_walls: float = 0.0  # how much higher the `state` slope would be had no ball bounced after its nudge

    def readouts(self) -> dict[str, float | None]:
        per_model = {f"{f.name}_{m}": getattr(self.fits[m], f.name) for f in fields(Fit) for m in MODELS}
        of_log = ("unexplained_state", "unexplained_belief", "wall_share", "log_cost", "true_effect")
        return per_model | {name: getattr(self, name) for name in of_log}


@dataclass(frozen=True, eq=False)
class Sweep(Frozen):
    """The same episodes logged at each of `noises`. `sweep[i]` is the Analysis at noises[i].

    The residuals on (1, v) are kept for the first SAMPLE_EPISODES episodes, which are a fair sample of the log.
    """

    setup: LogSetup
    noises: Floats
    figures: Floats  # (model, field of Fit, noise), NaN for none
    hidden_variance: dict[str, float]
    wall_share: Floats
    log_cost: Floats
    slope_lost_to_walls: Floats
    nudge_left: Floats  # a⊥, (noise, episode)
    outcome_left: Floats  # y⊥, (noise, episode)
    wind_left: Floats  # w⊥, (episode,)

    def slopes(self, model: str) -> Floats:
        return self.figures[MODELS.index(model), 0]

    def closed_form(self, model: str, noise: ArrayLike) -> Floats:
        return closed_form(self.setup.compensation, self.hidden_variance[model], noise)

    def __len__(self) -> int:
        return len(self.noises)

    def __getitem__(self, level: int) -> Analysis:
        return Analysis(
            setup=replace(self.setup, noise=float(self.noises[level])),
            fits={m: Fit(*map(or_none, row)) for m, row in zip(MODELS, self.figures[..., level], strict=True)},
            unexplained_state=self.hidden_variance["state"] / world.WIND_SD**2,
            unexplained_belief=self.hidden_variance["belief"] / world.WIND_SD**2,
            wall_share=float(self.wall_share[level]),
            log_cost=float(self.log_cost[level]),
            slope_lost_to_walls=float(self.slope_lost_to_walls[level]),
        )


def _exam_errors(setup: LogSetup, noises: Floats, models: list[Regression]) -> Floats:
    """RMS errors with shape (model, see or do, noise)."""
    exams = watch(setup, np.tile(np.arange(EXAM_EPISODES), 2), np.repeat([SEE_EXAM, DO_EXAM], EXAM_EPISODES))
    nudges = exams.logged_nudges(setup.compensation, noises)
    nudges[:, EXAM_EPISODES:] = exams.fiat_nudge[EXAM_EPISODES:]
    moved, _ = exams.outcomes(nudges, setup.walls)
    errors = np.array([model.errors(exams, nudges, moved) for model in models])
    return rms(errors.reshape(len(models), len(noises), 2, EXAM_EPISODES)).swapaxes(1, 2)


def sweep(noises: ArrayLike = NOISES, progress: Progress = no_progress, **settings: Any) -> Sweep:
    """Fit and examine the three models at each noise level. The settings are the other fields of LogSetup."""
    setup, noises = LogSetup(**settings), np.array(noises, dtype=float, ndmin=1)
    if noises.ndim > 1 or not noises.size or not (np.isfinite(noises) & (noises >= 0)).all():
        raise ValueError("noises must be a list of numbers, each 0 or more")
    moments, unwalled = Moments(setup.compensation, noises), Moments(setup.compensation, noises)
    wall_count, cost_squares = np.zeros((2, len(noises)))
    first = []
    for numbers in chunks(setup.episodes, EPISODES_AT_ONCE, progress):
        seen = watch(setup, numbers)
        nudges = seen.logged_nudges(setup.compensation, noises)
        moved, met_wall = seen.outcomes(nudges, setup.walls)
        undisturbed, _ = replace(seen, wind=0 * seen.wind).outcomes(0 * nudges[:1], setup.walls)
        moments.add(seen, moved)
        unwalled.add(seen, seen.outcomes(nudges, walls=False)[0])
        wall_count += met_wall.sum(axis=1)
        cost_squares += np.square(moved - undisturbed).sum(axis=1)
        first = first or [seen, nudges, moved]

    models = [moments.fit(model) for model in MODELS]
    wind_on_state, wind_variance = moments.wind_on_state()
    hidden = {"state": wind_variance, "belief": float(belief_variance(setup.watched)), "wind": 0.0}
    figures = [
        [model.slope, model.standard_error, closed_form(setup.compensation, hidden[name], noises), *errors]
        for name, model, errors in zip(MODELS, models, _exam_errors(setup, noises, models), strict=True)
    ]
    residuals = (*models[0].residuals(*first), first[0].wind - wind_on_state @ columns(first[0])[INPUTS["state"]])
    return Sweep(
        setup,
        noises,
        np.array(figures),
        hidden,
        wall_count / setup.episodes,
        np.sqrt(cost_squares / setup.episodes),
        np.nan_to_num(unwalled.fit("state").slope - models[0].slope),
        *(values[..., :SAMPLE_EPISODES].copy() for values in residuals),
    )


def analyse(**settings: Any) -> Analysis:
    """Fit and examine the three models on one log. The settings are the fields of LogSetup."""
    return sweep([LogSetup(**settings).noise], **settings)[0]
