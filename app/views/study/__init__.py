"""The study: every strategy, from 20 first logs."""

from ...render.section import Part, PlotLayout, Section
from ..ensemble.frames import FIRST_LOG
from .frames import study_block

SECTION = Section(
    "study",
    "Over 20 logs",
    position=23,
    card="ensemble",
    when="answers",
    needs_python=True,
    parts={"study": Part(study_block, (*FIRST_LOG, "own", "question"), cost=lambda values: 1000)},
    plots={
        "study": PlotLayout(
            "Worst error after two rounds, from 20 first logs",
            "worst error (m)",
            "",
            "lines marks labels",
            ("log_range",),
            margin="--margin-wide",
        )
    },
)
