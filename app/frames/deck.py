"""The cases that the experiments page deals, and the figures from which it keeps the running score."""

from dataclasses import fields
from functools import cache
from os import PathLike

import numpy as np

from ...sim.arrays import Progress
from ...sim.choice import Cases, make_cases, make_contrasting_cases
from ..errors import UserError
from ..settings import MOST_CASES
from ..values import Values
from .frame import Block, Frame

LETTERS = ("a", "b", "c", "s")  # in the order of sim.choice.CHOICES


@cache
def standard_deck() -> Cases:
    """Twelve cases: eight plain ones, three where the two kinds of information disagree, and a near tie."""
    drawn = make_cases(12)
    kinds = [drawn.select(drawn.informative), make_contrasting_cases(3), drawn.select(~drawn.informative)]
    together = Cases(*(np.concatenate([getattr(kind, f.name) for kind in kinds]) for f in fields(Cases)))
    return together.select([0, 8, 1, 2, 9, 3, 11, 4, 5, 10, 6, 7])


def read_deck(path: str | PathLike[str]) -> Cases:
    from ..cases.casefile import read_cases

    cases = read_cases(path)
    if len(cases) > MOST_CASES:
        raise UserError(f"{path} has {len(cases):,} cases, and a page holds at most {MOST_CASES:,}")
    return cases


def score_block(deck: Cases, values: Values, progress: Progress) -> Block:
    """For each case that counts, each choice's risk beside those of chance and of the best. Case 0 never counts."""
    rows = [
        {"risks": dict(zip(LETTERS, risks, strict=True)), "chance": chance, "best": min(risks[:-1])} if counts else None
        for risks, chance, counts in zip(
            deck.choice_risks.tolist(), deck.risks.mean(1).tolist(), deck.scored, strict=True
        )
    ]
    return {"": Frame(data={"scores": [None, *rows]})}
