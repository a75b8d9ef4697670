"""Downloading the log as CSV."""

from ....sim.analysis import SAMPLE_EPISODES
from ...render.section import Adaptation, Options, Part, Section
from ..log.frames import SAME_EPISODES, log_cost
from .frames import table_block


def _adapt(options: Options) -> Adaptation:
    """A file holds every noise level in one block, which packs small. Longer logs would not fit."""
    if options.computes:
        return Adaptation()
    fits = options.defaults["episodes"] <= SAMPLE_EPISODES
    return Adaptation({"table": Part(table_block, SAME_EPISODES, "noise") if fits else None})


SECTION = Section(
    "download",
    "Download the log",
    position=19,
    card="log",
    parts={"table": Part(table_block, (*SAME_EPISODES, "noise"), cost=log_cost)},
    adapt=_adapt,
)
