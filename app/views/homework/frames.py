"""A student's world in words, and her log. Neither holds the wind or an answer."""

from .... import sim
from ....sim.arrays import Progress
from ...lessons.homework import LOG_COLUMNS
from ...lessons.readouts import percent
from ...render.frame import Block, Frame, PackedRows
from ...settings.parameters import Values
from ..download.frames import DECIMALS


def _nudger(setup: sim.LogSetup) -> str:
    if not setup.is_confounded:
        return "The nudges took no notice of the wind."
    if setup.cancel < 0:
        return "An operator felt the wind and nudged the same way."
    return f"An operator felt the wind and nudged against it, with {percent(setup.cancel)} of the push that cancels it."


def world_block(values: Values, progress: Progress) -> Block:
    setup = sim.LogSetup(**values)
    story = (
        f"This is world number {setup.seed}, in which {setup.episodes:,} balls were rolled. "
        f"Each met a different wind, and got one nudge on its way. {_nudger(setup)}"
    )
    noise = " Each nudge had a random part, called its noise." if setup.noise else ""
    return {"": Frame({"story": story + noise})}


def log_block(values: Values, progress: Progress) -> Block:
    log = sim.make_log(progress, **values)
    columns = {name: PackedRows(getattr(log, name)[None], DECIMALS)[0] for name in LOG_COLUMNS}
    return {"": Frame(data=columns | {"usual": LOG_COLUMNS})}
