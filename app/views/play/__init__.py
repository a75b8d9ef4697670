"""Be the operator: a student nudges ten balls against the wind, and then a coin nudges for her."""

import param

from ....sim.play import BALLS, HARDEST
from ...render.section import Part, PlotLayout, Section, Work
from ...settings.parameters import Nudges, Role, Stepped, about
from ...settings.rules import Reset
from .frames import play_block

_WORLD = ("seed", "gust", "friction", "walls")


class Settings(param.Parameterized):
    rolls = Nudges(
        most=BALLS,
        limit=HARDEST,
        label="Your balls",
        doc="The nudges that a student gave as the operator",
        metadata=about(Role.WORK | Role.NEEDS_FIT),
    )
    push = Stepped(
        0.0,
        bounds=(-HARDEST, HARDEST),
        step=0.05,
        unit="m/s",
        label="Your nudge",
        doc="Her nudge for the next ball",
        metadata=about(Role.SOLUTION),
    )
    tossed = param.Boolean(
        default=False, label="The coin’s turn", doc="Whether the coin has nudged for her", metadata=about(Role.SOLUTION)
    )


SECTION = Section(
    "play",
    "Be the operator",
    position=11,
    card="log",
    views=("play",),
    height=900,
    needs_python=True,
    settings=Settings,
    work={"rolls": Work("ball", _WORLD)},
    rules=[*(Reset(name, {"rolls": []}) for name in _WORLD), Reset("rolls", {"push": 0.0, "tossed": False})],
    flags={"all-rolled": [f"rolls.length={BALLS}"]},
    opened_by=("rolls", []),
    parts={"play": Part(play_block, (*_WORLD, "rolls"), "tossed")},
    inner_plots={"rolled": PlotLayout("Your log", "nudge (m/s)", "distance in 2 s (m)", "lines marks labels")},
    facts={"balls": BALLS},
)
