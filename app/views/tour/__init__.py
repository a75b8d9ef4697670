"""The guided tour, a set of slides. Its steps have settings of their own, and leave the student's alone."""

import param

from ...render.section import Part, Section
from ...settings.parameters import Role, Text, Values, about
from ...settings.rules import BLANK, Entry
from .. import adjust, data, log, study
from ..ensemble.bands import BAND
from ..log.frames import log_cost
from .explore import explore_query
from .frames import GUESSES, tour_block
from .steps import STEPS, answer_key, quiz, settings_at

__all__ = ["SECTION", "STEPS", "answer_key", "quiz"]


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
    rules=[Entry("guess", of="guesses", at="step", first=1, letters=GUESSES)],
    parts={"tour": Part(tour_block, ("step", "episodes", "walls", "first_nudges", "seed"), "guess", ("step",), _cost)},
    inner_plots=_PLOTS,
    facts={"steps": STEPS, "plots": list(_PLOTS), "explore": explore_query},
)
