"""The ensemble card: five networks in the calm world, and the ways to spend more nudges."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np
import param

from .... import sim
from ....sim.arrays import Floats, Progress
from ....sim.calm import POSITION, WALL_NUDGE, calm_path, grid_index
from ....sim.spending import AUTOMATIC
from ....sim.strategies import PER_ROUND
from ....sim.world import SUBSTEP
from ...lessons.phrases import promise_and_outcome
from ...lessons.ranks import automatic
from ...lessons.readouts import all_written, below, listed, metres
from ...lessons.series import SERIES
from ...render.courtyard import Roll, roll, waiting
from ...render.frame import Block, Frame
from ...render.section import Part, Section
from ...settings.parameters import Role, Values, about
from ...settings.rules import Reset
from .bands import BAND, SPREAD, band_scene, spread_scene

_SETBACK = 0.1  # m: a rise in the worst error, or a fall in a curve, that is worth a mention
_FAIR = 2  # An error within this many spreads was fairly warned of.
_STRIDE = 2  # sub-steps between the positions sent: few enough that the ball is seen to touch the wall

AT_REST = waiting(POSITION, "The ball waits while you choose your own nudges, so as not to give the world away.")
FIRST_LOG = ("log_range", "first_nudges", "seed")
RIVALS = ("random", "gaps")


def wall_in_the_log(spending: sim.Spending) -> str:
    """A network has learned of the wall if its own curve turns down, which a bounce in the log does not ensure."""
    nudges, curves = spending.first.nudges, spending.first.members
    if not (bounces := int((nudges > WALL_NUDGE).sum())):
        return "No ball in the log reached the wall, so no network knows of it."
    reached = f"{bounces} of the log’s {len(nudges)} balls reached the wall"
    if not (turning := int((curves.max(axis=1) - curves[:, -1] > _SETBACK).sum())):
        return f"{reached}, but no network has learned that a harder nudge can fall shorter."
    have = "has" if turning == 1 else "have"
    return (
        f"{reached}, and {turning} of the {len(curves)} networks {have} learned that a harder nudge can fall shorter."
    )


def spread_verdict(spending: sim.Spending) -> str:
    """Does the first ensemble's spread warn of its error? This gives nothing of the world's shape away."""
    numbers = spending.error_and_spread(spending.first)
    times = numbers["error_beyond"] / numbers["spread_beyond"]
    if times > _FAIR:
        return f"Beyond the log, the networks’ error is {times:.0f} times their spread: agreeing is not knowing."
    return "Beyond the log, the networks’ error is at most twice their spread: here it is a fair warning."


def spending_sentences(spending: sim.Spending, earlier: sim.Spending) -> list[str]:
    worst = {name: float(ensemble.worst) for name, ensemble in spending.after.items()}
    random, disagreement, gaps = (worst[name] for name in AUTOMATIC)
    outcome = "beats" if below(disagreement, random) else "loses to" if below(random, disagreement) else "ties with"
    sentences = [
        f"Trying where the networks disagree {outcome} trying at random.",
        f"After {spending.setup.rounds * PER_ROUND} more nudges, its worst error is {metres(disagreement)} "
        f"against {metres(random)}.",
    ]
    if below(gaps, min(random, disagreement)):
        sentences.append(f"Simply filling the gaps does best, at {metres(gaps)}.")
    before = {name: float(earlier.after.get(name, earlier.first).worst) for name in AUTOMATIC}
    if worse := [SERIES[name].name for name in AUTOMATIC if worst[name] > before[name] + _SETBACK]:
        sentences.append(f"This round made things worse for {listed(worse)}.")
    return sentences


@lru_cache(maxsize=256)
def _path(nudge: float) -> Floats:
    return calm_path(nudge)


def _roll(ensemble: sim.Ensemble, nudge: float, opening: str) -> Roll:
    path, promise = _path(nudge), float(ensemble.mean[grid_index(nudge)])
    distance = float(path[-1]) - POSITION
    caption = f"{opening} {promise_and_outcome(ensemble, nudge)}"
    positions = np.round(path[::_STRIDE], 2).tolist()
    ball = roll(positions, _STRIDE * SUBSTEP, POSITION, path[-1], nudge, caption, promise=POSITION + promise)
    return ball | {"dot": [nudge, round(distance, 3)]}


def planner_rolls(spending: sim.Spending, names: Sequence[str]) -> list[Roll]:
    """The planner's pick under each named ensemble or, before any spending, its pick and then a gentle nudge."""
    if spending.after:
        openings = {name: f"The planner trusts the “{SERIES[name].name}” networks." for name in names}
        return [_roll(spending.after[n], spending.after[n].plan()["planner_nudge"], openings[n]) for n in names]
    first = spending.first
    return [
        _roll(first, first.plan()["planner_nudge"], "A planner trusts them, and aims to go farthest."),
        _roll(first, spending.setup.log_range / 2, "Now it stays inside the log’s range."),
    ]


def spending_cost(values: Values) -> float:
    return (35 + 35 * values["rounds"]) * (1 + values["first_nudges"] / 40)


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


class Settings(param.Parameterized):
    rival = param.Selector(
        default=RIVALS[0],
        objects=list(RIVALS),
        label="Compare with",
        doc="The band drawn beside disagreement's",
        metadata=about(Role.HIDEABLE),
    )


_SENTENCE = ("verdict", "reason")
SECTION = Section(
    "ensemble",
    "Where the log is silent",
    position=20,
    views=("lesson", "ensemble"),
    height=1150,
    settings=Settings,
    # A new range is a new first log, so its spending starts over.
    rules=[Reset("log_range", {"rounds": 0})],
    parts={"ensemble": Part(ensemble_block, (*FIRST_LOG, "rounds"), "rival", ("rounds", "log_range"), spending_cost)},
    plots={"band": BAND._replace(sentence=_SENTENCE), "spread": SPREAD._replace(sentence=_SENTENCE)},
    facts={"per_round": PER_ROUND},
)
