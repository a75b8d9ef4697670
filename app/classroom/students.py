"""Who a table's rows are about, where there is no roster to match them to."""

import re
from collections import Counter
from collections.abc import Collection
from dataclasses import replace
from pathlib import Path

from ..errors import UserError
from ..files.limits import MOST_STUDENTS
from ..files.reading import printable, quoted
from ..files.tables import ADDRESS, Row, Table, heading, read_table, tidy
from ..files.writing import FORMULA_STARTS
from .columns import STUDENT_FLAG, Columns

_EMAIL = "(your |student )?e ?mail( address| adresse)?"
_LOGIN = "user ?name|(sis )?login( id)?"
_NAME = "(your |student |full |your full )?name"
_NUMBER = "student (id|number|no)|id number|sis (user )?id"
_GIVEN, _FAMILY = "first name|given name", "last name|surname|family name"
_ID = "id|identifier"  # a student's in Canvas and Moodle, but a response's in Microsoft Forms
# A world is drawn from the first of these that a roster fills, so a change here would move mailed links.
_BEST_FIRST = ("students?", _EMAIL, _LOGIN, _NAME, _NUMBER, f"{_GIVEN}|{_FAMILY}", _ID)
_IN_A_QUESTION = r".*\b(e ?mail|name|student (id|number))\b.*"
# The rows that Canvas and Moodle add to an export.
_NOT_A_STUDENT = re.compile(
    "points possible|student test|test student|(overall|group) average|muted|(manual|automatic) posting"
)
_PLAIN_MARKS = str.maketrans("’‘ʼ‐–—", "'''---")
_CODE = re.compile(r"#?([0-9]+|(?=[\w.-]*[^\W\d])(?=.*[0-9])[\w.-]{2,40})")
ROUNDED = re.compile(r"[0-9][.,]([0-9]+)E\+[0-9]+", re.IGNORECASE)


def key_of(name: str) -> str:
    """The same for two spellings of one name. Worlds are drawn from it, so a change here would move them."""
    return printable(tidy(name)).casefold().translate(_PLAIN_MARKS)


def text_in(row: Row, *places: int) -> str:
    text = tidy(" ".join(row.cells[place] for place in places))
    if re.fullmatch(r"[0-9]+[.,]0", text):  # A student number may be saved as a decimal.
        return text[:-2]
    return text[1:] if text.startswith("'") and text[1:].startswith(FORMULA_STARTS) else text  # as we write it


def is_identifier(text: str) -> bool:
    """An address, a number, or a login with a digit in it."""
    return bool(ADDRESS.fullmatch(text) or _CODE.fullmatch(text))


def read_student_table(path: Path, picked: Columns, known: Collection[str] = (), *, verbatim: bool = False) -> Table:
    """Its header is known by the students' column, by those `picked` by flags, or by other `known` headings."""
    named = [heading(name) for name in picked if name and not name.isdecimal()]

    def recognise(name: str) -> float:
        if name in named or name in known or re.fullmatch("|".join(_BEST_FIRST), name):
            return 1
        return 0.01 if re.fullmatch(_IN_A_QUESTION, name) or any(part in name for part in named) else 0

    def is_student(row: Row) -> bool:
        words = list(map(heading, row.cells))
        is_added = any(map(_NOT_A_STUDENT.fullmatch, [*words, " ".join(words[:2])]))
        return any(words) and words != headings and not is_added  # Two exports pasted together repeat the header.

    table = read_table(path, recognise, verbatim=verbatim)
    headings = list(map(heading, table.header.cells))
    return replace(table, rows=list(filter(is_student, table.rows)))


def _texts(table: Table, place: int) -> set[str]:
    rows = {row.cells[place]: row for row in table.rows}.values()
    return {text_in(row, place) for row in rows} - {""}


def _headed(table: Table, *patterns: str) -> list[int]:
    return [place for pattern in patterns for place in table.where(re.compile(pattern).fullmatch)]


def counts_something(table: Table, place: int) -> bool:
    """Small numbers are those of responses, attempts or scores, unless the heading says that they are students'."""
    texts = _texts(table, place)
    if place in _headed(table, "students?", _LOGIN, _NUMBER) or not all(map(str.isdecimal, texts)):
        return False
    return any(re.fullmatch("0|[1-9][0-9]{0,2}", text) for text in texts)


def _identifier_columns(table: Table) -> list[int]:
    return [
        place
        for place in table.places
        if (texts := _texts(table, place)) and all(map(is_identifier, texts))
        if not counts_something(table, place)
    ]


def _name_columns(table: Table) -> list[int]:
    """Words with no digits. Logins and groups may be among them."""
    return [
        place
        for place in table.places
        if (texts := _texts(table, place)) and not any(re.search("[0-9+:]", text) for text in texts)
        if all(map(heading, texts))
    ]


def identifying_columns(table: Table) -> list[int]:
    """All that help to know a student again, and not her grades."""
    places = {*_identifier_columns(table), *_name_columns(table), *_headed(table, *_BEST_FIRST)}
    return [place for place in sorted(places) if _texts(table, place)]


def _placeholders(table: Table, place: int) -> set[str]:
    """What a form repeats in a column of addresses, in any language, for those whom it did not sign in."""
    counts = Counter(text_in(row, place) for row in table.rows)
    return {text for text, count in counts.items() if count > 1 and "@" not in text and not is_identifier(text)}


class Names:
    """Each row's student, by the best column that it fills."""

    def __init__(self, table: Table, picked: str | None, *, is_roster: bool = False) -> None:
        self._table, self._picked, self._parts = table, picked, _headed(table, _GIVEN, _FAMILY)
        choices = [_headed(table, pattern) for pattern in (*_BEST_FIRST, _IN_A_QUESTION)]
        addresses = [
            place
            for place in table.places
            if place not in _headed(table, *_BEST_FIRST) and any(map(ADDRESS.fullmatch, _texts(table, place)))
        ]
        self._placeholders = {place: _placeholders(table, place) for place in _headed(table, _EMAIL) + addresses}
        choices.append(addresses)
        if picked:
            choices = [[table.column(picked, STUDENT_FLAG)]]
        elif not is_roster:
            choices = [[place for place in places if not counts_something(table, place)] for places in choices]
        elif not any(choices):
            self._parts = _name_columns(table)
            choices = [_identifier_columns(table)[:1], self._parts]
        filled = (
            [place for place in places if any(self._text(row, place) for row in table.rows)] for places in choices
        )
        self._choices = [self._parts if places == sorted(self._parts) else places for places in filled if places]

    def _is_one_name(self, places: list[int]) -> bool:
        return len(places) == 1 or (len(places) == 2 and places == self._parts)

    def _text(self, row: Row, *places: int) -> str:
        text = text_in(row, *places)
        if text.casefold() in ("anonymous", "n/a", "-") or text in self._placeholders.get(places[0], ()):
            return ""
        return text

    def columns(self) -> list[int]:
        """The best: one column, or a first and a last name."""
        table = self._table
        if not self._choices:
            raise UserError(
                f'{table.path} has no column "student", nor one of names or e-mail addresses; add that header, or '
                f"pick one with {STUDENT_FLAG} (it has {table.names(table.places) or 'none'})"
            )
        if not self._is_one_name(best := self._choices[0]):
            raise UserError(f"{table.path}: the student could be in {table.names(best)}; pick one with {STUDENT_FLAG}")
        return best

    def of(self, row: Row) -> str:
        names = (self._text(row, *places) for places in self._choices if self._is_one_name(places))
        return next(filter(None, names), "")

    def grouped(self, *, allow_nameless: bool = False) -> dict[str, list[Row]]:
        """Each student's rows. Names that differ only in spaces or letter case take the spelling of the first."""
        table, spellings, groups = self._table, {}, {}
        if not table.rows:
            return groups
        best = self.columns()
        for row in table.rows:
            name = self._text(row, *best)
            if not (name or allow_nameless):
                raise table.fault(row, f"the student is missing; fill her in, or pick a column with {STUDENT_FLAG}")
            name = name or self.of(row) or f"(no name, line {row.line})"
            if ROUNDED.fullmatch(name):
                raise table.fault(row, f"a spreadsheet rounded the student's number to {name}; export the table again")
            groups.setdefault(spellings.setdefault(key_of(name), name), []).append(row)
            if len(groups) > MOST_STUDENTS:
                raise table.fault(row, f"this is past the limit of {MOST_STUDENTS:,} students; split the file")
        repeated = {name: rows for name, rows in groups.items() if len(rows) > 1 and not is_identifier(name)}
        if repeated and not self._picked:
            self._refuse_namesakes(repeated)
        return groups

    def _refuse_namesakes(self, groups: dict[str, list[Row]]) -> None:
        table = self._table
        for place in _headed(table, _EMAIL, _LOGIN, _NUMBER) + _identifier_columns(table):
            for name, rows in groups.items():
                different = list({key_of(text): row for row in rows if (text := self._text(row, place))}.values())
                if len(different) > 1:
                    column = table.names([place])
                    cause = f"{quoted(name)} is also on line {different[0].line}, with another {column}"
                    raise table.fault(different[1], f"{cause}; to tell them apart, add {STUDENT_FLAG} {column}")
