"""The two exams: new episodes nudged as in the log (see), and new episodes nudged by fiat (do)."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from .arrays import Flags, Floats, Frozen, Progress, no_progress, rms
from .episodes import DO_EXAM, SEE_EXAM, Episodes, Policy, make_episodes
from .outcomes import Outcomes
from .regression import CONTROLS, Regression
from .setup import LogSetup
from .totals import Totals

EXAM_EPISODES = 400


class ExamErrors(NamedTuple):
    """Root mean squares, in metres."""

    of_models: Floats  # (model, see or do, noise)
    of_bounces: Floats  # (see or do, noise): what walls add to the distances


@dataclass(frozen=True, eq=False)
class Exam(Frozen):
    """Both exams, ball by ball. Every array has shape (see or do, episode), and distances are in metres."""

    real: Floats
    predicted: dict[str, Floats]  # by each model that has a slope
    bounced: Flags  # after the nudge


def _exam_episodes(setup: LogSetup, noises: Floats, policy: Policy | None) -> tuple[Episodes, Floats]:
    """Those of the see exam and then those of the do exam, and their nudges at each noise level."""
    exams = make_episodes(setup, np.tile(np.arange(EXAM_EPISODES), 2), np.repeat([SEE_EXAM, DO_EXAM], EXAM_EPISODES))
    nudges = exams.logged_nudges(noises, policy)
    nudges[:, EXAM_EPISODES:] = exams.fiat_nudge[EXAM_EPISODES:]
    return exams, nudges


def exam(progress: Progress = no_progress, **settings: Any) -> Exam:
    """What each model predicts for each ball of the two exams, and what the ball does. The settings are LogSetup's."""
    setup = LogSetup(**settings)
    totals = Totals(setup, np.array([setup.noise], dtype=float), None, progress)
    exams, nudges = _exam_episodes(setup, totals.noises, None)
    outcomes, predicted = Outcomes(exams, nudges), {}
    for name, controls in CONTROLS.items():
        errors = totals.regressions.fit(controls).errors(exams, nudges, outcomes.distance)
        if np.isfinite(errors).all():
            predicted[name] = (outcomes.distance - errors).reshape(2, -1)
    bounced = outcomes.distance != outcomes.free_distance
    return Exam(outcomes.distance.reshape(2, -1), predicted, bounced.reshape(2, -1))


def exam_errors(setup: LogSetup, noises: Floats, policy: Policy | None, models: list[Regression]) -> ExamErrors:
    exams, nudges = _exam_episodes(setup, noises, policy)
    outcomes = Outcomes(exams, nudges)

    def by_exam(errors: Floats) -> Floats:
        return rms(errors.reshape(len(noises), 2, EXAM_EPISODES)).T

    of_models = np.array([by_exam(model.errors(exams, nudges, outcomes.distance)) for model in models])
    return ExamErrors(of_models, by_exam(outcomes.distance - outcomes.free_distance))
