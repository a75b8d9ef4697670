"""What the readers of a person's files share: getting the text, and quoting it back safely."""

import json
from pathlib import Path

from ..errors import UserError

_JOINERS = "\u200c\u200d"  # part of the spelling of many Persian and Indic names


def check_readable(path: Path, most_megabytes: int) -> None:
    """Refuse what is missing, not a file or too large, before any of it is read."""
    try:
        size = path.stat().st_size
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from error
    if not path.is_file():
        raise UserError(f"{path} is {'a folder' if path.is_dir() else 'not an ordinary file'}; name a file")
    if size > most_megabytes * 1e6:
        raise UserError(f"{path} is larger than the limit of {most_megabytes} MB; split it")


def read_text(path: Path, most_megabytes: int, save_as: str) -> str:
    """The file as UTF-8, less any byte-order mark. `save_as` names the format to ask for if it is something else."""
    check_readable(path, most_megabytes)
    try:
        return path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from error
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise UserError(f"{path}, line {line}: this is not UTF-8 text; save the file as {save_as}") from error


def printable(text: str) -> str:
    """Text with its control characters spelled out, so that it cannot break a line or steer a terminal."""
    if text.isprintable():
        return text
    return "".join(letter if letter.isprintable() or letter in _JOINERS else ascii(letter)[1:-1] for letter in text)


def quoted(value: object) -> str:
    """A value from a file, short enough for a one-line message."""
    text = json.dumps(value, ensure_ascii=False)
    return printable(text if len(text) <= 80 else text[:79] + "…")
