"""Frames of the ensemble card: the first ensemble, or the strategies after some rounds."""

from functools import lru_cache

from .... import sim
from ....sim.arrays import Progress
from ....sim.spending import AUTOMATIC
from ....sim.strategies import PER_ROUND
from ...render.frame import Block, Frame
from ...render.readouts import all_written, below, fine, listed, metres
from ...render.series import SERIES
from ...settings.parameters import Values
from .bands import band_scene, spread_scene

FIRST_LOG = ("log_range", "first_nudges", "seed")
RIVALS = ("random", "gaps")
_SETBACK = 0.1  # m: a rise in the worst error that is worth a mention


def spending_cost(values: Values) -> float:
    return (12 + 35 * values["rounds"]) * (1 + values["first_nudges"] / 40)


@lru_cache(maxsize=256)
def _automatic(log_range: float, first_nudges: int, seed: int, rounds: int) -> sim.Spending:
    return sim.spend(AUTOMATIC, log_range=log_range, first_nudges=first_nudges, seed=seed, rounds=rounds)


def automatic(values: Values, rounds: int) -> sim.Spending:
    """The strategies that need no student. Every section of the card compares against them, so they are kept."""
    return _automatic(values["log_range"], values["first_nudges"], values["seed"], rounds)


def first_verdict(spending: sim.Spending) -> str:
    figures = spending.figures(spending.first)
    inside, beyond, spread = figures["error_inside"], figures["error_beyond"], figures["spread_beyond"]
    errors = f"The ensemble is off by {fine(inside)} m inside the log’s range and by {fine(beyond)} m beyond it"
    if beyond > 2 * spread:
        return (
            f"{errors}, where its members differ by only {fine(spread)} m: "
            f"it is {beyond / spread:.0f} times more wrong than its spread admits."
        )
    return f"{errors}, where its members differ by {fine(spread)} m: here the spread is a fair warning."


def spending_verdict(spending: sim.Spending, earlier: sim.Spending) -> str:
    worst = {name: float(ensemble.worst) for name, ensemble in spending.after.items()}
    random, disagreement, gaps = (worst[name] for name in AUTOMATIC)
    outcome = "disagreement and random tie"
    if below(disagreement, random) or below(random, disagreement):
        outcome = "disagreement beats random" if disagreement < random else "random beats disagreement"
    clauses = [
        f"After {spending.setup.rounds * PER_ROUND} more nudges {outcome}, with a worst error of "
        f"{metres(min(random, disagreement))} against {metres(max(random, disagreement))}"
    ]
    if below(gaps, min(random, disagreement)):
        clauses.append(f"filling the gaps, which needs no model, does better still ({metres(gaps)})")
    before = {name: float(earlier.after.get(name, earlier.first).worst) for name in AUTOMATIC}
    if worse := [name for name in AUTOMATIC if worst[name] > before[name] + _SETBACK]:
        rises = [f"{SERIES[name].name} (from {metres(before[name])} to {metres(worst[name])})" for name in worse]
        clauses.append(f"this round made things worse for {listed(rises)}")
    return "; ".join(clauses) + "."


def ensemble_block(values: Values, progress: Progress) -> Block:
    rounds = values["rounds"]
    spending = automatic(values, rounds)
    progress(0.6)
    verdict = spending_verdict(spending, automatic(values, rounds - 1)) if rounds else first_verdict(spending)
    text = all_written(spending.readouts()) | {"verdict": verdict}

    def frame(names: list[str]) -> Frame:
        plots = {"band": band_scene(spending, dict.fromkeys(names, "")), "spread": spread_scene(spending, names)}
        return Frame({}, plots, flags=["spent"] if rounds else [], when={"answers": Frame(text)})

    return {rival: frame([rival, "disagreement"] if rounds else ["first"]) for rival in RIVALS}
