"""How a student's own nudges do against the strategies that need no student."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from ... import sim
from ...sim.spending import AUTOMATIC
from ...sim.strategies import PER_ROUND
from ..settings.parameters import Values
from .readouts import below


class Standing(NamedTuple):
    rounds: int  # whole rounds played
    worst: float  # m, the worst error of the student's ensemble
    rank: int  # from 1; errors that read the same to two decimals share a rank
    players: int  # the student and the strategies


@lru_cache(maxsize=256)
def _automatic(log_range: float, first_nudges: int, seed: int, rounds: int) -> sim.Spending:
    return sim.spend(AUTOMATIC, log_range=log_range, first_nudges=first_nudges, seed=seed, rounds=rounds)


def automatic(values: Values, rounds: int) -> sim.Spending:
    """The strategies that need no student. Every section of the card compares against them, so they are kept."""
    return _automatic(values["log_range"], values["first_nudges"], values["seed"], rounds)


@lru_cache(maxsize=128)
def _own_ensemble(setup: sim.SpendSetup) -> dict[str, sim.Ensemble]:
    return sim.spend(["own"], **vars(setup)).after


def game(own: Sequence[float], log_range: float, first_nudges: int, seed: int) -> sim.Spending:
    """The student and every strategy, after as many whole rounds as `own` has nudges for."""
    rounds = len(own) // PER_ROUND
    rivals = automatic({"log_range": log_range, "first_nudges": first_nudges, "seed": seed}, rounds)
    setup = replace(rivals.setup, own=tuple(own[: rounds * PER_ROUND]))
    return replace(rivals, setup=setup, after=rivals.after | _own_ensemble(setup))


def ranks(spending: sim.Spending) -> dict[str, int]:
    """Each player's rank by worst error, the best first."""
    worst = {name: float(ensemble.worst) for name, ensemble in spending.after.items()}
    best_first = sorted(worst, key=worst.__getitem__)
    return {name: 1 + sum(below(other, worst[name]) for other in worst.values()) for name in best_first}


def standing(own: Sequence[float], log_range: float, first_nudges: int, seed: int) -> Standing | None:
    """As the page gives it. There is none until a whole round has been placed."""
    spending = game(own, log_range, first_nudges, seed)
    if not spending.after:
        return None
    worst = float(spending.after["own"].worst)
    return Standing(spending.setup.rounds, worst, ranks(spending)["own"], len(spending.after))
