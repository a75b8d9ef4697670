"""The replay: one episode beside a twin that gets another nudge."""

from dataclasses import replace
from functools import partial

import param

from ....sim.analysis import SAMPLE_EPISODES
from ....sim.calm import LIMIT
from ...render.section import Edition, Part, PlotLayout, Section
from ...settings.lesson import MOST_EPISODES
from ...settings.parameters import Role, Stepped, about, pick
from ...settings.rules import Below
from ...settings.text import every_value
from ..log.frames import EXTRA_AXES, SAME_EPISODES, log_cost
from .frames import replay_block

EPISODES_IN_A_FILE = 24
TWINS_IN_A_FILE = (-2.0, -1.0, 0.0, 1.0, 2.0, 3.0)


class Settings(param.Parameterized):
    episode = param.Integer(
        default=None,
        bounds=(0, MOST_EPISODES - 1),
        label="Ball number",
        doc="The ball of the log that is replayed, from 0",
        metadata=about(Role.HIDEABLE | Role.FLAG, control="replay/episode.html"),
    )
    twin = Stepped(
        1.0,
        bounds=(-LIMIT, LIMIT),
        step=0.25,
        unit="m/s",
        label="Twin’s nudge",
        doc="The nudge of the replay's twin",
        metadata=about(Role.HIDEABLE | Role.FLAG),
    )


_PART = Part(
    partial(replay_block, twins=every_value(Settings.param.twin)),
    (*SAME_EPISODES, "noise", "episode"),
    "twin",
    ("episode",),
    log_cost,
)


def _adapt(section: Section, edition: Edition) -> Section:
    """A file holds a few episodes and twins, at the noise and steps watched that it was written with."""
    if edition.computes:
        return section
    defaults = edition.defaults
    episodes = sorted({*range(EPISODES_IN_A_FILE), defaults["episode"] or 0})
    twins, pinned = sorted({*TWINS_IN_A_FILE, defaults["twin"]}), pick(defaults, ("noise", "watched"))
    make = partial(replay_block, twins=twins, offered=[each for each in episodes if each < SAMPLE_EPISODES])
    limits = {"episode": {"only": [None, *episodes], "allows": f"0 to {EPISODES_IN_A_FILE - 1} in this file"}}
    limits["twin"] = {"only": twins}
    if defaults["view"] == "replay":
        limits |= {name: {"only": [value]} for name, value in pinned.items()}
    return replace(section, parts={"replay": replace(_PART, make=make, pinned=pinned)}, limits=limits)


_CONTROLS = ("episode", "twin")
SECTION = Section(
    "replay",
    "Replay a ball",
    position=14,
    card="log",
    views=("replay",),
    height=1500,
    settings=Settings,
    rules=[Below("episode", "episodes")],
    opened_by=("episode", 0),
    parts={"replay": _PART},
    plots={
        "floor": PlotLayout(
            "The ball and its twin",
            "position on the floor (m)",
            "",
            "bands lines marks labels",
            _CONTROLS,
            size="short",
            margin="--margin-none",
        ),
        "split": PlotLayout(
            "What moved them: ● logged, ◆ twin",
            "distance (m)",
            "",
            "lines marks labels",
            _CONTROLS,
            when="answers wind-known",
            size="short",
        ),
        "belief": PlotLayout(
            "The guess of the wind, as the ball is watched",
            "steps watched",
            "wind (m/s²)",
            "bands lines labels",
            ("episode",),
            size="short",
            margin="--margin-wide",
            least_x_step=1,
        ),
    },
    inner_plots={
        "picker": PlotLayout(
            "Pick a dot", *EXTRA_AXES, "dots lines marks labels", size="short", pick="episode", margin="--margin-none"
        )
    },
    adapt=_adapt,
)
