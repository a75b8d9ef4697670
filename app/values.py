"""Settings as text: read from a flag or a link, written into a link, and described to the browser."""

import re
from collections.abc import Iterable
from typing import Any

import param

from ..sim.strategies import PER_ROUND
from .errors import UserError
from .parameters import Nudges, Stepped
from .settings import PageSettings

Values = dict[str, Any]
Spec = dict[str, Any]
"""What the browser is told of a setting: its kind, its limits, and in words what it allows."""

NUMBER = r"[-+]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?"
SWITCH_WORDS = {"true": True, "on": True, "1": True, "false": False, "off": False, "0": False}


def _limits(parameter: Any) -> Spec:
    if isinstance(parameter, param.Boolean):
        return {"kind": "switch", "words": SWITCH_WORDS, "allows": "true or false"}
    if isinstance(parameter, param.Selector):
        choices = list(parameter.objects)
        if isinstance(parameter, param.ListSelector):
            return {"kind": "names", "choices": choices, "allows": f"a comma list of {', '.join(choices)}"}
        return {"kind": "choice", "choices": choices, "allows": f"{', '.join(choices[:-1])} or {choices[-1]}"}
    if isinstance(parameter, param.String):
        return {"kind": "text", "pattern": parameter.regex, "allows": "the letters a, b, c, s and _"}
    if isinstance(parameter, Nudges):
        limit, most = parameter.limit, (parameter.bounds or (0, 0))[1]
        allows = f"a comma list of up to {most} numbers from {-limit:g} to {limit:g} {parameter.unit}"
        return {"kind": "numbers", "min": -limit, "max": limit, "most": most, "pattern": NUMBER, "allows": allows}
    least, most = parameter.bounds
    number = {"kind": "number", "min": least, "max": most, "pattern": NUMBER}
    if isinstance(parameter, Stepped):
        allows = f"{least:g} to {most:g} {parameter.unit}, in steps of {parameter.step:g}"
        return number | {"step": parameter.step, "unit": parameter.unit, "allows": allows}
    return number | {"step": 1, "allows": f"a whole number from {least:,} to {most:,}"}


def names_of(settings: type[param.Parameterized]) -> list[str]:
    return [name for name in settings.param if name != "name"]


_PARAMETERS = {name: PageSettings.param[name] for name in names_of(PageSettings)}
SPECS: dict[str, Spec] = {
    name: _limits(parameter) | {"label": parameter.label, "help": parameter.doc, "default": parameter.default}
    for name, parameter in _PARAMETERS.items()
}
DEFAULTS: Values = {name: spec["default"] for name, spec in SPECS.items()}


def _number(text: str) -> float:
    if not re.fullmatch(NUMBER, text):
        raise ValueError(text)
    return float(text) + 0.0  # Adding 0 turns -0 into 0.


def _convert(spec: Spec, text: str) -> Any:
    items = [item.strip() for item in text.split(",") if item.strip()]
    match spec["kind"]:
        case "switch":
            return SWITCH_WORDS[text]
        case "names":
            return list(dict.fromkeys(items))
        case "numbers":
            return [_number(item) for item in items]
        case "number":
            if spec["default"] is None and text in ("", "none", "off"):
                return None
            number = _number(text)
            if number.is_integer() and spec["step"] == 1:
                return int(number)
            nearest = round(round(number / spec["step"]) * spec["step"], 9)
            return nearest + 0.0 if abs(nearest - number) < 1e-9 else number
    return text


def parse(name: str, text: str) -> Any:
    """The value that `text` gives a setting, checked by the setting's own parameter."""
    try:
        value = _convert(SPECS[name], text.strip().lower().replace("−", "-"))
        _PARAMETERS[name]._validate(value)
    except (ValueError, KeyError, OverflowError):
        raise UserError(f"allows {SPECS[name]['allows']}, not {text[:40]!r}") from None
    return value


def as_text(value: Any) -> str:
    """A value as a link holds it."""
    if isinstance(value, list | tuple):
        return ",".join(map(as_text, value))
    if isinstance(value, float):
        return f"{value + 0.0:.15g}"
    return "" if value is None else str(value).lower()


def every_value(name: str) -> list[Any]:
    """All that a slider or a group of radio buttons can take."""
    spec = SPECS[name]
    if "choices" in spec:
        return spec["choices"]
    count = round((spec["max"] - spec["min"]) / spec["step"]) + 1
    return [round(spec["min"] + place * spec["step"], 9) for place in range(count)]


def with_implied_rounds(given: Values) -> Values:
    """A student's nudges are spent, unless the rounds are given too."""
    return {"rounds": len(given["own"]) // PER_ROUND} | given if given.get("own") else given


def pick(values: Values, names: Iterable[str]) -> Values:
    return {name: values[name] for name in names}
