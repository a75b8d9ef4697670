"""One setting as text: read from a flag or a link, written into a link, and described to the browser.

static/js/state/values.js is the browser's reader, and tests/data/settings-vectors.json runs through both.
"""

import re
from typing import Any

import param

from ..errors import UserError
from .parameters import Nudges, Role, Stepped, Text, metadata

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
        *others, last = filter(None, choices)
        return {"kind": "choice", "choices": choices, "allows": f"{', '.join(others)} or {last}"}
    if isinstance(parameter, Text):
        return {"kind": "text", "pattern": parameter.regex, "allows": parameter.allows, "verbatim": parameter.verbatim}
    if isinstance(parameter, Nudges):
        limit, most = parameter.limit, (parameter.bounds or (0, 0))[1]
        allows = f"a comma list of up to {most} numbers from {-limit:g} to {limit:g} {parameter.unit}"
        return {"kind": "numbers", "min": -limit, "max": limit, "most": most, "pattern": NUMBER, "allows": allows}
    least, most = parameter.bounds
    number = {"kind": "number", "min": least, "max": most, "pattern": NUMBER}
    if isinstance(parameter, Stepped):
        allows = f"{least:g} to {most:g} {parameter.unit}".rstrip() + f", in steps of {parameter.step:g}"
        return number | {"step": parameter.step, "unit": parameter.unit, "allows": allows}
    return number | {"step": 1, "allows": f"a whole number from {least:,} to {most:,}"}


def spec_of(parameter: Any) -> Spec:
    more = metadata(parameter)
    roles = [str(role.name).lower() for role in Role if role in more["role"]]
    words = {"label": parameter.label, "help": parameter.doc, "hint": more["hint"], "control": more["control"]}
    return _limits(parameter) | words | {"default": parameter.default, "roles": roles}


def _number(text: str) -> float:
    if not re.fullmatch(NUMBER, text):
        raise ValueError(text)
    return float(text) + 0.0  # Adding 0 turns -0 into 0.


def _convert(spec: Spec, text: str) -> Any:
    items = [item.strip() for item in text.split(",") if item.strip()]
    match spec["kind"]:
        case "switch":
            if spec["default"] is None and not text:
                return None
            return SWITCH_WORDS[text]
        case "names":
            return sorted(set(items), key=spec["choices"].index)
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


def read_value(parameter: Any, text: str) -> Any:
    """The value that `text` gives a setting, checked by the setting's own parameter."""
    spec = _limits(parameter) | {"default": parameter.default}
    try:
        value = text if spec.get("verbatim") else _convert(spec, text.strip().lower().replace("−", "-"))
        parameter._validate(value)
    except (ValueError, KeyError, OverflowError):
        raise UserError(f"allows {spec['allows']}, not {text[:40]!r}") from None
    return value


def as_text(value: Any) -> str:
    """A value as a link holds it."""
    if isinstance(value, list | tuple):
        return ",".join(map(as_text, value))
    if isinstance(value, float):
        return f"{value + 0.0:.15g}"
    if isinstance(value, str):
        return value
    return "" if value is None else str(value).lower()


def every_value(parameter: Any) -> list[Any]:
    """All that a slider or a group of radio buttons can take."""
    spec = _limits(parameter)
    if "choices" in spec:
        return spec["choices"]
    count = round((spec["max"] - spec["min"]) / spec["step"]) + 1
    return [round(spec["min"] + place * spec["step"], 9) for place in range(count)]


def shown(spec: Spec, value: Any) -> str:
    """A value as it stands beside its control."""
    if spec["kind"] == "switch":
        return "on" if value else "off"
    if spec["kind"] != "number" or value is None or "identifier" in spec["roles"]:
        return as_text(value).replace(",", ", ") or "none"
    decimals = len(as_text(spec["step"]).partition(".")[2])
    return f"{value:,.{decimals}f} {spec.get('unit', '')}".strip().replace("-", "−")
