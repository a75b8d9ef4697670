"""Rows as CSV in which people's words stay text."""

import csv
import io
from collections.abc import Iterable

from .reading import printable

FORMULA_STARTS = ("=", "+", "-", "@")


def _cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.startswith(FORMULA_STARTS) else text


def as_spreadsheet(rows: Iterable[Iterable[object]]) -> str:
    """The byte-order mark makes Excel read accented names rightly."""
    sheet = io.StringIO()
    # All text is quoted, so that a spreadsheet which splits at semicolons cannot start a cell inside a name.
    csv.writer(sheet, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_cell, row) for row in rows)
    return "\ufeff" + sheet.getvalue()
