"""The game in which a student chooses the ensemble's next nudges."""

import param

from ....sim.calm import GRID_STEP, LIMIT
from ....sim.strategies import PER_ROUND
from ...render.section import Part, Section, Work
from ...settings.parameters import Role, Stepped, about
from ...settings.rules import Count, Reset
from ..ensemble.bands import BAND, SPREAD
from ..ensemble.frames import FIRST_LOG
from .frames import own_block, own_cost


class Settings(param.Parameterized):
    aim = Stepped(
        0.0,
        bounds=(-LIMIT, LIMIT),
        step=GRID_STEP,
        unit="m/s",
        label="Next nudge",
        doc="The student's next nudge",
        metadata=about(Role.SOLUTION),
    )
    world = param.Boolean(
        default=False,
        label="Show the world’s curve",
        doc="Shows the world while a student places nudges",
        metadata=about(Role.HIDEABLE | Role.SOLUTION),
    )


_YOURS = {"controls": ("own",), "pick": "nudge"}
SECTION = Section(
    "own",
    "Choose your own nudges",
    position=21,
    card="ensemble",
    needs_python=True,
    settings=Settings,
    work={"own": Work("nudge", FIRST_LOG)},
    rules=[*(Reset(name, {"own": []}) for name in FIRST_LOG), Count("own", PER_ROUND, into="rounds")],
    opened_by=("own", []),
    parts={"own": Part(own_block, (*FIRST_LOG, "own"), cost=own_cost)},
    plots={"own_band": BAND._replace(title="Your ensemble", layers=f"{BAND.layers} cursor", **_YOURS)},
    inner_plots={
        "own_spread": SPREAD._replace(
            title="How much your networks disagree",
            size="strip",
            y_tick_count=2,
            layers=f"{SPREAD.layers} cursor",
            **_YOURS,
        )
    },
    facts={"per_round": PER_ROUND},
)
