"""Who a row is about: finding the student's column, and telling when two rows mean one student."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from ..cases.limits import MOST_STUDENTS
from ..cases.reading import printable, quoted
from ..errors import UserError
from .columns import STUDENT_FLAG, Columns
from .sheets import Row, Table, heading, read_table, tidy
from .spreadsheet import FORMULA_STARTS

_EMAIL = "(your |student )?e ?mail( address| adresse)?"
_LOGIN = "user ?name|(sis )?login( id)?"
_NAME = "(your |student |full |your full )?name"
_NUMBER = "student (id|number|no)|id number|sis (user )?id"
_ROW_NUMBER = "id|identifier"  # a student's in Canvas and Moodle, but a response's in Microsoft Forms
_GIVEN, _FAMILY = "first name|given name", "last name|surname|family name"
_BEST_FIRST = ("students?", _EMAIL, _LOGIN, _NAME, _NUMBER, f"{_GIVEN}|{_FAMILY}", _ROW_NUMBER)
_IN_A_QUESTION = r"\b(e ?mail|name|student (id|number))\b"
# The rows that Canvas and Moodle add to an export.
_NOT_STUDENTS = {"points possible", "student test", "test student", "overall average", "group average"}
_PLAIN_MARKS = str.maketrans("’‘ʼ‐–—", "'''---")
_POSTING = {"", "muted", "manual posting", "automatic posting"}


class Student(NamedTuple):
    """`name` is empty where a row has none. `aliases` are the row's other names for her, such as an e-mail address."""

    name: str
    aliases: tuple[str, ...] = ()


def key_of(name: str) -> str:
    """The same for two spellings of one name. Worlds are drawn from it, so a change here would move them."""
    return printable(tidy(name)).casefold().translate(_PLAIN_MARKS)


def read_student_table(path: Path, picked: Columns, is_known: Callable[[str], object]) -> Table:
    """A table of students. Its header is known by their column, by those `picked` by flags, or by `is_known`."""
    named = [heading(name) for name in picked if name and not name.isdecimal()]

    def recognise(name: str) -> int:
        if name in named or is_known(name) or re.fullmatch("|".join(_BEST_FIRST), name):
            return 100
        return bool(re.search(_IN_A_QUESTION, name)) + any(part in name for part in named)

    return read_table(path, recognise)


def students_in(table: Table, picked: str | None = None) -> Iterator[tuple[Student, Row]]:
    """Each student's row. Names that differ only in spaces or letter case take the spelling of the first."""
    places, unique = _named_by(table, picked), _unique_columns(table)
    others = [*([place] for place in unique + _whole_names(table)), _name_parts(table)]
    first: dict[str, tuple[str, Row]] = {}
    for row in table.rows:
        name, aliases = _name(row, places), tuple(filter(None, (_name(row, each) for each in others)))
        is_filler = name in ("", "```") and {heading(cell) for cell in row.cells} <= _POSTING
        if (
            is_filler
            or _NOT_STUDENTS & set(map(heading, (name, row.cells[0], *aliases)))
            or _repeats(table.header, row)
        ):
            continue
        name, earlier = first.setdefault(key_of(name), (name, row))
        if name and earlier is not row and not (picked or set(places) & set(unique)):
            _check_same_student(table, name, unique, earlier, row)
        if len(first) > MOST_STUDENTS:
            raise table.fault(row, f"this is past the limit of {MOST_STUDENTS:,} students; split the file")
        yield Student(name, aliases), row


def other_identifiers(table: Table, picked: str | None) -> dict[int, str]:
    """The other columns that say who a student is, each with a heading that is known beside a column `student`."""
    places = {*_unique_columns(table), *_whole_names(table), *_name_parts(table)} - {*_named_by(table, picked)}
    renamed, headings = {"student": "name", "id": "student ID"}, table.header.cells
    return {
        place: renamed.get(heading(headings[place]), headings[place])
        for place in sorted(places)
        if any(tidy(row.cells[place]) for row in table.rows)
    }


def _named_by(table: Table, picked: str | None) -> list[int]:
    return [table.column(picked, STUDENT_FLAG)] if picked else _student_columns(table)


def _unique_columns(table: Table) -> list[int]:
    return table.where(re.compile(f"{_EMAIL}|{_LOGIN}|{_NUMBER}").fullmatch) + _canvas_id(table)


def _whole_names(table: Table) -> list[int]:
    return table.where(re.compile(f"student|{_NAME}").fullmatch)


def _name(row: Row, places: list[int]) -> str:
    name = tidy(" ".join(row.cells[place] for place in places))
    if re.fullmatch(r"[0-9]+[.,]0", name):  # A student number may be saved as a decimal.
        return name[:-2]
    return name[1:] if name.startswith("'") and name[1:].startswith(FORMULA_STARTS) else name  # as we write it


def _repeats(header: Row, row: Row) -> bool:
    """Two exports pasted together have a header in the middle."""
    return all(key_of(cell) == key_of(name) for cell, name in zip(row.cells, header.cells, strict=True))


def _name_parts(table: Table) -> list[int]:
    return table.where(re.compile(_GIVEN).fullmatch) + table.where(re.compile(_FAMILY).fullmatch)


def _canvas_id(table: Table) -> list[int]:
    return table.where("id".__eq__) if table.where("section".__eq__) else []


def _student_columns(table: Table) -> list[int]:
    """One column, or a first and a last name."""
    for test in *(re.compile(pattern).fullmatch for pattern in _BEST_FIRST), re.compile(_IN_A_QUESTION).search:
        # A form that does not collect addresses still exports their column, empty or all "anonymous".
        places = [
            place
            for place in table.where(test)
            if not table.rows or any(key_of(row.cells[place]) not in ("", "anonymous") for row in table.rows)
        ]
        if len(places) == 1:
            return places
        if len(places) == 2 and sorted(parts := _name_parts(table)) == places:
            return parts
        if places:
            raise UserError(
                f"{table.path}: the student could be in {table.names(places)}; pick one with {STUDENT_FLAG}"
            )
    raise UserError(
        f'{table.path} has no column "student", nor one of names or e-mail addresses; add that header, or pick one '
        f"with {STUDENT_FLAG} (it has {table.names(range(len(table.header.cells))) or 'none'})"
    )


def _check_same_student(table: Table, name: str, unique: list[int], earlier: Row, row: Row) -> None:
    for place in unique:
        one, other = key_of(earlier.cells[place]), key_of(row.cells[place])
        if one and other and one != other:
            column = table.names([place])
            cause = f"{quoted(name)} is also on line {earlier.line}, with another {column}"
            raise table.fault(row, f"{cause}; to tell them apart, add {STUDENT_FLAG} {column}")
