"""Homework: a log to download, and fields for the three slopes that `nudgelab mark` checks."""

import param

from ...lessons.homework import MOST_CHARACTERS, SLOPE_SETTINGS, TYPED_SLOPE, WORLD
from ...render.section import Part, Section, Work
from ...settings.parameters import Role, Text, about
from ..log.frames import log_cost
from .frames import log_block, world_block


def _slope(question: str) -> Text:
    """It keeps whatever is typed, so that a slip is the student's to see and never a lost answer."""
    return Text(
        regex=rf"^.{{0,{MOST_CHARACTERS}}}$",
        allows=f"up to {MOST_CHARACTERS} characters",
        label=f"Your {question} slope",
        doc=f"The student's {question} slope in the homework, as typed",
        metadata=about(Role.WORK),
    )


class Settings(param.Parameterized):
    state_slope = _slope("state")
    belief_slope = _slope("belief")
    instrument_slope = _slope("instrument")


SECTION = Section(
    "homework",
    "Homework: what does a nudge do?",
    position=40,
    views=("homework",),
    height=900,
    needs_python=True,
    settings=Settings,
    work={name: Work("slope", WORLD, is_one_entry=True) for name in SLOPE_SETTINGS.values()},
    parts={
        "homework": Part(world_block, ("seed", "who", "noise", "episodes", "cancel")),
        "homework_log": Part(log_block, WORLD, cost=log_cost),
    },
    facts={"settings": SLOPE_SETTINGS, "pattern": TYPED_SLOPE, "most": MOST_CHARACTERS},
)
