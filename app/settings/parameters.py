"""What a parameter knows of its own place in the widget, and the kinds of parameter that param lacks."""

from collections.abc import Mapping
from enum import Flag, auto
from typing import Any

import param

Values = dict[str, Any]


class Role(Flag):
    NONE = 0
    HIDEABLE = auto()  # `hide` can fix it in place.
    NEEDS_FIT = auto()  # Each value needs a new fit, so a single exported file holds only one.
    SECRET = auto()  # A switch that shows something. Where the `--hide` flag fixes it off, no link turns it on.
    WORK = auto()  # A student made it. The browser keeps a draft of it, and whatever removes any of it can be undone.
    SOLUTION = auto()  # It shows how someone went about a task, so a shared quiz leaves it out, as it does her work.
    PLACE = auto()  # It says where in the widget one is. Back and Forward change these settings and no others.
    IDENTIFIER = auto()  # Its number counts nothing, so it is shown with no comma between thousands.
    FLAG = auto()  # `serve` and `export` take it as a flag, as they do all of the lesson's settings.


def about(role: Role, *, hint: str = "", control: str = "") -> dict[str, Any]:
    """A parameter's `metadata`. `hint` goes under its control, and `control` names a template to use for it."""
    return {"role": role, "hint": hint, "control": control}


def metadata(parameter: Any) -> dict[str, Any]:
    return parameter.metadata or about(Role.NONE)


def names_of(settings: type[param.Parameterized]) -> list[str]:
    return [name for name in settings.param if name != "name"]


def defaults_of(settings: type[param.Parameterized]) -> Values:
    return {name: settings.param[name].default for name in names_of(settings)}


def pick(values: Values, names: Any) -> Values:
    return {name: values[name] for name in names}


def overridden(values: Values, overrides: Mapping[str, str]) -> Values:
    """Each setting in `overrides` takes the value of the one that it names, unless that has none."""
    return values | {name: values[other] for name, other in overrides.items() if values.get(other) is not None}


class Stepped(param.Number):
    """A number that must lie on its slider's steps."""

    __slots__ = ["unit"]

    def __init__(self, default: float | None, *, unit: str = "", **options: Any) -> None:
        self.unit = unit
        super().__init__(default=default, **options)

    def _validate(self, val: Any) -> None:
        super()._validate(val)
        if val is not None and self.step and abs(val / self.step - round(val / self.step)) > 1e-6:
            raise ValueError(f"{self.name} must be a multiple of {self.step:g}, not {val!r}")


class Nudges(param.List):
    """Up to `most` nudges, none beyond ±`limit`."""

    __slots__ = ["limit", "unit"]

    def __init__(self, *, most: int, limit: float, **options: Any) -> None:
        self.limit, self.unit = limit, "m/s"
        super().__init__(default=[], item_type=(int, float), bounds=(0, most), **options)

    def _validate(self, val: Any) -> None:
        super()._validate(val)
        if not all(abs(nudge) <= self.limit for nudge in val):
            raise ValueError(f"{self.name} must hold nudges from {-self.limit:g} to {self.limit:g}, not {val!r}")


class Text(param.String):
    """Text that matches `regex`, which `allows` puts in words. It is read in lower case, unless it is `verbatim`."""

    __slots__ = ["allows", "verbatim"]

    def __init__(self, *, regex: str, allows: str, verbatim: bool = False, **options: Any) -> None:
        self.allows, self.verbatim = allows, verbatim
        super().__init__(default="", regex=regex, **options)
