"""Choose what to adjust for: a causal diagram with the log behind it."""

import param

from ...render.section import Part, PlotLayout, Section
from ...settings.parameters import Role, about
from ...settings.rules import Reset
from ..log.frames import SAME_EPISODES, SLOPE_AXIS, log_cost
from .diagram import NODES
from .frames import adjust_block


class Settings(param.Parameterized):
    instrument = param.Boolean(
        default=False,
        label="Use the noise as an instrument",
        doc="Estimates the effect from the random part of each nudge alone",
        metadata=about(Role.HIDEABLE | Role.SOLUTION | Role.FLAG),
    )


SECTION = Section(
    "adjust",
    "Choose what to adjust for",
    position=17,
    card="log",
    views=("adjust",),
    height=820,
    needs_python=True,
    settings=Settings,
    rules=[Reset("adjust", {"instrument": False})],  # so that pressing a variable always shows what it did
    flags={"velocity-held": ["adjust=velocity", "instrument"]},
    parts={"adjust": Part(adjust_block, (*SAME_EPISODES, "noise"), "adjust", ("who", "noise"), log_cost)},
    plots={
        "estimate": PlotLayout(
            "Your estimate beside the truth",
            SLOPE_AXIS,
            "",
            "lines marks labels",
            ("adjust", "instrument", "who", "noise"),
            sentence=("headline", "reason"),
            when="answers",
            size="short",
        )
    },
    facts={"nodes": NODES},
)
