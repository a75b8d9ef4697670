"""Many students' games of own nudges, played again side by side. Each ends as it does on the page."""

from collections import defaultdict
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from os import cpu_count
from typing import NamedTuple

import numpy as np

from ... import sim
from ...sim.ensemble import fit_ensembles
from ...sim.spending import _FIRST_DRAW, AUTOMATIC
from ...sim.strategies import PER_ROUND
from ..settings.parameters import Values
from ..views.own.standing import Standing, ranks

_GAMES_AT_ONCE = 120


class Game(NamedTuple):
    log_range: float
    first_nudges: int
    seed: int
    own: tuple[float, ...]  # whole rounds only


def game_in(values: Values) -> Game | None:
    own = tuple(values["own"][: len(values["own"]) // PER_ROUND * PER_ROUND])
    return Game(values["log_range"], values["first_nudges"], values["seed"], own) if own else None


def standings(games: Iterable[Game]) -> dict[Game, Standing]:
    alike = defaultdict(list)
    for game in sorted(set(games)):
        alike[game.log_range, game.first_nudges, len(game.own) // PER_ROUND].append(game)
    found: dict[Game, Standing] = {}
    with ThreadPoolExecutor(cpu_count()) as pool:  # NumPy lets go of the interpreter while it works on a large batch.
        for (log_range, first_nudges, rounds), group in alike.items():
            spend = partial(sim.spend_each, names=AUTOMATIC, log_range=log_range, first_nudges=first_nudges)
            seeds = _batches(list(dict.fromkeys(game.seed for game in group)))
            rivals = {
                each.setup.seed: each for batch in pool.map(partial(spend, rounds=rounds), seeds) for each in batch
            }
            for batch in pool.map(partial(_play, rivals), _batches(group)):
                found |= batch
    return found


def _batches(items: list) -> list[list]:
    return [items[start : start + _GAMES_AT_ONCE] for start in range(0, len(items), _GAMES_AT_ONCE)]


def _play(rivals: dict[int, sim.Spending], games: list[Game]) -> dict[Game, Standing]:
    logs = np.array([[*rivals[game.seed].first.nudges, *game.own] for game in games])
    fitted, found = fit_ensembles(logs, np.array([game.seed for game in games]) + _FIRST_DRAW), {}
    for place, game in enumerate(games):
        played = replace(rivals[game.seed], after=rivals[game.seed].after | {"own": fitted[place]})
        found[game] = Standing(played.setup.rounds, float(fitted[place].worst), ranks(played)["own"], len(played.after))
    return found
