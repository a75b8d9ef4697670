"""Everything that `nudgelab mark` finds, as the plain values that `--json` prints."""

from collections import Counter, defaultdict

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


def has_work(values: Values) -> bool:
    return has_slopes(values) or has_choices(values) or bool(predictions_in(values) or game_in(values))


def mark_class(
    hand_ins: list[HandIn], cases: Cases, assigned: dict[str, Values] | None, tolerance: float, progress: Progress
) -> Marks:
    deck, register, students, linked = Deck(cases), Register(assigned or {}), [], []
    for hand_in in hand_ins:
        listed = register.find(hand_in.student)
        notes = hand_in.notes + ["not among those assigned"] * bool(assigned and not listed)
        students.append(_entry(hand_in.student.name, "marked" if hand_in.values else "unusable", listed, notes))
        linked += [(students[-1], hand_in.values)] if hand_in.values else []
    present = {entry["assigned_as"] for entry in students}
    students += [_entry(name, "missing", name, ["handed in nothing"]) for name in assigned or () if name not in present]

    sharing = Counter(world_key(values) for _, values in linked if has_slopes(values))
    with workers() as pool:
        training = Training(pool, [values for _, values in linked])
        # In this order, each world's laws of motion are worked out once.
        for entry, values in sorted(linked, key=lambda pair: (pair[1]["friction"], pair[1]["gust"])):
            _add_homework(entry, values, register, tolerance)
            if entry["homework"] and not assigned and len(sharing) > 1 and sharing[world_key(values)] > 1:
                entry["notes"].append(f"handed in the same world (seed {values['seed']})")
            _add_cases(entry, values, deck)
        keys, games = training.results(progress)
    for entry, values in linked:
        if predictions_in(values):
            entry["tour"] = mark_tour(values, keys[tour_in(values)])
        if game := game_in(values):
            entry["game"] = games[game]._asdict()
    return {"tolerance": tolerance, "students": students, "questions": _questions(students)}


def _add_homework(entry: Marks, values: Values, register: Register, tolerance: float) -> None:
    """A student who was assigned a world is marked in it, whatever her link says."""
    listed, notes = entry["assigned_as"], entry["notes"]
    if not has_slopes(values):
        notes += ["the link holds no slopes"] if listed else []
        return
    world, owner = register.worlds[listed] if listed else values, register.owner(values)
    whose = f"the world of {owner}" if owner else "a world that nobody was assigned"
    if world_key(values) != world_key(world):
        entry["status"] = "another world"
        notes.append(f"handed in {whose}; the slopes are marked against the student's own world")
    elif owner and not listed:
        notes.append(f"handed in {whose}")
    entry["homework"] = mark_homework(values, world, tolerance, notes)


def _add_cases(entry: Marks, values: Values, deck: Deck) -> None:
    if has_choices(values):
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
