"""Where "Explore this" leads: the lesson, with a step's controls set."""

from collections.abc import Mapping
from urllib.parse import urlencode

from ...lessons.tour.step import Step
from ...settings.lesson import LessonSettings
from ...settings.parameters import defaults_of, pick
from ...settings.text import Spec, as_text

_DEFAULTS = defaults_of(LessonSettings) | {"wind": False, "instrument": False}
_LOG = ("who", "noise", "watched", "cancel", "gust", "friction", "wind")
_ENSEMBLE = ("log_range", "rounds")
_CONTROLS = {
    "log": _LOG,
    "data": _LOG,
    "adjust": (*_LOG, "adjust", "instrument"),
    "ensemble": _ENSEMBLE,
    "study": _ENSEMBLE,
}


def explore_query(step: Step, specs: Mapping[str, Spec]) -> str:
    """Only that card's controls change, and only to values that this page offers."""
    changes = pick(_DEFAULTS, _CONTROLS[step.place]) | step.controls
    offered = {name: value for name, value in changes.items() if value in specs[name].get("only", [value])}
    offered |= {"open": [step.place]} if step.place in specs["open"]["only"] else {}
    return urlencode({"view": "lesson", "step": 0} | {name: as_text(value) for name, value in offered.items()})
