"""Choosing an experiment for a question, exactly.

After Arya Somu, "Choosing Experiments for Causal Prediction" (2026).

    >>> cases = make_cases(450, seed=0)
    >>> problem = cases.problem(0)  # one case in full: worlds, answers, tables, risks, posteriors
    >>> result = score(cases, cases.world_information.argmax(axis=1))

The module `risk` does the same sums for any weights, answers and outcome tables, and `worlds` intervenes on a table.
"""

from . import risk, worlds
from .cases import Cases
from .generate import make_cases, make_contrasting_cases, standard_cases
from .problem import Problem, solve, two_bit_problem
from .scoring import Answers, Estimate, Score, baselines, paired_difference, score
from .worlds import CHOICES, EXPERIMENTS, ORDERS, STOP, VARIABLES

__all__ = [
    "CHOICES",
    "EXPERIMENTS",
    "ORDERS",
    "STOP",
    "VARIABLES",
    "Answers",
    "Cases",
    "Estimate",
    "Problem",
    "Score",
    "baselines",
    "make_cases",
    "make_contrasting_cases",
    "paired_difference",
    "risk",
    "score",
    "solve",
    "standard_cases",
    "two_bit_problem",
    "worlds",
]
