"""Which of a student's rows is the later, since a table need not be in order of time."""

import re
import warnings
from contextlib import suppress

from dateutil import parser

from .sheets import Row, Table, tidy

_WHEN = re.compile("attempt|timestamp|submitted|completed|completion time|last modified submission")


def in_order_of_time(table: Table, rows: list[Row]) -> list[Row]:
    """By a column of attempts or times, if every way to read it gives one order. Otherwise the lower row is later."""
    for place in table.where(_WHEN.fullmatch) if len(rows) > 1 else ():
        with suppress(ValueError, OverflowError, TypeError), warnings.catch_warnings(action="ignore"):
            one, other = (
                sorted(rows, key=lambda row: _moment(tidy(row.cells[place]), day_first)) for day_first in (False, True)
            )
            if one == other:
                return one
    return rows


def _moment(text: str, day_first: bool) -> float:
    if re.fullmatch(r"[0-9]+([.,][0-9]+)?", text):  # an attempt's number, or a spreadsheet's count of days
        return float(text.replace(",", "."))
    # dateutil reads Google's "GMT+1" as an hour behind, as POSIX does.
    text = re.sub(r"(?:GMT|UTC)(?=[-+])", "", text)
    return parser.parse(text, dayfirst=day_first and not re.match("[0-9]{4}", text)).timestamp()
