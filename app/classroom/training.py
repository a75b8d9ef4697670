"""The tour's keys and the games' ranks. They train networks, so they run on other cores while the rest is marked."""

import signal
from collections import defaultdict
from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager

from ...sim.arrays import Progress
from ..lessons.ranks import Standing
from ..lessons.tour.steps import KEPT, answer_key
from ..settings.parameters import Values, overridden, pick
from .game import Game, batches_of, game_in, standings
from .work import predictions_in

Tour = tuple[tuple[str, object], ...]
_QUICK_TASKS = 4  # So few need no counter.


def tour_in(values: Values) -> Tour:
    """The settings that the tour's answers depend on."""
    return tuple(pick(overridden(values, KEPT), KEPT).items())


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
        self._games = [pool.submit(standings, batch) for batch in batches_of(filter(None, map(game_in, games)))]

    def results(self, progress: Progress) -> tuple[dict[Tour, dict[int, str]], dict[Game, Standing]]:
        tasks = [*self._keys.values(), *self._games]
        for done, task in enumerate(tasks if len(tasks) > _QUICK_TASKS else (), 1):
            task.result()
            progress(done / len(tasks))
        games = {game: standing for task in self._games for game, standing in task.result().items()}
        return {tour: task.result() for tour, task in self._keys.items()}, games
