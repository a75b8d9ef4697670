"""Which of a student's rows is the latest, by whichever columns hold times."""

import math
import re
import warnings
from contextlib import suppress
from functools import cached_property

from dateutil import parser

from ..files.tables import Row, Table, tidy

_DATE = re.compile(r"[0-9]{1,4}([-/.])[0-9]{1,2}\1[0-9]{1,4}|[A-Za-z]{3}.*\b20[0-9]{2}\b")
_COUNT_OF_DAYS = re.compile(r"[45][0-9]{4}[.,][0-9]+")  # as a spreadsheet keeps a time
_DAY_FIRST = re.compile(r"(1[3-9]|[23][0-9])[-/]|[0-9]{1,2}\.[0-9]")
_MONTH_FIRST = re.compile(r"[0-9]{1,2}[-/](1[3-9]|[23][0-9])[-/]")
_LONGEST_TIME = 60
_UNKNOWN = -math.inf


class Times:
    def __init__(self, table: Table) -> None:
        self._table = table

    @cached_property
    def _readings(self) -> list[tuple[int, bool]]:
        """Each column, with the day first and with the month first, unless one of its dates rules that out."""
        return [
            (place, day_first)
            for place in self._table.places
            for day_first, contrary in ((True, _MONTH_FIRST), (False, _DAY_FIRST))
            if not any(contrary.match(row.cells[place]) for row in self._table.rows)
        ]

    def latest(self, rows: list[Row]) -> tuple[Row, bool]:
        """The row, and whether every reading says so. Where they leave it open, it is the lowest that it could be."""
        if len(rows) == 1:
            return rows[0], True
        readings = [[_moment(row.cells[place], day_first) for row in rows] for place, day_first in self._readings]
        complete = [moments for moments in readings if _UNKNOWN not in moments]
        last = [
            row
            for place, row in enumerate(rows)
            if all(moments[place] == max(moments) for moments in complete or readings)
        ]
        return (last or rows)[-1], bool(complete) and len(last) == 1


def _moment(cell: str, day_first: bool) -> float:
    text = tidy(cell)
    if _COUNT_OF_DAYS.fullmatch(text):
        return float(text.replace(",", "."))
    if len(text) <= _LONGEST_TIME and _DATE.search(text):
        # dateutil reads Google's "GMT+1" as an hour behind, as POSIX does.
        text = re.sub(r"(?:GMT|UTC)(?=[-+])", "", text)
        with suppress(ValueError, OverflowError, OSError), warnings.catch_warnings(action="ignore"):
            return parser.parse(text, dayfirst=day_first and not re.match("[0-9]{4}", text)).timestamp()
    return _UNKNOWN
