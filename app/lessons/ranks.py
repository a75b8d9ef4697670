"""How a student's own nudges do against the strategies that need no student."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ... import sim
from ...sim.ensemble import fit_ensembles
from ...sim.spending import AUTOMATIC, draws_of, spend_more
from ...sim.strategies import PER_ROUND
from ..settings.parameters import Values
from .readouts import below


class Game(NamedTuple):
    log_range: float
    first_nudges: int
    seed: int
    own: tuple[float, ...]  # whole rounds only

    @classmethod
    def of(cls, values: Values) -> "Game":
        whole_rounds = values["own"][: len(values["own"]) // PER_ROUND * PER_ROUND]
        return cls(values["log_range"], values["first_nudges"], values["seed"], tuple(whole_rounds))

    @property
    def rounds(self) -> int:
        return len(self.own) // PER_ROUND


@lru_cache(maxsize=256)
def _automatic(log_range: float, first_nudges: int, seed: int, rounds: int) -> sim.Spending:
    if rounds:
        return spend_more(_automatic(log_range, first_nudges, seed, rounds - 1), AUTOMATIC, rounds=rounds)
    return sim.spend(AUTOMATIC, log_range=log_range, first_nudges=first_nudges, seed=seed)


def automatic(values: Values, rounds: int) -> sim.Spending:
    """The strategies that need no student. Every section of the card compares against them, so they are kept."""
    return _automatic(values["log_range"], values["first_nudges"], values["seed"], rounds)


def against(games: Sequence[Game], rivals: Sequence[sim.Spending]) -> list[sim.Spending]:
    """Each game's rivals, with the student among them. Games with as many nudges train side by side."""
    logs = np.array([[*each.first.nudges, *game.own] for game, each in zip(games, rivals, strict=True)])
    fitted = fit_ensembles(logs, draws_of([game.seed for game in games]))
    return [replace(each, after=each.after | {"own": fitted[place]}) for place, each in enumerate(rivals)]


@lru_cache(maxsize=128)
def played(game: Game) -> sim.Spending:
    rivals = automatic(game._asdict(), game.rounds)
    return against([game], [rivals])[0] if game.rounds else rivals


def ranks(spending: sim.Spending) -> dict[str, int]:
    """Each player's rank by worst error, the best first."""
    worst = {name: float(ensemble.worst) for name, ensemble in spending.after.items()}
    best_first = sorted(worst, key=worst.__getitem__)
    return {name: 1 + sum(below(other, worst[name]) for other in worst.values()) for name in best_first}
