"""The maths behind the log card, with the present numbers in it."""

from ....sim.world import KICK_SD
from ...render.section import Part, PlotLayout, Section
from ..log.frames import SAME_EPISODES, log_cost
from .frames import maths_block
from .mathml import equation, inline

SECTION = Section(
    "maths",
    "The maths",
    position=13,
    card="log",
    when="answers",
    parts={"maths": Part(maths_block, SAME_EPISODES, "noise", ("watched", "who"), log_cost)},
    plots={
        "tradeoff": PlotLayout(
            "Bias against the log’s cost, as noise grows",
            "cost of the log (m off course)",
            "bias (m per m/s)",
            "lines marks labels",
            ("who", "noise"),
            size="short",
            margin="--margin-none",
        )
    },
    facts={"inline": inline, "equation": equation, "kick": KICK_SD},
)
