"""Other worlds: another operator, another wind, another floor."""

from ...render.section import Part, PlotLayout, Section
from ...settings.lesson import LogSettings
from ...settings.text import as_text
from ..log.frames import SAME_EPISODES, SLOPE_AXIS, log_cost
from .frames import world_block

_LESSON = {name: as_text(LogSettings.param[name].default) for name in ("cancel", "gust", "friction")}
_PRESETS = {
    "The lesson’s world": {},
    "Cancel half the wind": {"cancel": "0.5"},
    "Push with the wind": {"cancel": "-0.5"},
    "Ignore the wind": {"cancel": "0"},
    "A rough floor": {"friction": "0.7"},
    "A storm on ice": {"gust": "0.5", "friction": "0.2"},
}

SECTION = Section(
    "worlds",
    "Other worlds",
    position=16,
    card="log",
    needs_python=True,
    flags={
        "other-world": [f"!{name}={value}" for name, value in _LESSON.items()],
        "restorable-world": [f"!{name}={value} !hide={name}" for name, value in _LESSON.items()],
    },
    parts={"worlds": Part(world_block, (*SAME_EPISODES, "noise"), cost=log_cost)},
    plots={
        "world": PlotLayout(
            "The slope learned from each operator",
            "share of the wind cancelled",
            SLOPE_AXIS,
            "lines marks labels",
            tuple(_LESSON),
            when="answers",
            size="short",
        )
    },
    facts={"presets": {title: _LESSON | changes for title, changes in _PRESETS.items()}},
)
