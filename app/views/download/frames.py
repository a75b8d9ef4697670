"""The log as a table."""

import numpy as np

from .... import sim
from ....sim.arrays import Progress
from ...render.frame import Block, Frame, PackedRows
from ...settings.lesson import LogSettings
from ...settings.parameters import Values
from ...settings.text import as_text, every_value

COLUMNS = ("velocity", "belief", "nudge", "distance")
FURTHER_COLUMNS = ("dice", "later_velocity")
DECIMALS = 6


def table_block(values: Values, progress: Progress) -> Block:
    """One frame if `values` names the noise. Otherwise one for each noise level, without the further columns."""
    every = {as_text(noise): noise for noise in every_value(LogSettings.param.noise)}
    noises = {"": values["noise"]} if "noise" in values else every
    logs = [sim.make_log(progress, **values | {"noise": noise}) for noise in noises.values()]
    hidden = (
        ("wind", *FURTHER_COLUMNS) if "noise" in values else ("wind",)
    )  # The nudge less the dice gives the wind away.
    columns = {name: np.array([getattr(log, name) for log in logs]) for name in (*COLUMNS, *hidden)}
    packed = {
        name: PackedRows(rows[:1] if (rows == rows[0]).all() else rows, DECIMALS) for name, rows in columns.items()
    }

    def data(names: tuple[str, ...], level: int) -> dict[str, object]:
        return {name: packed[name][level % len(packed[name].rows)] for name in names}

    return {
        key: Frame(data=data(COLUMNS, level) | {"usual": COLUMNS}, when={"wind-data": Frame(data=data(hidden, level))})
        for level, key in enumerate(noises)
    }
