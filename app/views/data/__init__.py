"""More data: the slope's interval as the log grows, and the bootstrap."""

from functools import partial

from ...render.section import Part, PlotLayout, Section
from ..log.frames import SAME_EPISODES, SLOPE_AXIS, log_cost
from .frames import more_data_block

_POWERS = {float(power): f"{10**power:,}" for power in range(2, 6)}
SECTION = Section(
    "data",
    "More data",
    position=15,
    card="log",
    needs_python=True,
    parts={"data": Part(more_data_block, (*SAME_EPISODES, "noise"), cost=partial(log_cost, passes=2))},
    plots={
        "growth": PlotLayout(
            "The slope and its interval as the log grows",
            "balls in the log",
            SLOPE_AXIS,
            "bands lines marks labels",
            ("episodes",),
            when="answers",
            size="short",
            x_ticks=_POWERS,
        ),
        "refits": PlotLayout(
            "The slopes of 200 refits",
            SLOPE_AXIS,
            "refits",
            "bands lines labels",
            ("episodes",),
            when="answers",
            size="short",
        ),
    },
)
