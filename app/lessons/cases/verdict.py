"""Which experiment is best, and a reason that can be checked against the bars and answers on the board.

Seeing outcome o moves the chance of “yes” by Cov(q_w, P(o | w)) / P(o), over the worlds w. So an outcome is a clue to
the answer when the worlds in which its bar is tall answer otherwise than those in which it is short.
"""

from typing import NamedTuple

import numpy as np

from ....sim.arrays import Integers
from ....sim.choice import Problem
from ....sim.choice.cases import TIE
from ....sim.choice.generate import NEAR_TIE_SPAN
from ..readouts import listed, percent
from .deck import LETTERS
from .story import Story

_VISIBLE_STEP = 0.04  # of the tallest bar on the board, which makes about two pixels
_NO_DOUBT = 5e-5  # nats: a risk that is written as 0
_SIMILAR_GAINS = 0.05  # as shares of the risk


class Group(NamedTuple):
    worlds: Integers
    weight: float
    answer: float  # the weighted average of its worlds' answers


class Clue(NamedTuple):
    """One outcome's bar, with the worlds split at the biggest step in its height."""

    outcome: int
    tall: Group
    short: Group
    strength: float

    @property
    def points_apart(self) -> int:
        """The distance between the groups' answers, as they are written in percent."""
        return abs(round(100 * self.tall.answer) - round(100 * self.short.answer))


def _group(problem: Problem, worlds: Integers) -> Group:
    weights = problem.weights[worlds]
    return Group(np.sort(worlds), float(weights.sum()), float(np.average(problem.answers[worlds], weights=weights)))


def strongest_clue(problem: Problem, experiment: int) -> Clue | None:
    """None if no bar of this experiment has a step that can be seen."""
    clues = []
    for outcome, heights in enumerate(problem.tables[experiment].T):
        rising = np.argsort(heights)
        steps = np.diff(heights[rising])
        if steps.max() < _VISIBLE_STEP * problem.tables.max():
            continue
        short, tall = (_group(problem, worlds) for worlds in np.split(rising, [steps.argmax() + 1]))
        covariance = tall.weight * short.weight * steps.max() * (tall.answer - short.answer)
        # To second order, an outcome's share of I(T; O) is proportional to this.
        strength = covariance**2 / problem.outcome_probabilities[experiment, outcome]
        clues.append(Clue(outcome, tall, short, float(strength)))
    return max(clues, key=lambda clue: clue.strength, default=None)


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
