"""Many students' games of own nudges, played again side by side. Each ends as it does on the page."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from ... import sim
from ...sim.ensemble import fit_ensembles
from ...sim.spending import AUTOMATIC, draws_of
from ...sim.strategies import PER_ROUND
from ..lessons.ranks import Standing, ranks
from ..settings.parameters import Values

_GAMES_AT_ONCE = 80


class Game(NamedTuple):
    log_range: float
    first_nudges: int
    seed: int
    own: tuple[float, ...]  # whole rounds only


def game_in(values: Values) -> Game | None:
    own = tuple(values["own"][: len(values["own"]) // PER_ROUND * PER_ROUND])
    return Game(values["log_range"], values["first_nudges"], values["seed"], own) if own else None


def batches_of(games: Iterable[Game]) -> Iterator[list[Game]]:
    """Each game once, among others whose ensembles can train beside its own."""
    alike = defaultdict(list)
    for game in sorted(set(games)):
        alike[game.log_range, game.first_nudges, len(game.own)].append(game)
    for group in alike.values():
        yield from (group[start : start + _GAMES_AT_ONCE] for start in range(0, len(group), _GAMES_AT_ONCE))


def standings(batch: list[Game]) -> dict[Game, Standing]:
    log_range, first_nudges, _, own = batch[0]
    seeds, rounds = list({game.seed for game in batch}), len(own) // PER_ROUND
    spent = sim.spend_each(seeds, AUTOMATIC, log_range=log_range, first_nudges=first_nudges, rounds=rounds)
    rivals, found = dict(zip(seeds, spent, strict=True)), {}
    logs = np.array([[*rivals[game.seed].first.nudges, *game.own] for game in batch])
    fitted = fit_ensembles(logs, draws_of([game.seed for game in batch]))
    for place, game in enumerate(batch):
        played = replace(rivals[game.seed], after=rivals[game.seed].after | {"own": fitted[place]})
        found[game] = Standing(rounds, float(fitted[place].worst), ranks(played)["own"], len(played.after))
    return found
