"""The log as a table, for download."""

import numpy as np

from ... import sim
from ...sim.arrays import Progress
from ..logfile import COLUMNS, HIDDEN_COLUMN
from ..values import Values, as_text, every_value
from .frame import Block, Frame, Track

DECIMALS = 6


def table_block(values: Values, progress: Progress) -> Block:
    """One frame if `values` names the noise, and otherwise one for each noise level."""
    noises = {"": values["noise"]} if "noise" in values else {as_text(noise): noise for noise in every_value("noise")}
    logs = [sim.make_log(progress, **values | {"noise": noise}) for noise in noises.values()]
    columns = {name: np.array([getattr(log, name) for log in logs]) for name in (*COLUMNS, HIDDEN_COLUMN)}
    tracks = {name: Track(rows[:1] if (rows == rows[0]).all() else rows, DECIMALS) for name, rows in columns.items()}
    return {
        key: Frame(data={name: track[level % len(track.rows)] for name, track in tracks.items()})
        for level, key in enumerate(noises)
    }
