"""Spending nudges to learn about one nudge that may not itself be tried."""

from dataclasses import replace

import numpy as np

from .... import sim
from ....sim.arrays import Flags, Floats, Progress
from ....sim.calm import grid_index
from ....sim.spending import spend_more
from ....sim.strategies import SEPARATION, nearest_allowed
from ...errors import UserError
from ...lessons.ranks import automatic
from ...lessons.readouts import all_written, below, fine, fixed, listed, metres, speed
from ...lessons.series import SERIES
from ...render.assets import render
from ...render.frame import Block, Frame
from ...render.scene import label, line
from ...render.section import Part, Section
from ...settings.parameters import Values
from ..ensemble import FIRST_LOG, spending_cost
from ..ensemble.bands import BAND, band_scene, heights

NEAREST = "nearest allowed"  # the control's name in tables and sentences


def too_near(nudges: Floats, question: float) -> Flags:
    """For each log, does it hold a nudge that the question's strategy may not try?"""
    return np.asarray((np.abs(nudges - question) < SEPARATION - 1e-9).any(axis=-1))


def _rule_breakers(spending: sim.Spending, question: float) -> list[str]:
    added = slice(spending.setup.first_nudges, None)
    return [name for name, ensemble in spending.after.items() if too_near(ensemble.nudges[added], question)]


def _quoted(names: list[str]) -> str:
    return listed([f"“{name}”" for name in names])


def _comparison(spending: sim.Spending, nearest: sim.Ensemble, question: float) -> list[str]:
    """Only rivals that kept to the rule are ranked, and by their errors as the table shows them."""
    asked, barred = grid_index(question), _rule_breakers(spending, question)
    fair = {SERIES[name].name: each for name, each in spending.after.items() if name not in barred}
    there = {name: float(fine(each.error[asked])) for name, each in (fair | {NEAREST: nearest}).items()}
    mine = there.pop(SERIES["question"].name)
    sentences = []
    if barred:
        sentences.append(f"We leave out {_quoted([SERIES[name].name for name in barred])}, for trying too near it.")
    rivals = "the other rivals" if barred else "the rivals"
    if better := [name for name, error in there.items() if error < mine]:
        sentences.append(f"Of {rivals}, {_quoted(better)} {'does' if len(better) == 1 else 'do'} better there.")
    else:
        sentences.append(f"None of {rivals} does better there.")
    return sentences


def _verdict(spending: sim.Spending, nearest: sim.Ensemble | None, question: float) -> str:
    before = fine(spending.first.error[grid_index(question)])
    known = ["The first log has already tried a nudge near it."] if too_near(spending.first.nudges, question) else []
    if nearest is None:
        start = f"At {speed(question)} the first ensemble is off by {before} m."
        return " ".join([start, *known, "Spend some nudges, and see what that does."])
    focused = spending.after["question"]
    worst, broad = float(focused.worst), float(spending.after["disagreement"].worst)
    after = fine(focused.error[grid_index(question)])
    change = "takes the error" if float(after) <= float(before) else "this time raises the error"
    price = "worse" if below(broad, worst) else "no worse"
    return " ".join(
        [
            f"Spending for the question {change} at {speed(question)} from {before} m to {after} m.",
            *known,
            *_comparison(spending, nearest, question),
            f"Over all nudges the new strategy does {price}: "
            f"its worst error is {metres(worst)}, and disagreement’s is {metres(broad)}.",
        ]
    )


def question_block(values: Values, progress: Progress) -> Block:
    question, rounds = values["question"], values["rounds"]
    if question is None:
        raise UserError("Name the nudge that you care about.")
    # The control's nudges are fixed beforehand, so it plays as a student's own would.
    asked = {"rounds": rounds, "question": question, "own": nearest_allowed(question) * rounds}
    focused = spend_more(automatic(values, 0), ["question", "own"], progress, **asked)
    after = automatic(values, rounds).after | focused.after
    nearest = after.pop("own", None)
    spending = replace(focused, after=after)
    shown = {"disagreement": "", "question": ""} if rounds else {"first": ""}
    (_, top), (floor, _) = heights(spending, shown)
    anchor, side = ("top_right", -1) if question > 0 else ("top_left", 1)
    mark = [
        line([question] * 2, [floor, top], "green", width=2),
        label(question, top, "your question", "green", anchor=anchor, dx=5 * side, dy=-2),
    ]
    text = all_written(spending.readouts()) | {"verdict": _verdict(spending, nearest, question)}
    if nearest is not None:
        text["nearest_error"] = fine(nearest.error[grid_index(question)])
        text["nearest_worst"] = fixed(float(nearest.worst))
    plot = band_scene(spending, shown, mark, f"The question is at {speed(question)}.")
    barred = _rule_breakers(spending, question)
    table = render("question/errors.html", names=["first", *after], barred=barred, nearest=NEAREST, rounds=rounds)
    return {"": Frame(plots={"question_band": plot}, when={"answers": Frame(text, html={"errors": table})})}


SECTION = Section(
    "question",
    "Spend for one question",
    position=22,
    card="ensemble",
    needs_python=True,
    opened_by=("question", 2.0),
    parts={"question": Part(question_block, (*FIRST_LOG, "rounds", "question"), cost=spending_cost)},
    plots={
        "question_band": BAND._replace(
            title="Spending for the question, beside disagreement", controls=("question", "rounds")
        )
    },
    facts={"separation": SEPARATION},
)
