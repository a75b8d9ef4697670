"""Where a case's numbers come from: the cut graphs and their products, the risk, and the identity."""

from typing import NamedTuple

import numpy as np

from ....sim.arrays import Floats
from ....sim.choice import Problem
from ....sim.choice.risk import binary_entropy, entropy, risk_now, with_each_answer
from ....sim.choice.worlds import CELLS, QUESTION, VARIABLES, mechanism
from ...lessons.readouts import fixed

_YES = np.array([cell for cell in QUESTION.cells if CELLS[cell, VARIABLES.index("Z")]])
"""The cells in which X is set to 1 and Z comes out 1: one with Y = 0, and one with Y = 1."""
_VALUES = {"X": "X=1", "Y": "Y", "Z": "Z=1"}


class Product(NamedTuple):
    cut: str  # the factor that the intervention drops
    kept: str
    numbers: str


def _factor(order: tuple[str, ...], variable: str) -> str:
    causes = ", ".join(_VALUES[name] for name in order[: order.index(variable)])
    return f"P({_VALUES[variable]}{' | ' if causes else ''}{causes})"


def _sum_of_products(first: Floats, second: Floats, decimals: int = 3) -> str:
    return " + ".join(
        f"{fixed(a, decimals)}\N{NO-BREAK SPACE}×\N{NO-BREAK SPACE}{fixed(b, decimals)}"
        for a, b in zip(first, second, strict=True)
    )


def product(joint: Floats, order: tuple[str, ...]) -> Product:
    kept = [name for name in order if name != QUESTION.target]
    first, second = (mechanism(joint, order, name, _YES) for name in kept)
    return Product(
        _factor(order, QUESTION.target),
        " × ".join(_factor(order, name) for name in kept),
        f"{_sum_of_products(first, second)} = {fixed(float(first @ second), 3)}",
    )


def risk_formula(problem: Problem) -> str:
    mixed = problem.weights @ problem.answers
    of_worlds = _sum_of_products(problem.weights, binary_entropy(problem.answers))
    return f"H({fixed(float(mixed), 3)}) − ({of_worlds}) = {fixed(problem.risk_now, 4)}"


def identity(problem: Problem, experiment: int) -> dict[str, str]:
    """Both sides, each worked out on its own."""
    chances, risk = problem.outcome_probabilities[experiment], float(problem.risks[experiment])
    risks = risk_now(problem.posteriors[experiment], problem.answers)
    with_yes, with_no = (
        each[experiment] for each in with_each_answer(problem.weights, problem.answers, problem.tables)
    )
    of_answer, of_outcome = float(binary_entropy(with_yes.sum())), float(entropy(chances))
    of_both = float(entropy(with_yes) + entropy(with_no))
    return {
        "risk_left": f"{_sum_of_products(chances, risks)} = {fixed(risk, 4)}",
        "risk_removed": f"{fixed(problem.risk_now, 4)} − {fixed(risk, 4)} = {fixed(problem.risk_now - risk, 4)}",
        "information": f"{fixed(of_answer, 4)} + {fixed(of_outcome, 4)} − {fixed(of_both, 4)} = "
        + fixed(of_answer + of_outcome - of_both, 4),
    }
