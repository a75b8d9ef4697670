"""A class's answers, from a table of their links, of one column a case, or of one row an answer."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from ...sim.choice import CHOICES, EXPERIMENTS, Answers, Cases
from ..errors import UserError
from ..files.reading import quoted
from ..files.tables import Row, Table, heading, tidy
from .attempts import Times
from .columns import Columns
from .students import Names, read_student_table

_PUNCTUATION = str.maketrans("", "", " .,:;()·–—")
# A number cell may be saved as 3.0 or 3,00. Three zeros could mean thousands, so they are refused.
_CASE_NUMBER = re.compile(r"([0-9]{1,9})(?:[.,]00?)?")
_CASE_HEADING = re.compile(r"\bcase ?([0-9]{1,9})\b")
_NOT_AN_ANSWER = re.compile(r"\b(score|feedback|points)\b")  # what a form's quiz adds beside each question
_SKIPPED = ("", "-")


class ClassAnswers(NamedTuple):
    by_student: dict[str, Answers]  # in order of first mention
    notes: dict[str, list[str]]


def read_answers(path: Path, cases: Cases, picked: Columns = Columns()) -> ClassAnswers:  # noqa: B008
    table = read_student_table(path, picked, ("case", "choice"))
    wide = table.where(lambda name: _CASE_HEADING.search(name) and not _NOT_AN_ANSWER.search(name))
    if not picked.link and table.where(("case", "choice").__contains__):
        read = _one_row_an_answer(table, len(cases), picked)
    elif not picked.link and wide and not any("choices=" in cell for row in table.rows for cell in row.cells):
        read = _one_column_a_case(table, wide, len(cases), picked)
    else:
        read = _links(table, cases, picked)
    if not read.by_student:
        raise UserError(f"{path} has a header but no answers")
    return read


def choice_named(text: str) -> int | None:
    """The index in CHOICES of `Y=0`, `do(y = 0)`, `STOP`, a button's `B Keep Y home` and the like."""
    return _spellings().get(_bare(text))


def _bare(text: str) -> str:
    return tidy(text).lower().translate(_PUNCTUATION)


@cache
def _spellings() -> dict[str, int]:
    """Forms copy the buttons' words, so those of every release stay here. The words decide, and not the letter."""
    spellings = dict.fromkeys(("stop", "run nothing", "stop run nothing"), CHOICES.index("stop"))
    for choice, each in enumerate(EXPERIMENTS):
        story = f"send {each.target} out" if each.value else f"keep {each.target} home"
        formal = f"set {each.target} to {each.value}"
        for words in CHOICES[choice], f"do({each})", story, formal, f"{story} {formal}":
            spellings |= {letter + words: choice for letter in ("", "a", "b", "c")}
    return {_bare(words): choice for words, choice in spellings.items()}


def _choice(table: Table, row: Row, place: int) -> int | None:
    """None for a case that was skipped."""
    text = tidy(row.cells[place])
    if (choice := choice_named(text)) is not None or text in _SKIPPED:
        return choice
    hint = " (a letter does not say which experiment it stood for)" if text.upper() in ("A", "B", "C") else ""
    raise table.fault(row, f"unknown choice {quoted(text)}{hint}; write one of {', '.join(CHOICES)}")


def _case_index(table: Table, row: Row, text: str, case_count: int) -> int:
    number = _CASE_NUMBER.fullmatch(text)
    if not number or not 1 <= int(number[1]) <= case_count:
        cause = f"case {quoted(text)} is not a whole number from 1 to {case_count}, the case file's last"
        raise table.fault(row, cause)
    return int(number[1]) - 1


def _one_row_an_answer(table: Table, case_count: int, picked: Columns) -> ClassAnswers:
    case_place, choice_place, read = table.column("case"), table.column("choice"), ClassAnswers({}, {})
    for student, rows in Names(table, picked.student).grouped().items():
        made: dict[int, tuple[int, int]] = {}  # case → choice and line
        for row in rows:
            if (choice := _choice(table, row, choice_place)) is None:
                continue
            case = _case_index(table, row, tidy(row.cells[case_place]), case_count)
            earlier_choice, earlier_line = made.setdefault(case, (choice, row.line))
            if choice != earlier_choice:
                raise table.fault(
                    row,
                    f"{quoted(student)} answers case {case + 1} twice, with {CHOICES[choice]} here "
                    f"and {CHOICES[earlier_choice]} on line {earlier_line}; keep one",
                )
        read.by_student[student] = Answers(list(made), [choice for choice, _ in made.values()])
    return read


def _one_column_a_case(table: Table, places: list[int], case_count: int, picked: Columns) -> ClassAnswers:
    columns: dict[int, int] = {}
    for place in places:
        number = _CASE_HEADING.findall(heading(table.header.cells[place]))[0]
        if int(number) == 0:  # the page's two-bit example, which never counts
            continue
        if (other := columns.setdefault(_case_index(table, table.header, number, case_count), place)) != place:
            raise table.fault(table.header, f"{table.names([other, place])} are both for case {number}; keep one")
    read, times = ClassAnswers({}, {}), Times(table)
    for student, rows in Names(table, picked.student).grouped().items():
        row, is_known = times.latest(rows)
        if len(rows) > 1:
            which = f"the later, on line {row.line}," if is_known else f"their order is not known, and line {row.line}"
            read.notes[student] = [f"answered {len(rows)} times; {which} counts"]
        made = {case: choice for case, place in columns.items() if (choice := _choice(table, row, place)) is not None}
        read.by_student[student] = Answers(list(made), list(made.values()))
    return read


def _links(table: Table, cases: Cases, picked: Columns) -> ClassAnswers:
    from .hand_ins import read_hand_ins
    from .work import Deck, has_choices  # Only links need the page's settings, which are slow to import.

    deck, read = Deck(cases), ClassAnswers({}, {})
    for hand_in in read_hand_ins(table, lambda values: ["cases"] if has_choices(values) else [], picked):
        name, notes, values = hand_in.student, hand_in.notes, hand_in.work.get("cases")
        try:
            read.by_student[name] = deck.answers(values, notes) if values else Answers([], [])
        except UserError as error:
            read.by_student[name] = Answers([], [])
            notes.append(f"{error}, so they are not scored")
        if notes:
            read.notes[name] = notes
    return read
