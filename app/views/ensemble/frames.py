"""Frames of the ensemble card: the first ensemble, or the strategies after some rounds."""

from ....sim.arrays import Progress
from ...lessons.ranks import automatic
from ...lessons.readouts import all_written
from ...render.frame import Block, Frame
from ...settings.parameters import Values
from .bands import band_scene, spread_scene
from .rolls import AT_REST, planner_rolls
from .words import spending_sentences, spread_verdict, wall_in_the_log

FIRST_LOG = ("log_range", "first_nudges", "seed")
RIVALS = ("random", "gaps")


def spending_cost(values: Values) -> float:
    return (12 + 35 * values["rounds"]) * (1 + values["first_nudges"] / 40)


def _verdict(sentences: list[str]) -> dict[str, str]:
    return {"verdict": sentences[0], "reason": " ".join(sentences[1:])}


def ensemble_block(values: Values, progress: Progress) -> Block:
    rounds = values["rounds"]
    spending = automatic(values, rounds)
    progress(0.6)
    sentences = spending_sentences(spending, automatic(values, rounds - 1)) if rounds else [spread_verdict(spending)]
    answers = Frame(all_written(spending.readouts()) | _verdict(sentences), data={"rolls": [AT_REST]})
    why_blind = {} if rounds else _verdict([wall_in_the_log(spending), *sentences])

    def frame(names: list[str]) -> Frame:
        band = band_scene(spending, dict.fromkeys(names, ""), planner="" if rounds else "first")
        world = Frame(why_blind, data={"rolls": planner_rolls(spending, names), "loop": True})
        plots = {"band": band, "spread": spread_scene(spending, names)}
        return Frame({}, plots, flags=["spent"] if rounds else [], when={"answers": answers, "curve": world})

    return {rival: frame([rival, "disagreement"] if rounds else ["first"]) for rival in RIVALS}
