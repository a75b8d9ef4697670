"""Frames of "Spend for one question": each strategy's error at one nudge, beside its worst error anywhere."""

from dataclasses import replace

from .... import sim
from ....sim.arrays import Progress
from ....sim.calm import grid_index
from ...errors import UserError
from ...render.frame import Block, Frame
from ...render.readouts import all_written, below, fine, listed, metres, speed
from ...render.scene import label, upright
from ...render.series import SERIES
from ...render.templates import render
from ...settings.parameters import Values
from ..ensemble.bands import Y_SPAN, band_scene
from ..ensemble.frames import automatic


def _verdict(spending: sim.Spending, question: float) -> str:
    asked = grid_index(question)
    if not spending.after:
        error = fine(spending.first.error[asked])
        return f"At {speed(question)} the first ensemble is off by {error} m: spend a round to see who mends that best."
    there = {name: float(ensemble.error[asked]) for name, ensemble in spending.after.items()}
    worst, broad = (float(spending.after[name].worst) for name in ("question", "disagreement"))
    better = [SERIES[name].name for name in there if float(fine(there[name])) < float(fine(there["question"]))]
    rank = f"where {listed(better)} {'does' if len(better) == 1 else 'do'} better" if better else "which none beats"
    price = "it does worse elsewhere, with" if below(broad, worst) else "this time it costs nothing elsewhere, with"
    return (
        f"Spending for the question leaves an error of {fine(there['question'])} m at {speed(question)}, {rank}; "
        f"{price} a worst error of {metres(worst)} against disagreement’s {metres(broad)}."
    )


def question_block(values: Values, progress: Progress) -> Block:
    question, rounds = values["question"], values["rounds"]
    if question is None:
        raise UserError("Name the nudge that you care about.")
    focused, rivals = sim.spend(["question"], progress, **values), automatic(values, rounds)
    spending = replace(focused, after=rivals.after | focused.after)
    anchor, side = ("bottom_right", -1) if question > 0 else ("bottom_left", 1)
    mark = [
        upright(question, "green", width=2),
        label(question, Y_SPAN[0], "your question", "green", anchor=anchor, dx=5 * side, dy=26),
    ]
    shown = {"disagreement": "", "question": ""} if rounds else {"first": ""}
    rows = [{"key": name, "name": SERIES[name].name} for name in ("first", *spending.after)]
    text = all_written(spending.readouts()) | {"verdict": _verdict(spending, question)}
    plot = band_scene(spending, shown, mark, f"The question is at {speed(question)}.")
    html = {"errors": render("question/errors.html", rows=rows)}
    return {"": Frame(plots={"question_band": plot}, when={"answers": Frame(text, html=html)})}
