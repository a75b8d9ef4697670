"""The two exams: new episodes nudged as in the log (see), and new episodes nudged by fiat (do)."""

import numpy as np

from .arrays import Floats, rms
from .episodes import DO_EXAM, SEE_EXAM, Policy, make_episodes
from .outcomes import Outcomes
from .regression import Regression
from .setup import LogSetup

EXAM_EPISODES = 400


def exam_errors(setup: LogSetup, noises: Floats, policy: Policy | None, models: list[Regression]) -> Floats:
    """RMS errors with shape (model, see or do, noise)."""
    exams = make_episodes(setup, np.tile(np.arange(EXAM_EPISODES), 2), np.repeat([SEE_EXAM, DO_EXAM], EXAM_EPISODES))
    nudges = exams.logged_nudges(noises, policy)
    nudges[:, EXAM_EPISODES:] = exams.fiat_nudge[EXAM_EPISODES:]
    moved = Outcomes(exams, nudges).distance
    errors = np.array([model.errors(exams, nudges, moved) for model in models])
    return rms(errors.reshape(len(models), len(noises), 2, EXAM_EPISODES)).swapaxes(1, 2)
