"""The two exams: new episodes nudged as in the log (see), and new episodes nudged by fiat (do)."""

from typing import NamedTuple

import numpy as np

from .arrays import Floats, rms
from .episodes import DO_EXAM, SEE_EXAM, Policy, make_episodes
from .outcomes import Outcomes
from .regression import Regression
from .setup import LogSetup

EXAM_EPISODES = 400


class ExamErrors(NamedTuple):
    """Root mean squares, in metres."""

    of_models: Floats  # (model, see or do, noise)
    of_bounces: Floats  # (see or do, noise): what walls add to the distances


def exam_errors(setup: LogSetup, noises: Floats, policy: Policy | None, models: list[Regression]) -> ExamErrors:
    exams = make_episodes(setup, np.tile(np.arange(EXAM_EPISODES), 2), np.repeat([SEE_EXAM, DO_EXAM], EXAM_EPISODES))
    nudges = exams.logged_nudges(noises, policy)
    nudges[:, EXAM_EPISODES:] = exams.fiat_nudge[EXAM_EPISODES:]
    outcomes = Outcomes(exams, nudges)

    def by_exam(errors: Floats) -> Floats:
        return rms(errors.reshape(len(noises), 2, EXAM_EPISODES)).T

    of_models = np.array([by_exam(model.errors(exams, nudges, outcomes.distance)) for model in models])
    return ExamErrors(of_models, by_exam(outcomes.distance - outcomes.free_distance))
