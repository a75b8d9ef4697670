"""The log card: the operator's log, the three fits, and their slopes as noise grows."""

import param

from ....sim import MODELS, LogSetup
from ...render.section import Part, PlotLayout, Section
from ...settings.lesson import LogSettings
from ...settings.parameters import Role, about
from ...settings.text import as_text, every_value
from .frames import EXTRA_AXES, SAME_EPISODES, SLOPE_AXIS, log_block, log_cost

_SENTENCE = ("headline", "reason")
_CONTROLS = ("who", "noise", "watched")


class Settings(param.Parameterized):
    wind = param.Boolean(
        default=False,
        label="Reveal the wind",
        doc="Colours the log by the hidden wind",
        metadata=about(Role.HIDEABLE | Role.SECRET | Role.FLAG),
    )


SECTION = Section(
    "log",
    "What does a nudge do?",
    position=10,
    views=("lesson", "log"),
    height=1300,
    settings=Settings,
    flags={
        "confounded": ["who=operator !cancel=0"],
        "against-wind": [f"cancel={as_text(share)}" for share in every_value(LogSettings.param.cancel) if share > 0],
        "other-log": ["seed", f"!episodes={LogSetup.episodes}", "!walls"],
    },
    facts={"models": MODELS, "unexplained": ("state", "belief")},
    parts={"log": Part(log_block, SAME_EPISODES, "noise", ("watched", "who"), log_cost)},
    plots={
        "log": PlotLayout(
            "The log",
            *EXTRA_AXES,
            "dots cloud lines marks labels",
            (*_CONTROLS, "wind"),
            sentence=_SENTENCE,
            pick="replay",
        ),
        "sweep": PlotLayout(
            "Its slope, as noise grows",
            "nudge noise (m/s)",
            SLOPE_AXIS,
            "lines marks labels cursor",
            _CONTROLS,
            sentence=_SENTENCE,
            when="answers",
        ),
    },
)
