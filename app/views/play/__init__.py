"""Be the operator: a student nudges ten balls against the wind, and then a coin nudges for her."""

import param

from ....sim.play import BALLS, HARDEST
from ...render.section import Part, PlotLayout, Section
from ...settings.parameters import Nudges, Role, Stepped, about
from ...settings.rules import Reset
from .frames import play_block


class Settings(param.Parameterized):
    rolls = Nudges(
        most=BALLS,
        limit=HARDEST,
        label="Your balls",
        doc="The nudges that a student gave as the operator",
        metadata=about(Role.WORK | Role.NEEDS_FIT),
    )
    push = Stepped(
        0.0, bounds=(-HARDEST, HARDEST), step=0.05, unit="m/s", label="Your nudge", doc="Her nudge for the next ball"
    )
    tossed = param.Boolean(default=False, label="The coin’s turn", doc="Whether the coin has nudged for her")


SECTION = Section(
    "play",
    "Be the operator",
    position=11,
    card="log",
    views=("play",),
    height=900,
    needs_python=True,
    settings=Settings,
    rules=[Reset("rolls", {"push": 0.0, "tossed": False})],
    flags={"all-rolled": [f"rolls.length={BALLS}"]},
    opened_by=("rolls", []),
    parts={"play": Part(play_block, ("seed", "gust", "friction", "walls", "rolls"), "tossed")},
    inner_plots={"rolled": PlotLayout("Your log", "nudge (m/s)", "distance in 2 s (m)", "lines marks labels")},
    facts={"balls": BALLS},
)
