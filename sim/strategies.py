"""Ways to choose the next round of nudges. Most work on a stack of logs and return picks of shape (logs, 4)."""

import numpy as np

from .arrays import Floats, Integers
from .calm import GRID, LIMIT, grid_index
from .ensemble import Ensemble
from .streams import uniform

PER_ROUND = 4
SEPARATION = 0.4  # m/s between the picks of a round, and from the question
_TIE = 1e-9
_OBSERVATION_SD = 0.02  # m
_SHARED_ERROR_SD = 0.3  # m


def at_random(draws: Integers, rounds_done: int) -> Floats:
    numbers = rounds_done * PER_ROUND + np.arange(1, PER_ROUND + 1)
    return -LIMIT + 2 * LIMIT * uniform(900 + draws[:, None], numbers)


def by_disagreement(ensemble: Ensemble) -> Floats:
    """Where the members' spread is widest."""
    spread, picks = ensemble.spread, []
    for _ in range(PER_ROUND):
        picks.append(GRID[spread.argmax(axis=1)])
        # No tolerance here: the lesson compares the grid's own floats.
        spread[np.abs(GRID - picks[-1][:, None]) < SEPARATION] = -np.inf
    return np.stack(picks, axis=1)


def filling_gaps(tried: Floats) -> Floats:
    """Farthest from everything tried so far. This needs no model."""
    gap, picks = np.abs(GRID - tried[..., None]).min(axis=1), []
    for _ in range(PER_ROUND):
        picks.append(GRID[(gap >= gap.max(axis=1, keepdims=True) - _TIE).argmax(axis=1)])
        gap = np.minimum(gap, np.abs(GRID - picks[-1][:, None]))
    return np.stack(picks, axis=1)


def nearest_allowed(question: float) -> list[float]:
    """A control for `for_question` that needs no model: one round of the closest nudges allowed, for any log."""
    offsets = SEPARATION * np.outer(np.arange(1, PER_ROUND + 1), [-1, 1]).ravel()
    nudges = (question + offsets).round(2)
    return nudges[np.abs(nudges) <= LIMIT][:PER_ROUND].tolist()


def for_question(ensemble: Ensemble, question: float) -> Floats:
    """Where an outcome would most cut the uncertainty at the question, which may not itself be tried."""
    asked, log = grid_index(question), np.arange(len(ensemble.members))
    apart = np.abs(GRID[:, None] - GRID)
    deviations = ensemble.members - ensemble.mean[:, None]
    # The members can agree and all be wrong, so an error that they share is added to their covariance.
    covariance = deviations.mT @ deviations / deviations.shape[1] + _SHARED_ERROR_SD**2
    # Five members correlate far-off nudges by chance, so the covariance is tapered with distance.
    covariance *= np.exp(-(apart**2) / 2)
    allowed, picks = np.tile(apart[asked] > SEPARATION - _TIE, (len(log), 1)), []
    for _ in range(PER_ROUND):
        variance = covariance.diagonal(axis1=1, axis2=2) + _OBSERVATION_SD**2
        best = np.where(allowed, covariance[:, asked] ** 2 / variance, -1.0).argmax(axis=1)
        picks.append(GRID[best])
        allowed &= apart[best] > SEPARATION - _TIE
        shared = covariance[log, best]
        covariance = covariance - shared[:, :, None] * shared[:, None] / variance[log, best, None, None]
    return np.stack(picks, axis=1)
