"""A case told as a story: three friends who decide in turn, or for the warm-up two coins."""

from dataclasses import replace
from typing import NamedTuple

from ....sim.choice import Cases, Problem, two_bit_problem
from ....sim.choice.worlds import CELLS, EXPERIMENTS, VARIABLES, Intervention
from ..readouts import listed


class Story(NamedTuple):
    problem: Problem
    orders: tuple[tuple[str, ...], ...]  # each world's causal order; none in the warm-up
    text: dict[str, str]
    options: list[tuple[str, str]]  # each experiment in the story's words, and then in the textbook's
    bars: list[list[str]]  # for each experiment, a short name for each outcome


def _two_coins() -> Story:
    faces = ("tails", "heads")
    problem = replace(
        two_bit_problem(),
        worlds=tuple(f"U {u}, V {v}" for u in faces for v in faces),
        outcomes=(tuple(f"V is {face}" for face in faces), tuple(f"U looks like {face}" for face in faces)),
    )
    text = {
        "count": "Warm-up",
        "question": "Is coin U heads?",
        "story": "Two coins, U and V, have been tossed and covered. Each way that they could lie is a possible world. "
        "You may take one look.",
        "bars": "The bars show what you are likely to see, in each world.",
    }
    options = [("See V exactly", "never wrong"), ("Glimpse U", "wrong one time in five")]
    return Story(problem, (), text, options, [list(faces)] * 2)


def _going_out(experiment: Intervention) -> list[list[str]]:
    """For each outcome, which of the two friends who choose freely go out."""
    return [
        [name for name, out in zip(VARIABLES, cell, strict=True) if out and name != experiment.target]
        for cell in CELLS[experiment.cells]
    ]


def _three_friends(deck: Cases, case: int) -> Story:
    orders, parties = deck.orders_of(case - 1), [_going_out(each) for each in EXPERIMENTS]
    problem = replace(
        deck.problem(case - 1),
        worlds=tuple(", ".join(order) for order in orders),
        experiments=tuple(f"set {each.target} to {each.value}" for each in EXPERIMENTS),
        outcomes=tuple(
            (
                f"{listed(both)} stay home",
                f"{second[0]} goes out without {first[0]}",
                f"{first[0]} goes out without {second[0]}",
                f"{listed(both)} go out",
            )
            for _, second, first, both in parties
        ),
    )
    text = {
        "count": f"Case {case:,} of {len(deck):,}",
        "question": "If we send X out, will Z go out?",
        "story": "Three friends, X, Y and Z, decide in turn whether to go out. Each is swayed by those before. "
        "Watching cannot tell you the order, so each order below is a possible world. You cannot test your question "
        "itself, but you get one other experiment.",
        "bars": "The bars show who else is likely to go out, in each world.",
    }
    options = [
        (f"Send {each.target} out" if each.value else f"Keep {each.target} home", name[0].upper() + name[1:])
        for each, name in zip(EXPERIMENTS, problem.experiments, strict=True)
    ]
    bars = [["none", second[0], first[0], "both"] for _, second, first, _ in parties]
    return Story(problem, orders, text, options, bars)


def story_of(deck: Cases, case: int) -> Story:
    """Case 0 is the warm-up."""
    return _three_friends(deck, case) if case else _two_coins()
