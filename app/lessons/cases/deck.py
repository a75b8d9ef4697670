"""The cases that the experiments page deals."""

import hashlib
from os import PathLike

import numpy as np

from ....sim.choice import Cases, standard_cases
from ...cases.casefile import read_cases
from ...errors import UserError

MOST_CASES_ON_A_PAGE = 1000
LETTERS: tuple[str, ...] = ("a", "b", "c", "s")  # in the order of sim.choice.CHOICES


def read_deck(path: str | PathLike[str]) -> Cases:
    cases = read_cases(path)
    if len(cases) > MOST_CASES_ON_A_PAGE:
        raise UserError(f"{path} has {len(cases):,} cases, and a page holds at most {MOST_CASES_ON_A_PAGE:,}")
    return cases


def fingerprint(cases: Cases) -> str:
    """Eight hex digits that tell decks apart. Links hold them, so the recipe must never change.

    Chances are rounded to millionths, so that a deck keeps its fingerprint on any machine and through a saved file.
    """
    present = cases.prior > 0
    chances = np.rint(1e6 * np.concatenate([cases.joint.ravel(), cases.prior[present]]))
    whole = np.concatenate([chances, present.sum(axis=1), cases.orders[present], cases.scored])
    return hashlib.sha256(whole.astype("<i8").tobytes()).hexdigest()[:8]


def deck_in_links(cases: Cases) -> str:
    """The value of `deck` that goes with choices made on these cases. The standard deck needs none."""
    mark = fingerprint(cases)
    return "" if mark == fingerprint(standard_cases()) else mark
