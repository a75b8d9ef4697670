"""Everything that `nudgelab mark` finds, as the plain values that `--json` prints."""

import signal
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor, as_completed
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np

from ... import sim
from ...sim.arrays import Progress
from ...sim.choice import Cases
from ...sim.spending import AUTOMATIC
from ..errors import UserError
from ..lessons.lesson import LETTERS, Lesson
from ..lessons.quiz import Key
from ..lessons.ranks import Game, against, ranks
from ..lessons.responses import lesson_responses
from ..settings.parameters import Values
from .hand_ins import HandIn
from .papers import Paper, homework_paper, keys_of, lesson_paper, tour_paper
from .roster import Roster, world_key
from .work import Deck, Marks, has_choices, has_slopes, mark_cases, mark_steps

_GAMES_AT_ONCE = 80
_TASKS_OF_KEYS = 40
_QUIET_SECONDS = 2  # Work that is done sooner needs no counter.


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


def _sheet(paper: Paper) -> tuple[object, ...]:
    """Papers that are alike in this share their keys. Sorting by it works out each world's laws of motion once."""
    return paper.world.get("friction", 0), paper.world.get("gust", 0), repr(paper.world), *paper.steps


def _keys_of_each(sheets: list[Paper], wanted: list[set[str]]) -> list[dict[str, Key]]:
    keys = []
    for paper, names in zip(sheets, wanted, strict=True):
        keys.append(
            keys_of([step for step in paper.steps.values() if step.name in names], paper.world, paper.is_strict)
        )
    return keys


def _work_out(
    papers: list[Paper], games: list[Game], progress: Progress
) -> tuple[list[dict[str, Key]], dict[Game, Marks]]:
    """Each paper's keys and each game's marks, on all cores, with every distinct world and game done once."""
    alike, wanted = {_sheet(paper): paper for paper in papers}, defaultdict(set)
    for paper in papers:
        wanted[_sheet(paper)].update(step.name for step in paper.to_work_out)
    sheets, began = sorted(alike), time.monotonic()
    size = 1 + len(sheets) // _TASKS_OF_KEYS
    chunks = [sheets[start : start + size] for start in range(0, len(sheets), size)]
    with workers() as pool:
        of_keys = [
            pool.submit(_keys_of_each, [alike[s] for s in chunk], [wanted[s] for s in chunk]) for chunk in chunks
        ]
        of_games = [pool.submit(_mark_games, batch) for batch in _batches(games)]
        for done, _ in enumerate(as_completed([*of_keys, *of_games]), 1):
            if time.monotonic() - began > _QUIET_SECONDS:
                progress(done / (len(of_keys) + len(of_games)))
    keys = dict(zip(sheets, (each for task in of_keys for each in task.result()), strict=True))
    return [keys[_sheet(paper)] for paper in papers], {
        game: marks for task in of_games for game, marks in task.result().items()
    }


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
        lambda values: set(values["guesses"]) & set(LETTERS),
        "tour",
        ("right", "out_of"),
        "predictions that came true. A skipped step counts as blank.",
    ),
    "lesson": Kind(lesson_responses, "lesson", ("right", "out_of"), "right answers. Opinions and text are not marked."),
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


def unmarked_questions(report: Marks) -> list[str]:
    """The lesson's opinions and texts, each of which gets a column."""
    return list({name: None for entry in report["students"] if entry["lesson"] for name in entry["lesson"]["unmarked"]})


def _papers(
    entry: Marks, work: dict[str, Values], roster: Roster | None, tolerance: float, lesson: Lesson | None
) -> dict[str, Paper]:
    assigned, papers = {}, {}
    if roster and roster.kind in work:
        assigned[roster.kind] = _assigned_world(entry, work[roster.kind], roster)
    if values := work.get("homework"):
        papers["homework"] = homework_paper(values, assigned.get("homework", values), tolerance)
    if values := work.get("tour"):
        papers["tour"] = tour_paper(values)
    if values := work.get("lesson"):
        try:
            papers["lesson"] = lesson_paper(values, assigned.get("lesson"), lesson)
        except UserError as error:
            entry["notes"].append(str(error))
    return papers


def _note_shared_worlds(students: list[Marks], hand_ins: list[HandIn]) -> None:
    """With no roster, a world that two students have is the only sign of copying."""
    linked = [
        (entry, each.work["homework"])
        for entry, each in zip(students, hand_ins, strict=True)
        if "homework" in each.work
    ]
    sharing = Counter(world_key(values) for _, values in linked)
    for entry, values in linked:
        if len(sharing) > 1 and sharing[world_key(values)] > 1:
            entry["notes"].append(f"handed in the same world (seed {values['seed']})")


def mark_class(
    hand_ins: list[HandIn],
    cases: Cases,
    roster: Roster | None,
    tolerance: float,
    progress: Progress,
    lesson: Lesson | None = None,
) -> Marks:
    deck, students = Deck(cases), [_entry(hand_in, roster) for hand_in in hand_ins]
    if not (roster and roster.worlds):
        _note_shared_worlds(students, hand_ins)
    papers, played = [], []
    for entry, hand_in in zip(students, hand_ins, strict=True):
        papers += [(entry, *each) for each in _papers(entry, hand_in.work, roster, tolerance, lesson).items()]
        if values := hand_in.work.get("cases"):
            _add_cases(entry, values, deck)
        if values := hand_in.work.get("game"):
            played.append((entry, Game.of(values)))
    keys, games = _work_out([paper for *_, paper in papers], [game for _, game in played], progress)
    for (entry, kind, paper), key in zip(papers, keys, strict=True):
        entry[kind] = mark_steps(paper.steps, paper.responses, key, entry["notes"]) | {"world": paper.world}
    for entry, game in played:
        entry["game"] = games[game]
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
        entry["notes"].append(f"handed in {whose}; the answers are marked against the student's own world")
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
        if roster and roster.worlds and roster.kind not in hand_in.work:
            notes.append("handed in no slopes" if roster.kind == "homework" else "handed in no answers to the lesson")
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
