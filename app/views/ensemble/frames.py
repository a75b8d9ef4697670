"""Frames of the ensemble card: the first ensemble, or the strategies after some rounds."""

from functools import lru_cache

from .... import sim
from ....sim.arrays import Progress
from ....sim.spending import AUTOMATIC
from ...render.frame import Block, Frame
from ...render.readouts import all_written
from ...settings.parameters import Values
from .bands import band_scene, spread_scene
from .rolls import AT_REST, planner_rolls
from .words import spending_sentences, spread_verdict, wall_in_the_log

FIRST_LOG = ("log_range", "first_nudges", "seed")
RIVALS = ("random", "gaps")


def spending_cost(values: Values) -> float:
    return (12 + 35 * values["rounds"]) * (1 + values["first_nudges"] / 40)


@lru_cache(maxsize=256)
def _automatic(log_range: float, first_nudges: int, seed: int, rounds: int) -> sim.Spending:
    return sim.spend(AUTOMATIC, log_range=log_range, first_nudges=first_nudges, seed=seed, rounds=rounds)


def automatic(values: Values, rounds: int) -> sim.Spending:
    """The strategies that need no student. Every section of the card compares against them, so they are kept."""
    return _automatic(values["log_range"], values["first_nudges"], values["seed"], rounds)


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
