"""Frames of "Spend for one question": each strategy's error at one nudge, beside its worst error anywhere."""

from dataclasses import replace

import numpy as np

from .... import sim
from ....sim.arrays import Flags, Floats, Progress
from ....sim.calm import grid_index
from ....sim.strategies import SEPARATION
from ...errors import UserError
from ...render.frame import Block, Frame
from ...render.readouts import all_written, below, fine, listed, metres, speed
from ...render.scene import label, line
from ...render.series import SERIES
from ...render.templates import render
from ...settings.parameters import Values
from ..ensemble.bands import band_scene, heights
from ..ensemble.frames import automatic


def too_near(nudges: Floats, question: float) -> Flags:
    """For each log, does it hold a nudge that the question's strategy may not try?"""
    return np.asarray((np.abs(nudges - question) < SEPARATION - 1e-9).any(axis=-1))


def _rule_breakers(spending: sim.Spending, question: float) -> list[str]:
    added = slice(spending.setup.first_nudges, None)
    return [name for name, ensemble in spending.after.items() if too_near(ensemble.nudges[added], question)]


def _comparison(spending: sim.Spending, question: float) -> list[str]:
    """Only rivals that kept to the rule are ranked, and by their errors as the table shows them."""
    there = {name: float(fine(each.error[grid_index(question)])) for name, each in spending.after.items()}
    mine, barred = there.pop("question"), _rule_breakers(spending, question)
    fair = [name for name in there if name not in barred]
    sentences = []
    if barred:
        sentences.append(f"We leave out {listed([SERIES[name].name for name in barred])}, for trying too near it.")
    rivals = "the other rivals" if barred else "the rivals"
    if better := [SERIES[name].name for name in fair if there[name] < mine]:
        sentences.append(f"Of {rivals}, {listed(better)} {'does' if len(better) == 1 else 'do'} better there.")
    elif fair:
        sentences.append(f"None of {rivals} does better there.")
    return sentences


def _verdict(spending: sim.Spending, question: float) -> str:
    before = fine(spending.first.error[grid_index(question)])
    known = ["The first log has already tried a nudge near it."] if too_near(spending.first.nudges, question) else []
    if not spending.after:
        start = f"At {speed(question)} the first ensemble is off by {before} m."
        return " ".join([start, *known, "Spend some nudges, and see what that does."])
    focused = spending.after["question"]
    worst, broad = float(focused.worst), float(spending.after["disagreement"].worst)
    price = "The price is paid elsewhere" if below(broad, worst) else "This time there is no price"
    return " ".join(
        [
            f"Spending for the question takes the error at {speed(question)} from {before} m to "
            f"{fine(focused.error[grid_index(question)])} m.",
            *known,
            *_comparison(spending, question),
            f"{price}: its worst error is {metres(worst)}, and disagreement’s is {metres(broad)}.",
        ]
    )


def question_block(values: Values, progress: Progress) -> Block:
    question, rounds = values["question"], values["rounds"]
    if question is None:
        raise UserError("Name the nudge that you care about.")
    focused, rivals = sim.spend(["question"], progress, **values), automatic(values, rounds)
    spending = replace(focused, after=rivals.after | focused.after)
    shown = {"disagreement": "", "question": ""} if rounds else {"first": ""}
    (_, top), (floor, _) = heights(spending, shown)
    anchor, side = ("top_right", -1) if question > 0 else ("top_left", 1)
    mark = [
        line([question] * 2, [floor, top], "green", width=2),
        label(question, top, "your question", "green", anchor=anchor, dx=5 * side, dy=-2),
    ]
    text = all_written(spending.readouts()) | {"verdict": _verdict(spending, question)}
    plot = band_scene(spending, shown, mark, f"The question is at {speed(question)}.")
    table = render("question/errors.html", names=["first", *spending.after], barred=_rule_breakers(spending, question))
    return {"": Frame(plots={"question_band": plot}, when={"answers": Frame(text, html={"errors": table})})}
