"""Why an experiment helps: it tells apart the worlds that disagree about the question."""

import numpy as np

from ....sim.arrays import Floats, Integers
from ....sim.choice import Problem
from ....sim.choice.generate import NEAR_TIE_SPAN
from ....sim.choice.risk import world_information
from ....sim.choice.scoring import TIE
from ...render.readouts import listed, percent
from .deck import LETTERS

_NO_DOUBT = 5e-5  # nats: a risk that is written as 0


def sides(problem: Problem) -> list[Integers]:
    """The worlds, split where their answers are farthest apart. Worlds that all agree make one side."""
    rising = np.argsort(problem.answers, kind="stable")
    if problem.risk_now < _NO_DOUBT:
        return [np.sort(rising)]
    return [np.sort(side) for side in np.split(rising, [np.diff(problem.answers[rising]).argmax() + 1])]


def _side_information(problem: Problem) -> Floats:
    """What each experiment teaches about which side the real world is on, in nats."""
    split = sides(problem)
    tables = [np.average(problem.tables[:, side], axis=1, weights=problem.weights[side]) for side in split]
    return world_information(np.array([problem.weights[side].sum() for side in split]), np.stack(tables, axis=1))


def is_best(problem: Problem, experiment: int) -> bool:
    return bool(problem.risks[experiment] <= problem.risks.min() + TIE)


def _is_near_tie(problem: Problem) -> bool:
    return bool(np.ptp(problem.risks) <= NEAR_TIE_SPAN)


def is_winner(problem: Problem, experiment: int) -> bool:
    return is_best(problem, experiment) and not _is_near_tie(problem)


def gain(problem: Problem, experiment: int) -> str:
    """The share of the risk that an experiment removes."""
    if problem.risk_now < _NO_DOUBT:
        return "no doubt to remove"
    return f"{percent(problem.question_information[experiment] / problem.risk_now)} less doubt"


def _named(side: Integers) -> str:
    return f"world{'s' * (len(side) > 1)} {listed([str(world + 1) for world in side])}"


def _reason(problem: Problem, best: int) -> str:
    about_sides, letter = _side_information(problem), LETTERS[best].upper()
    first, second = sorted(sides(problem), key=min)
    split = f"On your question, {_named(first)} disagree{'s' * (len(first) == 1)} with {_named(second)}."
    if about_sides[best] >= about_sides.max() - TIE:
        reason = f"{split} {letter} is best at telling those two sides apart."
    else:
        reason = f"{split} On average, the outcome of {letter} says most about which answer to expect."
    broadest = int(problem.world_information.argmax())
    if problem.risks[broadest] - problem.risks[best] <= NEAR_TIE_SPAN:
        return reason
    within = problem.world_information[broadest] > 2 * about_sides[broadest]
    flaw = "mostly tells apart worlds on the same side" if within else "less about your question"
    return f"{reason} {LETTERS[broadest].upper()} teaches more about the world, but {flaw}."


def verdict(problem: Problem, chosen: int | None) -> tuple[str, str]:
    """A headline and its reason. `chosen` is None for stopping."""
    if problem.risk_now < _NO_DOUBT:
        return "No experiment is needed.", "These worlds all but agree on your question."
    if _is_near_tie(problem):
        return "This case is a near tie.", "No experiment helps with your question much more than another."
    if chosen is not None and is_best(problem, chosen):
        return f"Yes, {LETTERS[chosen].upper()} is the best choice.", _reason(problem, chosen)
    best = int(problem.risks.argmin())
    missed = "You chose to stop" if chosen is None else f"You chose {LETTERS[chosen].upper()}"
    return f"{missed}, but {LETTERS[best].upper()} is the best choice.", _reason(problem, best)
