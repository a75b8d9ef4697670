"""Writing a file so that nothing is lost, and rows as CSV in which people's words stay text."""

import csv
import io
import stat
import sys
import uuid
from collections.abc import Iterable
from pathlib import Path

from ..errors import UserError
from .reading import printable

FORMULA_STARTS = ("=", "+", "-", "@")


def check_writable(path: Path, *, force: bool, inputs: Iterable[Path | None] = ()) -> None:
    """One rule for every output file: without `force` nothing is replaced, and an input never is, by any name."""
    try:
        mode = path.stat().st_mode
    except FileNotFoundError:
        if not path.parent.is_dir():
            raise UserError(f"cannot write {path}: there is no folder {path.parent}") from None
        return
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}") from error
    if not stat.S_ISREG(mode):
        raise UserError(f"{path} is {'a folder' if stat.S_ISDIR(mode) else 'not an ordinary file'}; name a file")
    if any(each and each.exists() and path.samefile(each) for each in inputs):
        raise UserError(f"{path} is one of the inputs; give the output another name")
    if not force:
        raise UserError(f"{path} exists already; add --force to replace it")


def write_whole(path: Path, text: str) -> None:
    """Write all of `text` or, on any failure, leave what was there."""
    target = path.resolve()
    draft = target.with_name(f".nudgelab-{uuid.uuid4().hex}.part")
    try:
        draft.write_text(text, encoding="utf-8", newline="")
        # Windows has only the mode read-only, which would keep the draft from being deleted.
        if target.exists() and sys.platform != "win32":
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    except OSError as error:
        reason = error.strerror
        if isinstance(error, PermissionError) and sys.platform == "win32":
            reason = f"{reason}; if it is open in another program, such as Excel, close it there"
        raise UserError(f"cannot write {path}: {reason}") from error
    finally:
        draft.unlink(missing_ok=True)


def as_cell(value: object) -> object:
    if not isinstance(value, str):
        return value
    text = printable(value)
    return f"'{text}" if text.startswith(FORMULA_STARTS) else text


def as_spreadsheet(rows: Iterable[Iterable[object]]) -> str:
    """The byte-order mark makes Excel read accented names rightly."""
    sheet = io.StringIO()
    # All text is quoted, so that a spreadsheet which splits at semicolons cannot start a cell inside a name.
    csv.writer(sheet, quoting=csv.QUOTE_NONNUMERIC).writerows(map(as_cell, row) for row in rows)
    return "\ufeff" + sheet.getvalue()
