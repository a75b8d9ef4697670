"""The ensemble card: five networks in the calm world, and the ways to spend more nudges."""

import param

from ....sim.strategies import PER_ROUND
from ...render.section import Part, Section
from ...settings.parameters import Role, about
from ...settings.rules import Reset
from .bands import BAND, SPREAD
from .frames import FIRST_LOG, RIVALS, ensemble_block, spending_cost


class Settings(param.Parameterized):
    rival = param.Selector(
        default=RIVALS[0],
        objects=list(RIVALS),
        label="Compare with",
        doc="The band drawn beside disagreement's",
        metadata=about(Role.HIDEABLE),
    )


_SENTENCE = ("verdict", "reason")
SECTION = Section(
    "ensemble",
    "Where the log is silent",
    position=20,
    views=("lesson", "ensemble"),
    height=1150,
    settings=Settings,
    # A new range is a new first log, so its spending starts over.
    rules=[Reset("log_range", {"rounds": 0})],
    parts={"ensemble": Part(ensemble_block, (*FIRST_LOG, "rounds"), "rival", ("rounds", "log_range"), spending_cost)},
    plots={"band": BAND._replace(sentence=_SENTENCE), "spread": SPREAD._replace(sentence=_SENTENCE)},
    facts={"per_round": PER_ROUND},
)
