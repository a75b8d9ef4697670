"""Downloading the log as CSV."""

from ....sim.analysis import SAMPLE_EPISODES
from ...render.section import Adaptation, Options, Part, Section
from ..log.frames import SAME_EPISODES, log_cost
from .compact import VARIED, basis_block, compact_block
from .frames import table_block


def _adapt(options: Options) -> Adaptation:
    """A file holds every noise level in one block, which packs small. Longer logs would not fit."""
    if options.computes:
        return Adaptation()
    if options.defaults["episodes"] > SAMPLE_EPISODES:
        return Adaptation({"table": None})
    basis = Part(basis_block, tuple(name for name in SAME_EPISODES if name not in VARIED))
    return Adaptation({"table": Part(compact_block, SAME_EPISODES, "noise"), "table_basis": basis})


SECTION = Section(
    "download",
    "Download the log",
    position=19,
    card="log",
    parts={"table": Part(table_block, (*SAME_EPISODES, "noise"), cost=log_cost)},
    adapt=_adapt,
)
