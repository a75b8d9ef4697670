"""Everything that `nudgelab mark` finds, as the plain values that `--json` prints."""

import signal
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from ... import sim
from ...sim.arrays import Progress
from ...sim.choice import Cases
from ...sim.spending import AUTOMATIC
from ..errors import UserError
from ..lessons.ranks import Game, against, ranks
from ..lessons.tour.steps import KEPT, answer_key
from ..settings.parameters import Values, overridden, pick
from .hand_ins import HandIn
from .roster import Roster, world_key
from .work import Deck, Marks, has_choices, has_slopes, mark_cases, mark_homework, mark_tour, predictions_in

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
    """Tours and games train networks, so each distinct one runs once, on other cores, while the rest is marked."""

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


class Kind(NamedTuple):
    """A kind of work. To add one, list it in KINDS, and give each student her marks for it in `mark_class`."""

    is_in: Callable[[Values], object]  # whether a link holds any
    title: str  # of its column in a gradebook
    numbers: tuple[str, ...]  # of its marks, those that go into the CSV. The first goes into a gradebook.
    rule: str


KINDS = {
    "homework": Kind(
        has_slopes,
        "homework",
        ("right", "out_of"),
        "a slope is right within {tolerance:g} of the fit to the student's own log.",
    ),
    "cases": Kind(
        has_choices, "cases", ("right", "out_of", "score"), "a choice is right if none leaves less risk.{unscored}"
    ),
    "tour": Kind(
        predictions_in, "tour", ("right", "out_of"), "predictions that came true. A skipped step counts as blank."
    ),
    "game": Kind(
        lambda values: Game.of(values).rounds,
        "game rank",
        ("rank", "players", "worst", "rounds"),
        "the rank among the strategies, by the worst error left.",
    ),
}


def kinds_in(values: Values) -> list[str]:
    return [name for name, kind in KINDS.items() if kind.is_in(values)]


def kinds_marked(report: Marks) -> list[str]:
    return [kind for kind in KINDS if any(entry[kind] for entry in report["students"])]


def mark_class(
    hand_ins: list[HandIn], cases: Cases, roster: Roster | None, tolerance: float, progress: Progress
) -> Marks:
    deck, students = Deck(cases), [_entry(hand_in, roster) for hand_in in hand_ins]
    linked: dict[str, list[tuple[Marks, Values]]] = {kind: [] for kind in KINDS}
    for entry, hand_in in zip(students, hand_ins, strict=True):
        for kind, values in hand_in.work.items():
            linked[kind].append((entry, values))

    sharing = Counter(world_key(values) for _, values in linked["homework"])
    with workers() as pool:
        training = Training(pool, *([values for _, values in linked[kind]] for kind in ("tour", "game")))
        # In this order, each world's laws of motion are worked out once.
        for entry, values in sorted(linked["homework"], key=lambda pair: (pair[1]["friction"], pair[1]["gust"])):
            world = values
            if roster and roster.worlds:
                world = _assigned_world(entry, values, roster)
            elif len(sharing) > 1 and sharing[world_key(values)] > 1:
                entry["notes"].append(f"handed in the same world (seed {values['seed']})")
            entry["homework"] = mark_homework(values, world, tolerance, entry["notes"])
        for entry, values in linked["cases"]:
            _add_cases(entry, values, deck)
        keys, games = training.results(progress)
    for entry, values in linked["tour"]:
        entry["tour"] = mark_tour(values, keys[tour_in(values)])
    for entry, values in linked["game"]:
        entry["game"] = games[Game.of(values)]
    return {"tolerance": tolerance, "deck": _unscored(cases), "students": students, "questions": _questions(students)}


def _unscored(cases: Cases) -> Marks:
    """The deck's size, and the numbers of the cases that do not count."""
    left_out = {"near_ties": cases.test & ~cases.informative, "development": ~cases.test}
    return {"cases": len(cases)} | {why: (np.flatnonzero(flags) + 1).tolist() for why, flags in left_out.items()}


def _assigned_world(entry: Marks, values: Values, roster: Roster) -> Values:
    """A student who was assigned a world is marked in it, whatever her link says."""
    world, owner = roster.worlds[entry["student"]], roster.owner(values)
    if world_key(values) != world_key(world):
        whose = f"the world of {owner}" if owner else "a world that nobody was assigned"
        entry["status"] = "another world"
        entry["notes"].append(f"handed in {whose}; the slopes are marked against the student's own world")
    return world


def _add_cases(entry: Marks, values: Values, deck: Deck) -> None:
    try:
        entry["cases"] = mark_cases(deck.cases, deck.answers(values, entry["notes"]))
    except UserError as error:
        entry["notes"].append(f"{error}; to mark them, give --cases the file that the page was served with")


def _entry(hand_in: HandIn, roster: Roster | None) -> Marks:
    notes = list(hand_in.notes)
    if hand_in.is_unmatched:
        status = "unmatched"
    elif hand_in.work:
        status = "marked"
        if roster and roster.worlds and "homework" not in hand_in.work:
            notes.append("handed in no slopes")
    else:
        status = "unusable" if hand_in.rows else "missing"
    listed = hand_in.student if roster and not hand_in.is_unmatched else None
    return {"student": hand_in.student, "assigned_as": listed, "status": status, **dict.fromkeys(KINDS), "notes": notes}


def _questions(students: list[Marks]) -> list[Marks]:
    """How the class did on each question, among those who handed in that kind of work."""
    answers = defaultdict(list)
    for kind in KINDS:
        for entry in students:
            for answer in entry[kind].get("answers", ()) if entry[kind] else ():
                answers[kind, answer["question"]].append(answer)
    questions = []
    for (kind, question), given in answers.items():
        verdicts = Counter(answer["right"] for answer in given)
        counts = {"right": verdicts[True], "wrong": verdicts[False], "blank": verdicts[None]}
        slips = Counter(answer["given"] for answer in given if answer["right"] is False).most_common(1)
        commonest = slips[0][0] if slips and (kind != "homework" or slips[0][1] > 1) else None
        questions.append({"kind": kind, "question": question, **counts, "commonest_wrong": commonest})
    return questions
