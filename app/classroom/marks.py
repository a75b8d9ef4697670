"""Everything that `nudgelab mark` finds, as the plain values that `--json` prints."""

from collections import Counter, defaultdict

import numpy as np

from ...sim.arrays import Progress
from ...sim.choice import Cases
from ..errors import UserError
from ..settings.parameters import Values
from .choices import Deck, has_choices
from .game import game_in
from .hand_ins import HandIn
from .register import Register, world_key
from .training import Training, tour_in, workers
from .work import Marks, has_slopes, mark_cases, mark_homework, mark_tour, predictions_in

QUIZZES = ("homework", "cases", "tour")
"""The kinds of work that are made of questions. The game has a rank instead."""
_HOLDS = {"homework": has_slopes, "cases": has_choices, "tour": predictions_in, "game": game_in}


def kinds_in(values: Values) -> list[str]:
    return [kind for kind, holds in _HOLDS.items() if holds(values)]


def mark_class(hand_ins: list[HandIn], cases: Cases, register: Register, tolerance: float, progress: Progress) -> Marks:
    deck, assigned, students = Deck(cases), register.worlds, []
    linked: dict[str, list[tuple[Marks, Values]]] = {kind: [] for kind in _HOLDS}
    for hand_in in hand_ins:
        fitting, notes = register.find(hand_in.student), list(hand_in.notes)
        listed = fitting[0] if len(fitting) == 1 else None
        if assigned and not listed:
            notes.append(f"could be {' or '.join(fitting)}" if fitting else "not among those assigned")
        if listed and hand_in.work and "homework" not in hand_in.work:
            notes.append("handed in no slopes")
        students.append(_entry(hand_in.student.name, "marked" if hand_in.work else "unusable", listed, notes))
        for kind, values in hand_in.work.items():
            linked[kind].append((students[-1], values))
    present = {entry["assigned_as"] for entry in students}
    students += [_entry(name, "missing", name, ["handed in nothing"]) for name in assigned if name not in present]

    sharing = Counter(world_key(values) for _, values in linked["homework"])
    with workers() as pool:
        training = Training(pool, *([values for _, values in linked[kind]] for kind in ("tour", "game")))
        # In this order, each world's laws of motion are worked out once.
        for entry, values in sorted(linked["homework"], key=lambda pair: (pair[1]["friction"], pair[1]["gust"])):
            _add_homework(entry, values, register, tolerance)
            if not assigned and len(sharing) > 1 and sharing[world_key(values)] > 1:
                entry["notes"].append(f"handed in the same world (seed {values['seed']})")
        for entry, values in linked["cases"]:
            _add_cases(entry, values, deck)
        keys, games = training.results(progress)
    for entry, values in linked["tour"]:
        entry["tour"] = mark_tour(values, keys[tour_in(values)])
    for entry, values in linked["game"]:
        if game := game_in(values):
            entry["game"] = games[game]._asdict()
    return {"tolerance": tolerance, "deck": _unscored(cases), "students": students, "questions": _questions(students)}


def _unscored(cases: Cases) -> Marks:
    """The deck's size, and the numbers of the cases that do not count."""
    left_out = {"near_ties": cases.test & ~cases.informative, "development": ~cases.test}
    return {"cases": len(cases)} | {why: (np.flatnonzero(flags) + 1).tolist() for why, flags in left_out.items()}


def _add_homework(entry: Marks, values: Values, register: Register, tolerance: float) -> None:
    """A student who was assigned a world is marked in it, whatever her link says."""
    listed, notes = entry["assigned_as"], entry["notes"]
    world, owner = register.worlds[listed] if listed else values, register.owner(values)
    whose = f"the world of {owner}" if owner else "a world that nobody was assigned"
    if world_key(values) != world_key(world):
        entry["status"] = "another world"
        notes.append(f"handed in {whose}; the slopes are marked against the student's own world")
    elif owner and not listed:
        notes.append(f"handed in {whose}")
    entry["homework"] = mark_homework(values, world, tolerance, notes)


def _add_cases(entry: Marks, values: Values, deck: Deck) -> None:
    try:
        entry["cases"] = mark_cases(deck.cases, deck.answers(values, entry["notes"]))
    except UserError as error:
        entry["notes"].append(f"{error}; to mark them, give --cases the file that the page was served with")


def _entry(name: str, status: str, listed: str | None, notes: list[str]) -> Marks:
    return {
        "student": name,
        "assigned_as": listed,
        "status": status,
        **dict.fromkeys((*QUIZZES, "game")),
        "notes": notes,
    }


def _questions(students: list[Marks]) -> list[Marks]:
    """How the class did on each question, among those who handed in that kind of work."""
    answers = defaultdict(list)
    for kind in QUIZZES:
        for entry in students:
            for answer in entry[kind]["answers"] if entry[kind] else ():
                answers[kind, answer["question"]].append(answer)
    questions = []
    for (kind, question), given in answers.items():
        verdicts = Counter(answer["right"] for answer in given)
        counts = {"right": verdicts[True], "wrong": verdicts[False], "blank": verdicts[None]}
        slips = Counter(answer["given"] for answer in given if answer["right"] is False).most_common(1)
        commonest = slips[0][0] if slips and (kind != "homework" or slips[0][1] > 1) else None
        questions.append({"kind": kind, "question": question, **counts, "commonest_wrong": commonest})
    return questions
