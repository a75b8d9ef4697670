"""The homework's three questions, and a slope as a student types it."""

import re

from ..settings.lesson import LogSettings
from ..settings.parameters import names_of

WORLD = tuple(names_of(LogSettings))
"""The settings that decide a student's log."""
LOG_COLUMNS = ("velocity", "belief", "nudge", "distance", "dice")
SLOPE_SETTINGS = {question: f"{question}_slope" for question in ("state", "belief", "instrument")}
MOST_CHARACTERS = 60
TYPED_SLOPE = r"\s*([\-+−–]?\s*(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][\-+]?[0-9]+)?)\.?\s*(?:(?:[±mM]|\+/?-).*)?"
"""A number, perhaps with a full stop, error or unit after it. The field's `pattern` is this too, so both agree."""


def read_slope(typed: str) -> float | None:
    """No slope here is in the thousands, so a comma is a decimal comma."""
    match = re.fullmatch(TYPED_SLOPE, typed)
    return float("".join(match[1].split()).translate(str.maketrans(",−–", ".--"))) if match else None
