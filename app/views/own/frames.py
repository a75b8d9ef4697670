"""Frames of "Choose your own nudges": the student's ensemble, its planner, and its rank."""

from dataclasses import replace
from functools import lru_cache

from .... import sim
from ....sim.arrays import Progress
from ....sim.strategies import PER_ROUND
from ...render.frame import Block, Frame
from ...render.readouts import all_written, below, counted, listed, metres, speed
from ...render.scene import Piece, cursor, label, line, marks, upright
from ...render.series import SERIES
from ...render.templates import render
from ...settings.lesson import MOST_ROUNDS
from ...settings.parameters import Values
from ..ensemble.bands import Y_SPAN, band_scene, spread_scene
from ..ensemble.frames import automatic

_PLACES = ("first", "second", "third", "last")


@lru_cache(maxsize=128)
def _own_ensemble(setup: sim.SpendSetup) -> dict[str, sim.Ensemble]:
    return sim.spend(["own"], **vars(setup)).after


def _planner_marks(plan: dict[str, float]) -> list[Piece]:
    x, promise, outcome = plan["planner_nudge"], plan["planner_promise"], plan["planner_outcome"]
    above: Piece = {"anchor": "bottom_right", "dy": 12}
    under: Piece = {"anchor": "top_right", "dy": -12}
    of_promise, of_outcome = (above, under) if promise >= outcome else (under, above)
    return [
        line([x, x], [promise, outcome], "text", dash="dotted", width=2, when="answers"),
        marks([x], [promise], "text", size=15, alpha=0),
        label(x, promise, "planner’s pick", "text", dx=6, **of_promise),
        marks([x], [outcome], "text", marker="x", size=13, when="answers"),
        label(x, outcome, "what it gets", "text", dx=6, when="answers", **of_outcome),
    ]


def _verdict(worst: dict[str, float], rounds: int) -> str:
    if not rounds:
        return ""
    mine = worst["own"]
    ahead = [SERIES[name].name for name, error in worst.items() if below(error, mine)]
    level = [SERIES[n].name for n, error in worst.items() if n != "own" and round(error, 2) == round(mine, 2)]
    company = [f"behind {listed(ahead)}"] if ahead else []
    company += [f"level with {listed(level)}"] if level else []
    rank = ", ".join([f"you come {_PLACES[len(ahead)]}", *company])
    return f"After {counted(rounds, 'round')} your worst error is {metres(mine)}: {rank}."


def own_block(values: Values, progress: Progress) -> Block:
    rounds = sim.SpendSetup(**values).own_rounds
    spent, waiting = values["own"][: rounds * PER_ROUND], values["own"][rounds * PER_ROUND :]
    rivals = automatic(values, rounds)
    progress(0.5)
    own = _own_ensemble(replace(rivals.setup, own=tuple(spent))) if rounds else {}
    spending = replace(rivals, after=rivals.after | own)

    worst = {name: float(ensemble.worst) for name, ensemble in spending.after.items()}
    ranked = sorted(worst, key=worst.__getitem__)
    shown = {next(name for name in ranked if name != "own"): "curve", "own": ""} if rounds else {"first": ""}
    plan = own.get("own", spending.first).plan()
    aim = cursor("aim", "pink")
    pending = [upright(nudge, "pink", width=1.5, alpha=0.7) for nudge in waiting]
    pending.append(marks(waiting, Y_SPAN[0] + 1.2, "pink", marker="star", size=14, alpha=0))
    placed = f"Placed and not yet tried: {', '.join(map(speed, waiting))}." if waiting else ""
    rows = [
        {
            "place": 1 + sum(below(other, worst[name]) for other in worst.values()),
            "key": name,
            "name": SERIES[name].name,
        }
        for name in ranked
    ]
    answers, text = all_written(spending.readouts()) | {"verdict": _verdict(worst, rounds)}, {"placed": placed}
    text["round"] = f"Round {rounds + 1} of {MOST_ROUNDS}." if rounds < MOST_ROUNDS else "All your nudges are spent."
    plots = {
        "own_band": band_scene(spending, shown, [aim, *pending, *_planner_marks(plan)], placed),
        "own_spread": spread_scene(spending, [*own] or ["first"], [aim]),
    }
    html = {"ranking": render("own/ranking.html", rows=rows)}
    return {"": Frame(text, plots, when={"answers": Frame(answers, html=html, flags=["ranked"] if rounds else [])})}
