"""What lies one click behind a verdict: the exact numbers in nats, and one sampled run."""

from typing import Any

import numpy as np

from ....sim.choice import Problem
from ...lessons.cases.deck import LETTERS
from ...lessons.cases.verdict import is_best
from ...lessons.readouts import fixed, percent
from ...render.scene import box, covering, label, scene
from ...render.templates import render


def nats(value: float) -> str:
    return fixed(value, 3 if value >= 0.00995 or value < 5e-5 else 4)


def experiment_name(problem: Problem, experiment: int) -> str:
    return f"{LETTERS[experiment].upper()}: {problem.experiments[experiment]}"


def teaching_scene(problem: Problem, chosen: int | None) -> dict[str, Any]:
    kinds = (("question", "purple", problem.question_information), ("world", "muted", problem.world_information))
    reach = covering((0, 0.1), problem.world_information * 1.02, step=0.1)[1]
    pieces, words = [], ["Bars of what each experiment teaches, in nats."]
    for row in range(len(problem.experiments)):
        title = experiment_name(problem, row) + (" (your choice)" if row == chosen else "")
        pieces.append(label(0, -row + 0.32, title, "text", dx=4))
        for (kind, colour, taught), y in zip(kinds, (-row + 0.04, -row - 0.24), strict=True):
            length = float(taught[row])
            pieces.append(box((0, length), (y - 0.11, y + 0.11), colour, alpha=1 if kind == "question" else 0.5))
            pieces.append(label(length, y, f"{kind} {nats(length)}", colour, dx=4))
        words.append(
            f"{LETTERS[row].upper()} teaches {nats(problem.question_information[row])} about the question, and "
            f"{nats(problem.world_information[row])} about the world."
        )
    return scene((0, reach), (0.5 - len(problem.experiments), 0.5), pieces, " ".join(words))


def choices_table(problem: Problem, chosen: str) -> str:
    numbers = zip(problem.risks, problem.question_information, problem.world_information, strict=True)
    rows = [(LETTERS[i], experiment_name(problem, i), is_best(problem, i), row) for i, row in enumerate(numbers)]
    rows.append((LETTERS[-1], "Stop", False, (problem.risk_now, 0.0, 0.0)))
    return render("experiments/choices.html", rows=rows, chosen=chosen, fixed=fixed)


def one_run(problem: Problem, experiment: int, random: np.random.Generator) -> tuple[str, str]:
    """A sampled outcome in words, and the markup of the weights that it moves."""
    chances = problem.outcome_probabilities[experiment]
    outcome = random.choice(len(chances), p=chances / chances.sum())
    after = problem.posteriors[experiment, outcome]
    chance = percent(chances[outcome]) if chances[outcome] > 0.005 else f"under {percent(0.01)}"
    seen = (
        f"Suppose that you run your experiment once, and {problem.outcomes[experiment][outcome]}. That had a chance of "
        f"{chance}. Your chance of “yes” then goes from "
        f"{percent(float(problem.weights @ problem.answers))} to {percent(float(after @ problem.answers))}. "
        "Your score averages over every outcome, so luck plays no part in it."
    )
    return seen, render("experiments/weights.html", problem=problem, after=after, percent=percent)
