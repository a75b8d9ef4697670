"""A lesson and its steps, and the settings at which a step is shown and marked."""

from dataclasses import dataclass
from typing import Literal

from ..errors import UserError
from ..settings.lesson import LessonSettings, LogSettings
from ..settings.parameters import Values, defaults_of, names_of, overridden, pick
from ..settings.text import as_text, read_value

MOST_STEPS = 200
LETTERS: tuple[str, ...] = ("a", "b", "c", "d", "e")
BUILT_IN = ("tour", "homework", "world-models", "causal-inference")
"""Each is a file of built_in/. Links and teachers' files hold these names and their steps', so none may change."""
WORLD = tuple(names_of(LogSettings))
"""The settings that decide a student's log."""
LOG_COLUMNS = ("velocity", "belief", "nudge", "distance", "dice")
KEPT = {name: f"tour_{name}" for name in ("episodes", "walls", "first_nudges", "seed")}
"""Each of the student's settings that steps follow, and the one that keeps its value once she has begun to answer."""
RANGES = {"friction": (0.2, 0.9), "gust": (0.2, 0.5), "cancel": (0.5, 1.8), "noise": (0.1, 0.25)}
"""Assigned worlds are drawn from these, and the words of our own steps hold within them."""

_DEFAULTS = defaults_of(LessonSettings)

Kind = Literal["slide", "choice", "opinion", "number", "text"]


@dataclass(frozen=True, eq=False)
class Step:
    """Its words are HTML, with `{NAME}` where a figure goes. The title is plain text."""

    name: str
    title: str
    show: Values  # what its link sets; empty for no picture
    story: str
    question: str
    options: tuple[str, ...]
    why: str
    answer: str  # a letter, or the name of a figure
    edges: tuple[float, ...]
    within: float | None
    check: str  # of the options as written. A choice in a link carries it, so a change to them is noticed.
    origin: str  # the step of ours that it is or uses
    our_picture: str  # that name too, unless it has a `show` of its own
    spoilers: frozenset[str]  # figures in our story that can answer another step

    @property
    def kind(self) -> Kind:
        if self.options:
            return "choice" if self.answer else "opinion"
        if self.question:
            return "number" if self.answer else "text"
        return "slide"


@dataclass(frozen=True, eq=False)
class Lesson:
    name: str  # empty for a teacher's own
    title: str
    steps: tuple[Step, ...]
    version: str  # a digest of its file


def start_of(values: Values) -> str:
    """The setting `start` for a lesson that begins at these settings."""
    changed = [name for name in _DEFAULTS if name not in KEPT and values.get(name, _DEFAULTS[name]) != _DEFAULTS[name]]
    return ";".join(f"{name}:{as_text(values[name])}" for name in changed)


def _starting_settings(start: str) -> Values:
    values = {}
    for name, _, text in (item.partition(":") for item in start.split(";") if item):
        try:
            values[name] = read_value(LessonSettings.param[name], text)
        except (KeyError, UserError):
            raise UserError(f"The setting start cannot hold {name}:{text}.") from None
    return values


def settings_at(step: Step, values: Values) -> Values:
    """The step's own settings, over those that the lesson starts from. The page's other controls move none."""
    start = _starting_settings(values.get("start", ""))
    if step.origin:
        start = {name: start[name] for name, (low, high) in RANGES.items() if low <= start.get(name, -1) <= high}
    return _DEFAULTS | start | pick(_DEFAULTS | overridden(values, KEPT), KEPT) | step.show
