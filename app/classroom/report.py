"""The marks as text for a terminal, and as CSV."""

from collections import Counter

from ..files.reading import printable
from ..files.spreadsheet import as_spreadsheet
from ..files.terminal import aligned, note_lines
from ..lessons.readouts import counted, listed
from .marks import KINDS, kinds_marked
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
    reasons = [
        counted(len(numbers), noun)
        + (
            f" (case{'s' * (len(numbers) > 1)} {listed(list(map(str, numbers)))})"
            if len(numbers) <= _MOST_NAMED
            else ""
        )
        for noun, numbers in (("near tie", deck["near_ties"]), ("development case", deck["development"]))
        if numbers
    ]
    return f" Of the {deck['cases']:,} cases, the mark leaves out {listed(reasons)}." if reasons else ""


def as_text(report: Marks) -> str:
    """Plain ASCII but for what students wrote, so that any console can print it."""
    students, kinds = report["students"], kinds_marked(report)
    counts = Counter(entry["status"] for entry in students)
    facts = {"tolerance": report["tolerance"], "unscored": _unscored(report["deck"])}
    rows = [[printable(each["student"]), *(_cell(kind, each[kind]) for kind in kinds)] for each in students]
    questions = [
        [each["question"], *(str(each[count]) for count in ("right", "wrong", "blank")), printable(slip or "-")]
        for each in sorted(report["questions"], key=lambda each: -each["wrong"])
        for slip in [each["commonest_wrong"]]
    ]
    paragraphs = [
        [" ".join(f"{words}: {counts[status]:,}." for status, words in _STATUSES.items() if counts[status])]
        + [f"{kind.capitalize()}: {KINDS[kind].rule.format(**facts)}" for kind in kinds],
        aligned([["student", *kinds], *rows]) if kinds else [],
        aligned([["most often wrong first", "right", "wrong", "blank", "commonest slip"], *questions])
        if questions
        else [],
        note_lines({each["student"]: each["notes"] for each in students}),
    ]
    return "\n\n".join(filter(None, map("\n".join, paragraphs)))


def _rounded(number: float | None) -> float | None:
    if number is None:
        return None
    return round(number, _DECIMALS) or 0  # never -0.0


def as_csv(report: Marks) -> str:
    """One row for each student. Work that was not handed in is empty, and not 0."""
    numbers = [(kind, number) for kind in kinds_marked(report) for number in KINDS[kind].numbers]
    rows = [
        [
            each["student"],
            each["status"],
            *(each[kind] and _rounded(each[kind][number]) for kind, number in numbers),
            "; ".join(each["notes"]),
        ]
        for each in report["students"]
    ]
    names = [kind if number == "right" else f"{kind}_{number}" for kind, number in numbers]
    return as_spreadsheet([["student", "status", *names, "notes"], *rows])
