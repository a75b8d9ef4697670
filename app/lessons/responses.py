"""A student's answers to a lesson, as her link holds them. app/views/tour/responses.js writes them.

The setting `responses` is a comma list of NAME.CHECK.VALUE. NAME is the step's. CHECK is that of its options for a
choice, "typed" for what may still change, and "final" once the answer has been shown. In NAME and VALUE, ~c is a comma,
~p a full stop and ~t a tilde. The tour and the homework have settings of their own, which are read into the same form.
"""

import re
from typing import NamedTuple

from ..settings.parameters import Values
from .lesson import LETTERS, Lesson

MOST_CHARACTERS = 500
MOST_IN_A_NUMBER = 60
TYPED_NUMBER = r"\s*([\-+−–]?\s*(?:[0-9]+[.,]?[0-9]*|[.,][0-9]+)(?:[eE][\-+]?[0-9]{1,2})?)\.?\s*(?:(?:[±mM%]|\+/?-).*)?"
"""A number, perhaps with a full stop, error or unit after it. A field's `pattern` is this too, so both agree."""
SLOPE_SETTINGS = {f"{fit}-slope": f"{fit}_slope" for fit in ("state", "belief", "instrument")}
"""For each step of the homework, the setting that holds its answer."""
_ESCAPES = {"~c": ",", "~p": ".", "~t": "~"}


class Response(NamedTuple):
    check: str
    value: str  # a letter, or what she typed


Responses = dict[str, Response]
"""By the step's name. A step that she skipped has none."""


def read_number(typed: str) -> float | None:
    """No figure here is in the thousands, so a comma is a decimal comma."""
    match = re.fullmatch(TYPED_NUMBER, typed) if len(typed) <= MOST_IN_A_NUMBER else None
    return float("".join(match[1].split()).translate(str.maketrans(",−–", ".--"))) if match else None


def _unescaped(text: str) -> str:
    return re.sub("~[cpt]", lambda escape: _ESCAPES[escape[0]], text)


def lesson_responses(values: Values) -> Responses:
    found = {}
    for entry in values["responses"].split(","):
        name, _, rest = entry.partition(".")
        check, _, value = rest.partition(".")
        if value.strip():
            found[_unescaped(name)] = Response(check, _unescaped(value))
    return found


def tour_responses(values: Values, tour: Lesson) -> Responses:
    made = zip(tour.steps, values["guesses"], strict=False)
    return {step.name: Response(step.check, letter) for step, letter in made if letter in LETTERS}


def homework_responses(values: Values) -> Responses:
    return {name: Response("typed", values[setting]) for name, setting in SLOPE_SETTINGS.items() if values[setting]}
