"""What the commands share: a parser that complains in one line, kinds of argument, and a counter of progress."""

import argparse
import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from ..classroom.columns import LINK_FLAG, STUDENT_FLAG, Columns

_HINTS = {
    r"^unrecognized.* (true|false|on|off)$": "a switch takes no value, as in --walls and --no-walls",
    r"^unrecognized.* (serve|live|lesson|report|log|export|assign|mark|cases)\b": "the command comes before any flag",
    r"^unrecognized.* --\w+_": "flags are written with hyphens, as in --log-range",
    r"^argument --seed:.*'\d+[-,]\d": "for many seeds, use report --seeds",
    r"^argument --episodes:.*'\d+,\d": "write it without a comma",
}
_FORMAT_ENDINGS = {".json", ".jsonl", ".eval", ".csv", ".tsv", ".xlsx", ".xls", ".ods", ".html", ".pdf", ".zip", ".gz"}
_FORMAT_ENDINGS |= {".toml", ".doc", ".docx", ".rtf"}


class Parser(argparse.ArgumentParser):
    """Says what is wrong in one line."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_abbrev=False, **options)
        self._negative_number_matcher = re.compile(r"-\.?\d")  # So that `--own -1,2` is a value, not a flag.

    def error(self, message: str) -> NoReturn:
        hint = next((f"; {hint}" for slip, hint in _HINTS.items() if re.search(slip, message)), "")
        self.exit(2, f"{self.prog}: {message.removeprefix('argument ')}{hint}\n")


def whole_number(least: int, most: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not (re.fullmatch("[0-9]{1,12}", text) and least <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"allows a whole number from {least} to {most}, not {text[:40]!r}")
        return int(text)

    return read


def file_ending(*endings: str) -> Callable[[str], Path]:
    """An ending that promises another format is refused. One that promises none misleads nobody."""

    def read(text: str) -> Path:
        ending = Path(text).suffix.lower()
        if ending in _FORMAT_ENDINGS and ending not in endings:
            raise argparse.ArgumentTypeError(f"allows a name that ends in {' or '.join(endings)}, not {text[-40:]!r}")
        return Path(text)

    return read


def path_prefix(text: str) -> str:
    if not re.fullmatch(r"/?([A-Za-z0-9_-]+/?)*+", text):
        raise argparse.ArgumentTypeError(f"allows a path of letters, digits, - and _, such as /lab, not {text[:40]!r}")
    return f"/{text.strip('/')}".rstrip("/")


def progress_counter(doing: str) -> Callable[[float], None]:
    """A counter on a terminal, and a line for each quarter in a log file."""
    step, start, end = (1, "\r", "") if sys.stderr.isatty() else (25, "", "\n")
    shown = -1

    def show(done: float) -> None:
        nonlocal shown
        if (percent := int(100 * done) // step * step) > shown:
            shown = percent
            print(f"{start}{doing}: {percent} %", end="\n" if done == 1 else end, file=sys.stderr)

    return show


def add_lesson_flag(parser: argparse.ArgumentParser, use: str) -> None:
    about = f"your lesson file, or the name of one of ours, {use}"
    parser.add_argument("--lesson", dest="lesson_file", type=Path, metavar="FILE.toml", help=about)


def add_column_flags(parser: argparse.ArgumentParser, *, links: bool = True) -> None:
    about = "the heading or number of the column of {}, where it cannot be found"
    parser.add_argument(STUDENT_FLAG, metavar="NAME", help=about.format("students"))
    if links:
        parser.add_argument(LINK_FLAG, metavar="NAME", help=about.format("links"))


def columns_picked(arguments: argparse.Namespace) -> Columns:
    return Columns(arguments.student_column, arguments.link_column)
