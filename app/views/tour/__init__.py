"""The guided tour, a set of slides. Its steps have settings of their own, and leave the student's alone."""

from collections.abc import Mapping
from typing import Any
from urllib.parse import urlencode

import param

from ....sim.arrays import Progress
from ...lessons.tour.quizzes import LETTERS
from ...lessons.tour.steps import KEPT, STEPS, Step, quiz, settings_at
from ...render.frame import Block, Frame, Shared
from ...render.section import Part, Section, Work
from ...settings.lesson import LessonSettings
from ...settings.parameters import Role, Text, Values, about, defaults_of, pick
from ...settings.rules import BLANK, Entry, Keep
from ...settings.text import Spec, as_text
from .. import adjust, data, log, study
from ..ensemble.bands import BAND
from ..log import log_cost
from .pictures import PICTURES, Picture

GUESSES = {"none": BLANK, "a": "a", "b": "b", "c": "c", "skip": "s"}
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
_PLOTS = {
    name: layout._replace(pick="", when="", size="")
    for name, layout in {
        "tour_log": log.SECTION.plots["log"],
        "tour_growth": data.SECTION.plots["growth"],
        "tour_band": BAND,
        "tour_picks": BAND._replace(title="The nudges picked", y_label="", layers="lines marks labels"),
        "tour_study": study.SECTION.plots["study"],
        "tour_estimate": adjust.SECTION.plots["estimate"],
    }.items()
}


def _drawn(picture: Picture) -> dict[str, Frame]:
    """Frames for `Frame.when`. Each flag names a piece of the markup that the picture uses."""
    frame = Frame(
        {"caption": picture.caption},
        {name: Shared(scene) for name, scene in picture.plots.items()},
        {"diagram": Shared(picture.diagram)},
        flags=[*picture.plots, "rolling"] if picture.rolls else list(picture.plots),
        when={"": picture.rolls} if picture.rolls else {},
    )
    if picture.without_wind is None:
        return {"": frame}
    return {"wind-known": frame, "!wind-known": _drawn(picture.without_wind)[""]}


def tour_block(values: Values, progress: Progress) -> Block:
    if not (step := values["step"]):
        return {}
    asked = quiz(step, values)
    progress(0.7)
    before, after = map(_drawn, PICTURES[step - 1](settings_at(step, values)))
    options = dict(zip(LETTERS, asked.options, strict=True))
    text = {"story": asked.story, "question": asked.question}
    text |= {f"option_{letter}": option for letter, option in options.items()}

    def frame(guess: str) -> Frame:
        if guess == "none":
            return Frame(text, when=before)
        accepted = sorted(asked.right + asked.also_right)
        answer = " or ".join(accepted).upper()
        outcomes = dict.fromkeys(accepted, "Right.") | {"skip": f"It is {answer}."}
        outcome = outcomes.get(guess, f"Not quite: it is {answer}.")
        told = {"outcome": outcome, "verdict": asked.explanation}
        return Frame(text | told, flags=[f"right={letter}" for letter in accepted], when=after)

    return {guess: frame(guess) for guess in GUESSES}


def explore_query(step: Step, specs: Mapping[str, Spec]) -> str:
    """Only that card's controls change, and only to values that this page offers."""
    changes = pick(_DEFAULTS, _CONTROLS[step.place]) | step.controls
    offered = {name: value for name, value in changes.items() if value in specs[name].get("only", [value])}
    offered |= {"open": [step.place]} if step.place in specs["open"]["only"] else {}
    return urlencode({"view": "lesson", "step": 0} | {name: as_text(value) for name, value in offered.items()})


def _kept(name: str) -> Any:
    """Exploring changes the lesson's settings, and must not change the questions that she has begun to answer."""
    original = LessonSettings.param[name]
    limits = {} if isinstance(original, param.Boolean) else {"bounds": original.bounds}
    return type(original)(
        default=None,
        label=f"{original.label}, in the tour",
        doc=f"The tour's {name}, if the lesson's has changed since the first prediction",
        precedence=-1,
        metadata=about(Role.NEEDS_FIT | Role.SOLUTION),
        **limits,
    )


class Settings(param.Parameterized):
    step = param.Integer(
        default=0,
        bounds=(0, len(STEPS)),
        label="Step",
        doc="The tour's step; 0 is no tour",
        metadata=about(Role.PLACE | Role.FLAG),
    )
    guess = param.Selector(default="none", objects=list(GUESSES), label="Prediction", doc="The prediction at that step")
    guesses = Text(
        regex=rf"^[abcs{BLANK}]{{0,{len(STEPS)}}}$",
        allows="the letters a, b, c, s and _",
        label="Your predictions",
        doc="A letter for each step, from step 1: a, b, c, s for skipped, or _ for none yet",
        metadata=about(Role.WORK),
    )
    tour_episodes = _kept("episodes")
    tour_walls = _kept("walls")
    tour_first_nudges = _kept("first_nudges")
    tour_seed = _kept("seed")


def _cost(values: Values) -> float:
    values = settings_at(values["step"] or 1, values)
    return 1000 if values["rounds"] else log_cost(values, passes=3)


SECTION = Section(
    "tour",
    "Guided tour",
    position=0,
    height=720,
    when="answers",
    flags={"card=tour": ["touring"]},
    settings=Settings,
    work={"guesses": Work("prediction", tuple(KEPT))},
    rules=[
        Entry("guess", of="guesses", at="step", first=1, letters=GUESSES),
        *(Keep(name, into, work="guesses") for name, into in KEPT.items()),
    ],
    parts={"tour": Part(tour_block, ("step", *KEPT), "guess", ("step",), _cost, overrides=KEPT)},
    inner_plots=_PLOTS,
    facts={"steps": STEPS, "plots": list(_PLOTS), "explore": explore_query},
)
