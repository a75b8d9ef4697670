"""Command-line flags, made from the settings."""

import argparse
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any

from ...sim.choice import Cases
from ..errors import UserError
from ..lessons.cases.deck import read_deck
from ..page.config import PageConfig
from ..page.links import is_offered
from ..page.schema import SPECS, opened, parse, with_role
from ..settings.lesson import LessonSettings
from ..settings.parameters import Values, names_of
from ..settings.text import as_text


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


def page_settings(arguments: argparse.Namespace, host: Any = "server") -> tuple[Values, Cases | None]:
    """The settings and the deck, once it is sure that such a page can show them."""
    values, deck = settings_given(arguments), read_deck(arguments.cases) if arguments.cases else None
    specs = PageConfig(values, deck, host).specs
    if values["case"] > specs["case"]["max"]:
        raise UserError(f"--case allows 0 to {specs['case']['max']} with these cases, not {values['case']}")
    if not is_offered(specs["step"], values["step"]):
        raise UserError(f"--step {values['step']} needs the tour, which these --hide, --view and --plot leave out")
    return values, deck
