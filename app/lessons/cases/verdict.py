"""Which experiment is best, and a reason that can be checked against the bars and answers on the board."""

from typing import NamedTuple

import numpy as np

from ....sim.choice import Problem
from ....sim.choice.generate import NEAR_TIE_SPAN
from ....sim.choice.scoring import TIE
from ..readouts import listed, percent
from .clues import Clue, Group, strongest_clue
from .deck import LETTERS
from .story import Story

_NO_DOUBT = 5e-5  # nats: a risk that is written as 0
_SIMILAR_GAINS = 0.05  # as shares of the risk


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


def _letter(experiment: int) -> str:
    return LETTERS[experiment].upper()


def _named(group: Group) -> str:
    noun = "world" if len(group.worlds) == 1 else "worlds"
    return f"{noun} {listed([str(world + 1) for world in group.worlds])}"


def _answer(problem: Problem, group: Group) -> str:
    if len({percent(answer) for answer in problem.answers[group.worlds]}) == 1:
        return percent(group.answer)
    if np.ptp(problem.weights[group.worlds]) > TIE:
        return f"a weighted average of {percent(group.answer)}"
    return f"an average of {percent(group.answer)}"


def _answers(problem: Problem, clue: Clue) -> str:
    return f"{_answer(problem, clue.tall)} against {_answer(problem, clue.short)}"


def _against_the_rest(story: Story, best: int, best_clue: Clue) -> str:
    """The experiment that teaches most about the world is read in the same way as the best one."""
    problem = story.problem
    broadest = int(problem.world_information.argmax())
    if problem.risks[broadest] - problem.risks[best] <= NEAR_TIE_SPAN:
        return "No other experiment gives a stronger one."
    start, clue = f"{_letter(broadest)} teaches more about the world, but", strongest_clue(problem, broadest)
    if clue is None or clue.points_apart >= best_clue.points_apart:
        return f"{start} less about your question."
    bar = story.bars[broadest][clue.outcome]
    if not clue.points_apart:
        return f"{start} its “{bar}” bar separates worlds with the same average answer."
    return f"{start} its “{bar}” bar separates closer answers: {_answers(problem, clue)}."


def _reason(story: Story, best: int) -> str:
    letter, clue = _letter(best), strongest_clue(story.problem, best)
    if clue is None or not clue.points_apart:
        return "It leaves the least doubt, though that is hard to see in the bars."
    return (
        f"{letter}’s “{story.bars[best][clue.outcome]}” bar is taller in {_named(clue.tall)} than in "
        f"{_named(clue.short)}. Their answers differ too: {_answers(story.problem, clue)}. "
        f"So {letter} gives a clue to the answer. {_against_the_rest(story, best, clue)}"
    )


def _tie_reason(problem: Problem) -> str:
    if np.ptp(problem.risks) > _SIMILAR_GAINS * problem.risk_now:
        return "There is so little doubt to remove that your choice hardly matters."
    return "No experiment helps with your question much more than another."


class Verdict(NamedTuple):
    headline: str  # for the student who made the choice
    neutral_headline: str  # for a class, however it voted
    reason: str


def verdict(story: Story, chosen: int | None) -> Verdict:
    """`chosen` is None for stopping."""
    problem = story.problem
    if problem.risk_now < _NO_DOUBT:
        headline = "No experiment is needed."
        return Verdict(headline, headline, "The likely worlds all but agree on your question.")
    if _is_near_tie(problem):
        headline = "This case is a near tie."
        return Verdict(headline, headline, _tie_reason(problem))
    best = int(problem.risks.argmin())
    if chosen is None:
        opening = "You chose to stop, but"
    elif is_best(problem, chosen):
        opening, best = "Yes,", chosen
    else:
        opening = f"You chose {_letter(chosen)}, but"
    neutral = f"{_letter(best)} is the best choice."
    return Verdict(f"{opening} {neutral}", neutral, _reason(story, best))
