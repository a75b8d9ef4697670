"""Reading a class's answers from a CSV file, as a spreadsheet saves it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from functools import lru_cache
from itertools import islice
from pathlib import Path

from ...sim.choice import CHOICES, EXPERIMENTS, Answers
from ..errors import UserError
from .limits import MOST_ANSWERS_FILE_MB, MOST_STUDENTS
from .reading import quoted, read_text

COLUMNS = ("student", "case", "choice")

_SEPARATORS = ",;\t"
_LINES_BEFORE_HEADER = 20
_SPELLINGS = {name.lower(): choice for choice, name in enumerate(CHOICES)}
_SPELLINGS |= {f"do({experiment})".lower(): choice for choice, experiment in enumerate(EXPERIMENTS)}
# A number cell may be saved as 3.0 or 3,00. Three zeros could mean thousands, so they are refused.
_CASE_NUMBER = re.compile(r"([0-9]{1,9})(?:[.,]00?)?")


def read_answers(path: Path, case_count: int) -> dict[str, Answers]:
    """Each student's answers, in order of first mention. Names that differ only in spaces or letter case are one."""
    names: dict[str, str] = {}
    given: dict[str, dict[int, tuple[int, int]]] = {}  # student → case → choice and line
    for line, (student, case_text, choice_text) in _rows(path):
        try:
            case, choice = _case_index(case_text, case_count), _choice(choice_text)
            if not student:
                raise UserError("the student is missing")
            answers = given.setdefault(names.setdefault(student.casefold(), student), {})
            earlier_choice, earlier_line = answers.setdefault(case, (choice, line))
            if choice != earlier_choice:
                raise UserError(
                    f"{quoted(student)} answers case {case + 1} twice, with {CHOICES[choice]} here "
                    f"and {CHOICES[earlier_choice]} on line {earlier_line}; keep one"
                )
            if len(given) > MOST_STUDENTS:
                raise UserError(f"this is past the limit of {MOST_STUDENTS:,} students; split the file")
        except UserError as error:
            raise UserError(f"{path}, line {line}: {error}") from None
    if not given:
        raise UserError(f"{path} has a header but no answers")
    return {name: Answers(list(made), [choice for choice, _ in made.values()]) for name, made in given.items()}


def choice_named(text: str) -> int | None:
    """The index in CHOICES of `Y=0`, `do(y = 0)`, `STOP` and the like."""
    return _SPELLINGS.get("".join(text.split()).lower())


def _choice(text: str) -> int:
    choice = choice_named(text)
    if choice is not None:
        return choice
    if not text:
        raise UserError(f"the choice is missing; write one of {', '.join(CHOICES)}, or delete the row")
    hint = " (a letter does not say which experiment it stood for)" if text.upper() in ("A", "B", "C") else ""
    raise UserError(f"unknown choice {quoted(text)}{hint}; write one of {', '.join(CHOICES)}")


def _case_index(text: str, case_count: int) -> int:
    number = _CASE_NUMBER.fullmatch(text)
    if not number or not 1 <= int(number[1]) <= case_count:
        raise UserError(f"case {quoted(text)} is not a whole number from 1 to {case_count}, the case file's last")
    return int(number[1]) - 1


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """Each row that holds something: its line in the file, and its cells under COLUMNS."""
    lines = io.StringIO(read_text(path, MOST_ANSWERS_FILE_MB, save_as="CSV UTF-8"))
    header_line, separator, header = _find_header(path, lines)
    places = [header.index(column) for column in COLUMNS]
    # Strict, or an unclosed quote would swallow the rows after it without a word.
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    line = header_line + 1
    try:
        for row in reader:
            if any(cell.strip() for cell in row[len(header) :]):
                raise UserError(f"{path}, line {line}: {len(row)} cells, but the header has {len(header)}")
            cells = [_tidy(row[place]) if place < len(row) else "" for place in places]
            if any(cells):
                yield line, cells
            line = header_line + reader.line_num + 1
    except csv.Error as error:
        raise UserError(f"{path}, line {line}: cannot read this row ({error}); check its quotation marks") from error


def _find_header(path: Path, lines: Iterator[str]) -> tuple[int, str, list[str]]:
    """Read up to the line that names COLUMNS, past any title. That line also settles the separator."""
    missing = list(COLUMNS)
    for number, line in enumerate(islice(lines, _LINES_BEFORE_HEADER + 1), 1):
        for separator in _SEPARATORS:
            cells = next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator, skipinitialspace=True), [])
            header = [_tidy(cell).lower() for cell in cells]
            missing = min(missing, [column for column in COLUMNS if column not in header], key=len)
            if missing:
                continue
            for column in COLUMNS:
                if header.count(column) > 1:
                    raise UserError(f"{path}, line {number}: two columns are named {quoted(column)}; keep one")
            return number, separator, header
    raise UserError(
        f"{path} has no column {' or '.join(map(quoted, missing))}; "
        f"it needs the header {','.join(COLUMNS)}, saved as CSV UTF-8"
    )


@lru_cache(maxsize=4096)  # a class's file repeats the same few cells
def _tidy(cell: str) -> str:
    """Without stray or invisible spaces, and with one spelling for each accented or full-width letter."""
    return " ".join(unicodedata.normalize("NFKC", cell).replace("\u200b", "").replace("\ufeff", "").split())
