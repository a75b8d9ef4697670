"""Everything that `nudgelab mark` finds, as the plain values that `--json` prints."""

from collections import Counter, defaultdict

from ...sim.choice import Cases
from ..errors import UserError
from ..settings.parameters import Values
from .choices import Deck, has_choices
from .game import game_in, standings
from .hand_ins import HandIn
from .register import Register, world_key
from .work import Marks, has_slopes, mark_cases, mark_homework, mark_tour, predictions_in

QUIZZES = ("homework", "cases", "tour")
"""The kinds of work that are made of questions. The game has a rank instead."""


def has_work(values: Values) -> bool:
    return has_slopes(values) or has_choices(values) or bool(predictions_in(values) or game_in(values))


def mark_class(hand_ins: list[HandIn], cases: Cases, assigned: dict[str, Values] | None, tolerance: float) -> Marks:
    deck, register = Deck(cases), Register(assigned or {})
    links = [hand_in.values for hand_in in hand_ins if hand_in.values]
    games = standings(filter(None, map(game_in, links)))
    sharing = Counter(world_key(values) for values in links if has_slopes(values))

    def mark(hand_in: HandIn) -> Marks:
        values, listed = hand_in.values, register.find(hand_in.student)
        entry = _entry(hand_in.student.name, "marked" if values else "unusable", listed, list(hand_in.notes))
        notes = entry["notes"]
        if assigned and not listed:
            notes.append("not among those assigned")
        if not values:
            return entry
        if has_slopes(values):
            world = register.worlds[listed] if listed else values
            whose = f"the world of {owner}" if (owner := register.owner(values)) else "a world that nobody was assigned"
            if world_key(values) != world_key(world):
                entry["status"] = "another world"
                notes.append(f"handed in {whose}; the slopes are marked against the student's own world")
            elif owner and not listed:
                notes.append(f"handed in {whose}")
            elif not assigned and len(sharing) > 1 and sharing[world_key(values)] > 1:
                notes.append(f"handed in the same world (seed {values['seed']})")
            entry["homework"] = mark_homework(values, world, tolerance, notes)
        elif listed:
            notes.append("the link holds no slopes")
        if has_choices(values):
            try:
                entry["cases"] = mark_cases(cases, deck.answers(values, notes))
            except UserError as error:
                notes.append(f"{error}; to mark them, give --cases the file that the page was served with")
        if predictions_in(values):
            entry["tour"] = mark_tour(values)
        if game := game_in(values):
            entry["game"] = games[game]._asdict()
        return entry

    def by_floor(hand_in: HandIn) -> tuple[float, float]:
        return (hand_in.values["friction"], hand_in.values["gust"]) if hand_in.values else (0, 0)

    # In this order, each world's laws of motion are worked out once.
    marked = {hand_in.student.name: mark(hand_in) for hand_in in sorted(hand_ins, key=by_floor)}
    students = [marked[hand_in.student.name] for hand_in in hand_ins]
    present = {entry["assigned_as"] for entry in students}
    students += [_entry(name, "missing", name, ["handed in nothing"]) for name in assigned or () if name not in present]
    return {"tolerance": tolerance, "students": students, "questions": _questions(students)}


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
