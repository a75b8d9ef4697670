"""A teacher's table, from CSV or .xlsx, as a form or a course site exports it."""

import csv
import io
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, suppress
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import islice, takewhile
from pathlib import Path
from typing import Any, NamedTuple

from ..errors import UserError
from .limits import MOST_ANSWERS_FILE_MB
from .reading import check_readable, quoted, read_text

_SEPARATORS = "\t,;"  # The first wins a tie, so that a single column of "Last, First" stays whole.
_ROWS_BEFORE_HEADER = 20
_MOST_UNPACKED_MB = 100
_MOST_CELLS = 2_000_000
_INVISIBLE = dict.fromkeys(map(ord, "\0\u00ad\u200b\u200e\u200f\u2060\ufeff"))
_OTHER_FORMATS = (".xls", ".ods", ".numbers", ".zip", ".pdf")
ADDRESS = re.compile(r"[^\s@,;<]++@[\w-]++(?:\.[\w-]++)++")
_LINK = re.compile(r"(?:https?:|[/<])[^?]*+\?\S*=")


class Row(NamedTuple):
    line: int
    cells: list[str]


@dataclass(frozen=True)
class Table:
    """`rows` are those below the header that hold something, each as wide as the header."""

    path: Path
    header: Row
    rows: list[Row]
    records: list[Row]  # every row of the file, as it was read
    separator: str

    @property
    def places(self) -> range:
        return range(len(self.header.cells))

    def where(self, is_wanted: Callable[[str], object]) -> list[int]:
        """The columns whose heading, as `heading` spells it, passes this test."""
        return [place for place, name in enumerate(self.header.cells) if is_wanted(heading(name))]

    def names(self, places: Iterable[int]) -> str:
        names = [quoted(self.header.cells[place]) for place in places if self.header.cells[place]]
        return ", ".join(names[:12]) + (", …" if len(names) > 12 else "")

    def column(self, name: str, flag: str = "") -> int:
        """The one column with this heading. A flag may also give a part of the heading, or a number from 1."""
        wanted, everything = heading(name), self.places
        places = self.where(wanted.__eq__)
        if flag and not places:
            places = [place for place in everything if str(place + 1) == name] or self.where(lambda it: wanted in it)
        if len(places) > 1:
            fix = f"give {flag} its number, such as {places[0] + 1}" if flag else "keep one"
            raise self.fault(self.header, f"two columns are named {quoted(name)}; {fix}")
        if not places:
            raise UserError(f"{self.path} has no column {quoted(name)}; it has {self.names(everything) or 'none'}")
        return places[0]

    def fault(self, row: Row, cause: object) -> UserError:
        return UserError(f"{self.path}, line {row.line}: {cause}")


def read_table(path: Path, recognise: Callable[[str], float], *, verbatim: bool = False) -> Table:
    """The header is the early row that scores most when `recognise` scores each heading, and then the fullest.

    `verbatim` keeps the spaces with which a cell begins.
    """

    def likeness(row: Row) -> tuple[float, int]:
        names = [heading(cell) for cell in row.cells if cell.strip()]
        return 0 if _is_data(row) else sum(map(recognise, set(names))), len(names)

    def header_among(rows: Iterator[Row]) -> Row:
        early: list[Row] = []
        with suppress(UserError):  # With the wrong separator, quotation marks seem to be out of place.
            early.extend(islice((row for row in rows if any(row.cells)), _ROWS_BEFORE_HEADER + 1))
        above_data = list(takewhile(lambda row: not _is_data(row), early))
        recognised = [row for row in early if likeness(row)[0] >= 1]
        return max(above_data + recognised or early[:1], key=likeness, default=Row(0, []))

    if path.suffix.lower() in _OTHER_FORMATS:
        raise UserError(f"{path} is a {path.suffix.lower()} file; save its table as CSV UTF-8 or as .xlsx")
    if path.suffix.lower() == ".xlsx":
        readings = [(",", sheet.__iter__) for sheet in _sheets(path)]
    else:
        text = read_text(path, MOST_ANSWERS_FILE_MB, save_as="CSV UTF-8")
        readings = [(each, partial(_records, path, text, each, verbatim)) for each in _SEPARATORS]
    headers = [header_among(read()) for _, read in readings]
    header = max(headers, key=likeness)
    separator, read = readings[headers.index(header)]
    if not header.cells:
        raise UserError(f"{path} is empty, or its first row has an unclosed quotation mark")
    if _is_data(header):
        raise UserError(f"{path}, line {header.line}: this is a student's row; add a row of headings above it")
    table = Table(path, Row(header.line, list(map(tidy, header.cells))), [], list(read()), separator)
    table.rows.extend(_fitted(table, row) for row in table.records if row.line > header.line and any(row.cells))
    return table


def _is_data(row: Row) -> bool:
    return any(ADDRESS.fullmatch(cell.strip()) or _LINK.match(cell) for cell in row.cells)


def _fitted(table: Table, row: Row) -> Row:
    width, cells = len(table.header.cells), row.cells
    if any(map(tidy, cells[width:])):
        if not re.search(r"\?\S*=\S*$", cells[width - 1]):
            raise table.fault(row, f"{len(cells)} cells, but the header has {width}")
        cells = [*cells[: width - 1], ",".join(cells[width - 1 :])]  # A link, pasted last with its commas unquoted.
    return Row(row.line, [*cells, *[""] * width][:width])


def _records(path: Path, text: str, separator: str, verbatim: bool) -> Iterator[Row]:
    csv.field_size_limit(MOST_ANSWERS_FILE_MB * 10**6)  # A picture may be pasted beside a link.
    # Strict, or an unclosed quote would swallow the rows after it without a word.
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=not verbatim, strict=True)
    line = 1
    try:
        for cells in reader:
            yield Row(line, cells)
            line = reader.line_num + 1
    except csv.Error as error:
        raise UserError(f"{path}, line {line}: cannot read this row ({error}); check its quotation marks") from error


def _sheets(path: Path) -> list[list[Row]]:
    from openpyxl import load_workbook  # slow to import

    check_readable(path, MOST_ANSWERS_FILE_MB)
    try:
        with zipfile.ZipFile(path) as archive:
            if sum(part.file_size for part in archive.infolist()) > _MOST_UNPACKED_MB * 1e6:
                raise UserError(f"{path} unpacks to more than the limit of {_MOST_UNPACKED_MB} MB; split it")
        with warnings.catch_warnings(action="ignore"), closing(load_workbook(path, data_only=True)) as book:
            sheets = [sheet for sheet in book.worksheets if sheet.sheet_state == "visible"]
            return [_sheet_rows(sheet) for sheet in sheets] or [[]]
    except UserError:
        raise
    except Exception as error:  # openpyxl passes on whatever its zip and XML readers raise.
        raise UserError(f"{path} is not a readable .xlsx workbook; save it again as .xlsx or as CSV UTF-8") from error


def _sheet_rows(sheet: Any) -> list[Row]:
    if sheet.max_row * sheet.max_column > _MOST_CELLS:
        raise UserError(f"the sheet {quoted(sheet.title)} spans more than {_MOST_CELLS:,} cells; save it as CSV UTF-8")
    return [Row(line, list(map(_cell_text, cells))) for line, cells in enumerate(sheet.iter_rows(), 1)]


def _cell_text(cell: Any) -> str:
    text = "" if cell.value is None else str(cell.value)
    target = (cell.hyperlink and cell.hyperlink.target) or ""
    return f"{text} {target}" if "?" in target and "?" not in text else text  # A pasted link may show as its title.


@lru_cache(maxsize=4096)  # a class's file repeats the same few cells
def tidy(cell: str) -> str:
    """Without stray or invisible spaces, and with one spelling for each accented or full-width letter."""
    return " ".join(unicodedata.normalize("NFKC", cell).translate(_INVISIBLE).split())


@lru_cache(maxsize=4096)
def heading(cell: str) -> str:
    """A column's name in lower case, with one space for each run of punctuation."""
    return " ".join(re.findall(r"[^\W_]+", tidy(cell).casefold()))
