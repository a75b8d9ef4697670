"""The log as a table."""

from collections.abc import Mapping
from typing import Any

from .... import sim
from ....sim.arrays import Progress
from ...render.frame import Block, Frame, PackedRows
from ...settings.parameters import Values

COLUMNS = ("velocity", "belief", "nudge", "distance")
FURTHER_COLUMNS = ("dice", "later_velocity")
DECIMALS = 6


def table_frame(columns: Mapping[str, Any], **more: Any) -> Frame:
    """All but the usual columns are hidden with the wind, since the nudge less the dice gives the wind away."""
    hidden = {name: column for name, column in columns.items() if name not in COLUMNS}
    usual = {name: columns[name] for name in COLUMNS}
    return Frame(data=usual | {"usual": COLUMNS} | more, when={"wind-data": Frame(data=hidden)})


def table_block(values: Values, progress: Progress) -> Block:
    log, names = sim.make_log(progress, **values), (*COLUMNS, "wind", *FURTHER_COLUMNS)
    return {"": table_frame({name: PackedRows(getattr(log, name)[None], DECIMALS)[0] for name in names})}
