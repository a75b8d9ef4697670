"""The study: the same two rounds of spending from 20 different first logs."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from .arrays import Progress, no_progress
from .calm import grid_index
from .checks import require_names
from .ensemble import Ensemble
from .spending import SpendSetup, play
from .streams import wrapped

STUDY_SEEDS = 20
STUDY_ROUNDS = 2


@dataclass(frozen=True)
class Study:
    """Every ensemble here is a stack, with the seed as its first axis."""

    setup: SpendSetup
    first: Ensemble
    after: dict[str, Ensemble]

    def wins(self, name: str, over: str) -> int:
        """On how many seeds one strategy's worst error is below another's."""
        require_names("the two strategies", (name, over), tuple(self.after))
        return int((self.after[name].worst < self.after[over].worst).sum())

    def readouts(self) -> dict[str, float]:
        ensembles = {"first": self.first} | self.after
        readouts = {f"study_worst_{name}": float(each.worst.mean()) for name, each in ensembles.items()}
        for rival in ("random", "disagreement"):
            if rival in self.after:
                readouts |= {f"study_wins_{n}_over_{rival}": self.wins(n, rival) for n in self.after if n != rival}
        if (wins := readouts.pop("study_wins_disagreement_over_random", None)) is not None:
            readouts["study_wins"] = wins
        if self.setup.question is not None:
            asked = grid_index(self.setup.question)
            readouts |= {f"study_question_error_{n}": float(e.error[:, asked].mean()) for n, e in ensembles.items()}
        return readouts | {
            "study_error_at_limit": float(self.first.error[:, -1].mean()),
            "study_spread_at_limit": float(self.first.spread[:, -1].mean()),
        }


def study(names: Sequence[str] | None = None, progress: Progress = no_progress, **settings: Any) -> Study:
    """Run the named strategies, or all that can play. The settings are SpendSetup's fields other than `rounds`."""
    if "rounds" in settings:
        raise ValueError(f"rounds cannot be set: the study always plays {STUDY_ROUNDS}")
    setup = SpendSetup(rounds=STUDY_ROUNDS, **settings)
    draws = STUDY_SEEDS * wrapped(setup.seed) + np.arange(1, STUDY_SEEDS + 1)
    return Study(setup, *play(setup, draws, setup.strategies if names is None else names, progress))
