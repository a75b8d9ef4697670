"""The lesson `homework` on one page: a log to download, and a field for each step."""

from functools import partial

import param

from .... import sim
from ....sim.arrays import Progress
from ...lessons.lesson import LOG_COLUMNS, WORLD
from ...lessons.readouts import percent
from ...lessons.responses import MOST_IN_A_NUMBER, SLOPE_SETTINGS, TYPED_NUMBER
from ...render.frame import Block, Frame
from ...render.section import Part, Section, Work
from ...settings.parameters import Role, Text, Values, about
from ..download import table_block
from ..log import log_cost


def _nudger(setup: sim.LogSetup) -> str:
    if not setup.is_confounded:
        return "The nudges took no notice of the wind."
    if setup.cancel < 0:
        return "An operator felt the wind and nudged the same way."
    return f"An operator felt the wind and nudged against it, with {percent(setup.cancel)} of the push that cancels it."


def world_block(values: Values, progress: Progress) -> Block:
    setup = sim.LogSetup(**values)
    story = (
        f"This is world number {setup.seed}, in which {setup.episodes:,} balls were rolled. "
        f"Each met a different wind, and got one nudge on its way. {_nudger(setup)}"
    )
    noise = " Each nudge had a random part, called its noise." if setup.noise else ""
    return {"": Frame({"story": story + noise})}


def _slope(question: str) -> Text:
    """It keeps whatever is typed, so that a slip is the student's to see and never a lost answer."""
    return Text(
        regex=rf"^.{{0,{MOST_IN_A_NUMBER}}}$",
        allows=f"up to {MOST_IN_A_NUMBER} characters",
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
    work={name: Work("slope", WORLD, entries="one") for name in SLOPE_SETTINGS.values()},
    parts={
        "homework": Part(world_block, ("seed", "who", "noise", "episodes", "cancel")),
        "homework_log": Part(partial(table_block, LOG_COLUMNS, ()), WORLD, cost=log_cost),
    },
    facts={"settings": SLOPE_SETTINGS, "pattern": TYPED_NUMBER, "most": MOST_IN_A_NUMBER},
)
