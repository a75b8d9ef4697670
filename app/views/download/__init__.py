"""Downloading the log as CSV."""

from dataclasses import replace
from functools import partial

import numpy as np

from ....sim.analysis import SAMPLE_EPISODES
from ....sim.arrays import Progress
from ....sim.log import make_logs
from ...render.frame import Block, Frame, PackedRows
from ...render.section import Edition, Part, Section
from ...settings.lesson import LogSettings
from ...settings.parameters import Values
from ...settings.text import as_text, every_value
from ..log import SAME_EPISODES, log_cost

COLUMNS = ("velocity", "belief", "nudge", "distance")
FURTHER_COLUMNS = ("dice", "later_velocity")
_DECIMALS = 6


def table_block(usual: tuple[str, ...], hidden: tuple[str, ...], values: Values, progress: Progress) -> Block:
    """One log or, if `values` has no noise, one for each level. The `hidden` columns would give the wind away."""
    if "noise" in values:
        noises = {"": values["noise"]}
    else:
        noises = {as_text(noise): noise for noise in every_value(LogSettings.param.noise)}
    logs = make_logs(list(noises.values()), progress, **values)
    columns = {name: PackedRows(np.array([getattr(log, name) for log in logs]), _DECIMALS) for name in usual + hidden}

    def frame(row: int) -> Frame:
        with_wind = Frame(data={name: columns[name][row] for name in hidden})
        return Frame(
            data={name: columns[name][row] for name in usual} | {"usual": usual}, when={"wind-data": with_wind}
        )

    return {name: frame(row) for row, name in enumerate(noises)}


def _adapt(section: Section, edition: Edition) -> Section:
    """A file holds every noise level in one block, which packs small. Longer logs would not fit."""
    if edition.computes:
        return section
    if edition.defaults["episodes"] > SAMPLE_EPISODES:
        return replace(section, parts={})
    return replace(section, parts={"table": Part(partial(table_block, COLUMNS, ("wind",)), SAME_EPISODES, "noise")})


_TABLE = Part(partial(table_block, COLUMNS, ("wind", *FURTHER_COLUMNS)), (*SAME_EPISODES, "noise"), cost=log_cost)
SECTION = Section("download", "Download the log", position=19, card="log", parts={"table": _TABLE}, adapt=_adapt)
