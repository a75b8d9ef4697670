"""Command-line flags, made from the settings."""

import argparse
import re
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NoReturn

from .errors import UserError
from .values import DEFAULTS, SPECS, Values, as_text, parse, with_implied_rounds

MOST_SEEDS = 1000
_HINTS = {
    r"^unrecognized.* (true|false|on|off)$": "a switch takes no value, as in --walls and --no-walls",
    r"^unrecognized.* (serve|report|log|export|cases)\b": "the command comes first, before any flag",
    r"^unrecognized.* --\w+_": "flags are written with hyphens, as in --log-range",
    r"^argument --seed:.*'\d+[-,]\d": "for many seeds, use report --seeds",
    r"^argument --episodes:.*'\d+,\d": "write it without a comma",
}


class Parser(argparse.ArgumentParser):
    """Says what is wrong in one line."""

    def __init__(self, **options: Any) -> None:
        super().__init__(allow_abbrev=False, **options)
        self._negative_number_matcher = re.compile(r"-\.?\d")  # So that `--own -1,2` is a value, not a flag.

    def error(self, message: str) -> NoReturn:
        hint = next((f"; {hint}" for slip, hint in _HINTS.items() if re.search(slip, message)), "")
        self.exit(2, f"{self.prog}: {message.removeprefix('argument ')}{hint}\n")


def _reader(name: str) -> Callable[[str], Any]:
    def read(text: str) -> Any:
        try:
            return parse(name, text)
        except UserError as error:
            raise argparse.ArgumentTypeError(str(error)) from None

    return read


def add_settings(parser: argparse.ArgumentParser, names: Iterable[str]) -> None:
    group = parser.add_argument_group("settings")
    for name in (name for name in SPECS if name in set(names)):
        spec, flag = SPECS[name], f"--{name.replace('_', '-')}"
        default = f"(default {as_text(spec['default']) or 'none'})"
        options: dict[str, Any] = {"type": _reader(name), "help": f"{spec['help']}: {spec['allows']} {default}"}
        if spec["kind"] == "switch":
            options = {"action": argparse.BooleanOptionalAction, "help": f"{spec['help']} {default}"}
        group.add_argument(flag, default=argparse.SUPPRESS, **options)


def settings_given(arguments: argparse.Namespace) -> Values:
    """Every setting, from its flag or its default."""
    values = DEFAULTS | with_implied_rounds({name: value for name, value in vars(arguments).items() if name in SPECS})
    if (values["episode"] or 0) >= values["episodes"]:
        raise UserError(f"--episode allows 0 to {values['episodes'] - 1} in this log, not {values['episode']}")
    return values


def whole_number(least: int, most: int) -> Callable[[str], int]:
    def read(text: str) -> int:
        if not (re.fullmatch("[0-9]{1,12}", text) and least <= int(text) <= most):
            raise argparse.ArgumentTypeError(f"allows a whole number from {least} to {most}, not {text[:40]!r}")
        return int(text)

    return read


def seed_list(text: str) -> list[int]:
    """Seeds from `1-40` or `3,7,10-12`."""
    most, seeds = SPECS["seed"]["max"], []
    for item in text.split(","):
        match = re.fullmatch(r"\s*([0-9]{1,6})\s*(?:[-–]\s*([0-9]{1,6})\s*)?", item)
        run = range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
        if not run or len(seeds) + len(run) > MOST_SEEDS:
            raise argparse.ArgumentTypeError(
                f"allows up to {MOST_SEEDS:,} seeds from 0 to {most:,}, written as 1-40 or 3,7,10-12, not {text[:40]!r}"
            )
        seeds += run
    return list(dict.fromkeys(seeds))


def file_ending(*endings: str) -> Callable[[str], Path]:
    """Another ending would promise another format, or name a file of another kind."""

    def read(text: str) -> Path:
        if Path(text).suffix.lower() not in ("", *endings):
            raise argparse.ArgumentTypeError(f"allows a name that ends in {' or '.join(endings)}, not {text[-40:]!r}")
        return Path(text)

    return read


def path_prefix(text: str) -> str:
    if not re.fullmatch(r"/?([A-Za-z0-9_-]+/?)*+", text):
        raise argparse.ArgumentTypeError(f"allows a path of letters, digits, - and _, such as /lab, not {text[:40]!r}")
    return f"/{text.strip('/')}".rstrip("/")
