"""The tour's keys and the games' ranks. They train networks, so they run on other cores while the rest is marked."""

import signal
from collections import defaultdict
from collections.abc import Iterable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager

from ... import sim
from ...sim.arrays import Progress
from ...sim.spending import AUTOMATIC
from ..lessons.ranks import Game, against, ranks
from ..lessons.tour.steps import KEPT, answer_key
from ..settings.parameters import Values, overridden, pick
from .work import Marks, predictions_in

Tour = tuple[tuple[str, object], ...]
_GAMES_AT_ONCE = 80
_QUICK_TASKS = 4  # So few need no counter.


def tour_in(values: Values) -> Tour:
    """The settings that the tour's answers depend on."""
    return tuple(pick(overridden(values, KEPT), KEPT).items())


def _batches(games: Iterable[Game]) -> Iterator[list[Game]]:
    """Each game once, among others whose ensembles can train beside its own."""
    alike = defaultdict(list)
    for game in sorted(set(games)):
        alike[game.log_range, game.first_nudges, game.rounds].append(game)
    for group in alike.values():
        yield from (group[start : start + _GAMES_AT_ONCE] for start in range(0, len(group), _GAMES_AT_ONCE))


def _mark_games(batch: list[Game]) -> dict[Game, Marks]:
    seeds, (log_range, first_nudges, *_), rounds = list({game.seed for game in batch}), batch[0], batch[0].rounds
    spent = sim.spend_each(seeds, AUTOMATIC, log_range=log_range, first_nudges=first_nudges, rounds=rounds)
    marks = {}
    for game, result in zip(batch, against(batch, [spent[seeds.index(each.seed)] for each in batch]), strict=True):
        worst = float(result.after["own"].worst)
        marks[game] = {"rounds": rounds, "worst": worst, "rank": ranks(result)["own"], "players": len(result.after)}
    return marks


@contextmanager
def workers() -> Iterator[Executor]:
    """No process starts until there is a task. Ctrl+C is left to this one, which drops the tasks that still wait."""
    pool = ProcessPoolExecutor(initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN))
    try:
        yield pool
    finally:
        pool.shutdown(cancel_futures=True)


class Training:
    """Starts at once on all that these links need, and does each distinct tour or game once."""

    def __init__(self, pool: Executor, tours: list[Values], games: list[Values]) -> None:
        answered = defaultdict(set)
        for values in tours:
            answered[tour_in(values)].update(predictions_in(values))
        self._keys = {tour: pool.submit(answer_key, dict(tour), steps) for tour, steps in answered.items() if steps}
        self._games = [pool.submit(_mark_games, batch) for batch in _batches(map(Game.of, games))]

    def results(self, progress: Progress) -> tuple[dict[Tour, dict[int, str]], dict[Game, Marks]]:
        tasks = [*self._keys.values(), *self._games]
        for done, task in enumerate(tasks if len(tasks) > _QUICK_TASKS else (), 1):
            task.result()
            progress(done / len(tasks))
        games = {game: marks for task in self._games for game, marks in task.result().items()}
        return {tour: task.result() for tour, task in self._keys.items()}, games
