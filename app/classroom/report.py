"""The marks as text for a terminal, and as CSV."""

from collections import Counter

from ..files.reading import printable
from ..files.terminal import aligned, note_lines
from ..files.writing import as_spreadsheet
from ..lessons.readouts import counted, listed
from .marks import KINDS, kinds_marked, unmarked_questions
from .work import Marks

_MOST_NAMED = 8
_DECIMALS = 4  # Scores are a few thousandths.
_STATUSES = {
    "marked": "Marked",
    "another world": "Another world",
    "unusable": "No usable link",
    "unmatched": "Rows that match no student",
    "missing": "Missing",
}


def _cell(kind: str, marks: Marks | None) -> str:
    if marks is None:
        return "-"
    if "right" in marks:
        return f"{marks['right']} of {marks['out_of']}"
    return f"rank {marks['rank']} of {marks['players']}, {marks['worst']:.2f} m, {counted(marks['rounds'], 'round')}"


def _unscored(deck: Marks) -> str:
    reasons = []
    for noun, numbers in ("near tie", deck["near_ties"]), ("development case", deck["development"]):
        if len(numbers) > _MOST_NAMED:
            reasons.append(counted(len(numbers), noun))
        elif numbers:
            cases = "case" if len(numbers) == 1 else "cases"
            reasons.append(f"{counted(len(numbers), noun)} ({cases} {listed(list(map(str, numbers)))})")
    return f" Of the {deck['cases']:,} cases, the mark leaves out {listed(reasons)}." if reasons else ""


def as_text(report: Marks) -> str:
    """Plain ASCII but for what students wrote, so that any console can print it."""
    students, kinds = report["students"], kinds_marked(report)
    counts = Counter(entry["status"] for entry in students)
    facts = {"tolerance": report["tolerance"], "unscored": _unscored(report["deck"])}
    rows = [[printable(each["student"]), *(_cell(kind, each[kind]) for kind in kinds)] for each in students]
    totals = " ".join(f"{words}: {counts[status]:,}." for status, words in _STATUSES.items() if counts[status])
    paragraphs = [[totals, *(f"{kind.capitalize()}: {KINDS[kind].rule.format(**facts)}" for kind in kinds)]]
    if kinds:
        paragraphs.append(list(aligned([["student", *kinds], *rows])))
    questions = [["most often wrong first", "right", "wrong", "blank", "commonest slip"]]
    for each in sorted(report["questions"], key=lambda each: -each["wrong"]):
        tally = [str(each[count]) for count in ("right", "wrong", "blank")]
        questions.append([printable(each["question"]), *tally, printable(each["commonest_wrong"] or "-")])
    if report["questions"]:
        paragraphs.append(list(aligned(questions)))
    paragraphs.append(list(note_lines({each["student"]: each["notes"] for each in students})))
    return "\n\n".join(filter(None, map("\n".join, paragraphs)))


def _rounded(number: float | None) -> float | None:
    if number is None:
        return None
    return round(number, _DECIMALS) or 0  # never -0.0


def _missed(marks: Marks) -> str:
    return "; ".join(each["question"] for each in marks["answers"] if not each["right"])


def as_csv(report: Marks) -> str:
    """One row for each student. Work that was not handed in is empty, and not 0."""
    numbers = [(kind, number) for kind in kinds_marked(report) for number in KINDS[kind].numbers]
    unmarked, lessons = unmarked_questions(report), [kind for kind in kinds_marked(report) if kind == "lesson"]
    rows = [
        [
            each["student"],
            each["status"],
            *(each[kind] and _rounded(each[kind][number]) for kind, number in numbers),
            *(each[kind] and _missed(each[kind]) for kind in lessons),
            *(each["lesson"] and each["lesson"]["unmarked"].get(name) for name in unmarked),
            "; ".join(each["notes"]),
        ]
        for each in report["students"]
    ]
    names = [kind if number == "right" else f"{kind}_{number}" for kind, number in numbers]
    names += [f"{kind}_missed" for kind in lessons]
    return as_spreadsheet([["student", "status", *names, *(f"answer_{name}" for name in unmarked), "notes"], *rows])
