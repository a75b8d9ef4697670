"""Frames of the experiments page: one block holds a case before a choice and after each."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from ....sim.arrays import Progress
from ....sim.choice import Cases, Problem, two_bit_problem
from ....sim.choice.generate import NEAR_TIE_SPAN
from ....sim.choice.scoring import TIE
from ....sim.choice.worlds import EXPERIMENTS
from ...errors import UserError
from ...render.frame import Block, Frame, Shared
from ...render.readouts import fixed, percent
from ...render.scene import box, covering, label, scene
from ...render.templates import render
from ...settings.parameters import Values
from .deck import LETTERS

NO_CHOICE = "none"
_STOP = LETTERS[-1]


def _nats(value: float) -> str:
    return fixed(value, 3 if value >= 0.00995 or value < 5e-5 else 4)


def _name(problem: Problem, experiment: int) -> str:
    return f"{LETTERS[experiment].upper()}: {problem.experiments[experiment]}"


def _verdict(problem: Problem, chosen: int | None) -> str:
    risks, now, letters = problem.risks, _nats(problem.risk_now), [letter.upper() for letter in LETTERS]
    best, broadest = int(risks.argmin()), int(problem.world_information.argmax())
    instead = f"where {letters[best]} would leave {_nats(risks[best])}."
    if chosen is None:
        result = f"Stopping leaves the risk at {now} nats, {instead}"
        if _nats(risks[best]) == now:
            result = f"Stopping leaves the risk at {now} nats, and no experiment would visibly lower it."
    elif np.ptp(risks) <= NEAR_TIE_SPAN:
        result = f"This case is a near tie: whichever you run, the risk ends at about {_nats(risks[chosen])} nats."
    elif risks[chosen] - risks[best] <= TIE:
        result = f"{letters[chosen]} is the best choice: it takes the risk from {now} to {_nats(risks[best])} nats."
    else:
        result = f"{letters[chosen]} leaves a risk of {_nats(risks[chosen])} nats, {instead}"
    if risks[broadest] - risks[best] > NEAR_TIE_SPAN:
        result += (
            f" {letters[broadest]} teaches most about the world, yet {letters[best]} teaches more about the question."
        )
    return result


def _teaching_scene(problem: Problem, chosen: int | None) -> dict[str, Any]:
    kinds = (("question", "purple", problem.question_information), ("world", "muted", problem.world_information))
    reach = covering((0, 0.1), problem.world_information * 1.02, step=0.1)[1]
    pieces, words = [], []
    for row in range(len(problem.experiments)):
        title = _name(problem, row) + (" (your choice)" if row == chosen else "")
        pieces.append(label(0, -row + 0.32, title, "text", dx=4))
        for (kind, colour, nats), y in zip(kinds, (-row + 0.04, -row - 0.24), strict=True):
            pieces.append(
                box((0, float(nats[row])), (y - 0.11, y + 0.11), colour, alpha=1 if kind == "question" else 0.5)
            )
            pieces.append(label(float(nats[row]), y, f"{kind} {_nats(nats[row])}", colour, dx=4))
        words.append(
            f"{title}: {_nats(kinds[0][2][row])} about the question, {_nats(kinds[1][2][row])} about the world."
        )
    about = "Bars of what each experiment teaches, in nats."
    return scene((0, reach), (0.5 - len(problem.experiments), 0.5), pieces, " ".join([about, *words]))


def _choice_rows(problem: Problem) -> list[dict[str, Any]]:
    figures = zip(problem.risks, problem.question_information, problem.world_information, strict=True)
    rows = [(LETTERS[i], _name(problem, i), *row) for i, row in enumerate(figures)]
    rows.append((_STOP, "Stop", problem.risk_now, 0.0, 0.0))
    return [
        {"letter": letter, "name": name, "best": letter != _STOP and bool(nats[0] <= problem.risks.min() + TIE)}
        | {"figures": [fixed(value, 4) for value in nats]}
        for letter, name, *nats in rows
    ]


def _problem(deck: Cases, case: int) -> tuple[Problem, Sequence[tuple[str, ...]]]:
    """A case in the page's own words, since "X → Y → Z" would read as a chain, and each world's causal order."""
    if case == 0:
        problem = two_bit_problem()
        return problem, [()] * len(problem.worlds)
    orders = deck.orders_of(case - 1)
    worlds = tuple(f"order {' '.join(order)}" for order in orders)
    experiments = tuple(f"set {each.target} to {each.value}" for each in EXPERIMENTS)
    return replace(deck.problem(case - 1), worlds=worlds, experiments=experiments), orders


def _setting(deck: Cases, case: int, problem: Problem) -> tuple[dict[str, str], str]:
    """The words that set the scene, and the markup of the data that the worlds share."""
    text = {
        "count": "Warm-up: two hidden bits",
        "question": "Is the bit U equal to 1?",
        "story": "The world is two fair bits, U and V, so there are four possible worlds. You may take one look.",
        "option_a": "See V exactly",
        "option_b": "Glimpse U, flipped one time in five",
    }
    if case == 0:
        return text, ""
    text = {
        "count": f"Case {case} of {len(deck)}" + ("" if deck.scored[case - 1] else " (not scored)"),
        "question": "If we set X to 1, will Z\N{NO-BREAK SPACE}be\N{NO-BREAK SPACE}1?",
        "story": "In each world, a variable causes all that come after it. All the worlds give the same table, so "
        "watching cannot tell them apart. "
        "You may set one variable, once, and see what the other two do, but you may not set X to 1 itself.",
    }
    text |= {f"option_{LETTERS[i]}": name[0].upper() + name[1:] for i, name in enumerate(problem.experiments)}
    return text, render("experiments/joint.html", cells=[fixed(share, 4) for share in deck.joint[case - 1]])


def _one_run(problem: Problem, experiment: int, random: np.random.Generator) -> tuple[str, str]:
    """A sampled outcome in words, and the markup of the weights that it moves."""
    chances = problem.outcome_probabilities[experiment]
    outcome = random.choice(len(chances), p=chances / chances.sum())
    after = problem.posteriors[experiment, outcome]
    seen = (
        f"One run of your experiment gave “{problem.outcomes[experiment][outcome]}”, which had a chance of "
        f"{percent(chances[outcome])}. With the weights updated, the chance of “yes” goes from "
        f"{percent(float(problem.weights @ problem.answers))} to {percent(float(after @ problem.answers))}. "
        "The score uses the exact risk, never this one outcome."
    )
    return seen, render("experiments/weights.html", problem=problem, after=after, percent=percent)


def case_block(deck: Cases, values: Values, progress: Progress) -> Block:
    case = values["case"]
    if case > len(deck):
        raise UserError(f"There is no case {case}: this deck has {len(deck)}.")
    problem, orders = _problem(deck, case)
    text, joint = _setting(deck, case, problem)
    text["risk_now"] = _nats(problem.risk_now)
    names = [_name(problem, experiment) for experiment in range(len(problem.experiments))]
    worlds = render("experiments/worlds.html", problem=problem, orders=orders, percent=percent)
    likelihoods = render("experiments/likelihoods.html", problem=problem, names=names)
    html = {"joint": Shared(joint), "worlds": Shared(worlds), "likelihoods": Shared(likelihoods)}
    flags, choices = ["three"] if case else [], _choice_rows(problem)

    def frame(letter: str) -> Frame:
        chosen = LETTERS.index(letter) if LETTERS.index(letter) < len(problem.experiments) else None
        seen, weights = "With no experiment there is no outcome, and the weights stay as they were.", ""
        if chosen is not None:
            seen, weights = _one_run(problem, chosen, np.random.default_rng([values["seed"], case, chosen]))
        tables = {"choices": render("experiments/choices.html", rows=choices, chosen=letter), "weights": weights}
        answers = Frame(
            {"verdict": _verdict(problem, chosen), "seen": seen}, {"teaching": _teaching_scene(problem, chosen)}, tables
        )
        return Frame(text, {}, html, flags, when={"answers": answers})

    return {NO_CHOICE: Frame(text, {}, html, flags)} | {letter: frame(letter) for letter in LETTERS}
