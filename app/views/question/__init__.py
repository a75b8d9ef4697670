"""Spending nudges to learn about one nudge that may not itself be tried."""

from ....sim.strategies import SEPARATION
from ...render.section import Part, Section
from ..ensemble.bands import BAND
from ..ensemble.frames import FIRST_LOG, spending_cost
from .frames import question_block

SECTION = Section(
    "question",
    "Spend for one question",
    position=22,
    card="ensemble",
    needs_python=True,
    opened_by=("question", 2.0),
    parts={"question": Part(question_block, (*FIRST_LOG, "rounds", "question"), cost=spending_cost)},
    plots={
        "question_band": BAND._replace(
            title="Spending for the question, beside disagreement", controls=("question", "rounds")
        )
    },
    facts={"separation": SEPARATION},
)
