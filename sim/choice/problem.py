"""One choice of experiment, worked out in full and with its parts named."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from ..arrays import Floats, Frozen
from . import risk


@dataclass(frozen=True, eq=False)
class Problem(Frozen):
    """All that can be said about one case. Risks and information are in nats."""

    worlds: tuple[str, ...]
    experiments: tuple[str, ...]
    outcomes: tuple[tuple[str, ...], ...]  # for each experiment
    weights: Floats  # (worlds,)
    answers: Floats  # (worlds,): q_w
    tables: Floats  # (experiments, worlds, outcomes): P(o | a, w)
    risk_now: float
    risks: Floats  # (experiments,)
    question_information: Floats  # (experiments,): I(T; O)
    world_information: Floats  # (experiments,): I(W; O)
    outcome_probabilities: Floats  # (experiments, outcomes)
    posteriors: Floats  # (experiments, outcomes, worlds)


def solve(
    weights: ArrayLike,
    answers: ArrayLike,
    tables: ArrayLike,
    *,
    worlds: Sequence[str],
    experiments: Sequence[str],
    outcomes: Sequence[Sequence[str]],
) -> Problem:
    """Work out any problem from its weights (worlds,), answers (worlds,) and tables (experiments, worlds, outcomes)."""
    weights, answers, tables = (np.array(values, dtype=np.float64) for values in (weights, answers, tables))
    if not weights.shape == answers.shape == (len(worlds),) or tables.shape[:-1] != (len(experiments), len(worlds)):
        raise ValueError("give a weight and an answer for each world, and tables as (experiments, worlds, outcomes)")
    for name, chances in {"weights": weights, "tables": tables}.items():
        if not ((chances >= 0).all() and np.allclose(chances.sum(-1), 1)):
            raise ValueError(f"{name} must be probabilities that sum to 1")
    if not ((answers >= 0) & (answers <= 1 + 1e-6)).all():
        raise ValueError("answers must lie between 0 and 1")
    return Problem(
        worlds=tuple(worlds),
        experiments=tuple(experiments),
        outcomes=tuple(map(tuple, outcomes)),
        weights=weights,
        answers=answers,
        tables=tables,
        risk_now=float(risk.risk_now(weights, answers)),
        risks=risk.risks_after(weights, answers, tables),
        question_information=risk.question_information(weights, answers, tables),
        world_information=risk.world_information(weights, tables),
        outcome_probabilities=risk.outcome_probabilities(weights, tables),
        posteriors=risk.posteriors(weights, tables),
    )


def two_bit_problem(flip: float = 0.2) -> Problem:
    """The world is two fair bits, and the question is U. See V exactly, or U flipped with chance `flip`."""
    u, v = np.array([0, 0, 1, 1]), np.array([0, 1, 0, 1])
    exact = np.eye(2)
    blurred = np.array([[1 - flip, flip], [flip, 1 - flip]])
    return solve(
        np.full(4, 0.25),
        u,
        [exact[v], blurred[u]],
        worlds=[f"U={first} V={second}" for first, second in zip(u, v, strict=True)],
        experiments=["see V", "glimpse U"],
        outcomes=[["V=0", "V=1"], ["U looks 0", "U looks 1"]],
    )
