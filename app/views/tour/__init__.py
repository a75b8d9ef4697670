"""The guided tour, a set of slides. Its steps have settings of their own, and leave the student's alone."""

from typing import Any

import param

from ...lessons.tour.steps import KEPT, STEPS, settings_at
from ...render.section import Part, Section, Work
from ...settings.lesson import LessonSettings
from ...settings.parameters import Role, Text, Values, about
from ...settings.rules import BLANK, Entry, Keep
from .. import adjust, data, log, study
from ..ensemble.bands import BAND
from ..log.frames import log_cost
from .explore import explore_query
from .frames import GUESSES, tour_block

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
