"""Command-line flags, made from the settings."""

import argparse
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from ..errors import UserError
from ..lessons.cases.deck import read_deck
from ..lessons.lesson import start_of
from ..page.config import PageConfig
from ..page.lessons import lessons_with, load_lesson
from ..page.links import is_offered
from ..page.schema import SPECS, opened, parse, with_role
from ..settings.lesson import LessonSettings
from ..settings.parameters import Values, names_of
from ..settings.text import as_text
from .arguments import add_lesson_flag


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
    values = opened({name: value for name, value in vars(arguments).items() if name in SPECS})
    if (values["episode"] or 0) >= values["episodes"]:
        raise UserError(f"--episode allows 0 to {values['episodes'] - 1} in this log, not {values['episode']}")
    return values


def add_page_settings(parser: argparse.ArgumentParser) -> None:
    """The flags of a command that puts out the page."""
    add_settings(parser, [*names_of(LessonSettings), *with_role("flag")])
    parser.add_argument("--cases", type=Path, metavar="FILE.json", help="your own deck for the experiments page")
    add_lesson_flag(parser, "whose steps take the tour's place")


def page_config(arguments: argparse.Namespace, host: Any = "server") -> PageConfig:
    """The page that these flags ask for, once it is sure that it can show them."""
    values, deck = settings_given(arguments), read_deck(arguments.cases) if arguments.cases else None
    own = None
    if arguments.lesson_file:
        lesson = load_lesson(arguments.lesson_file)
        own = None if lesson.name else lesson
        values |= {"lesson": lesson.name, "quiz": "answers" in values["hide"]}
        if lesson.name != "tour" or values["quiz"]:
            values["start"] = start_of(values)
    config = PageConfig(values, deck, host, lessons_with(own))
    if arguments.lesson_file and "tour" not in config.sections:
        raise UserError("--lesson needs the whole page, which this --view or --plot leaves out of a single file")
    for name, noun in ("case", "these cases"), ("step", "this lesson"):
        if values[name] > config.specs[name]["max"]:
            raise UserError(f"--{name} allows 0 to {config.specs[name]['max']} with {noun}, not {values[name]}")
    if not is_offered(config.specs["step"], values["step"]):
        raise UserError(f"--step {values['step']} needs the tour, which these --hide, --view and --plot leave out")
    return config
