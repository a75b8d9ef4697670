"""The cases that the experiments page deals, and the figures from which it keeps the running score."""

from os import PathLike

from ....sim.arrays import Progress
from ....sim.choice import Cases
from ...errors import UserError
from ...render.frame import Block, Frame
from ...settings.parameters import Values

MOST_CASES_ON_A_PAGE = 1000
LETTERS = ("a", "b", "c", "s")  # in the order of sim.choice.CHOICES


def read_deck(path: str | PathLike[str]) -> Cases:
    from ...cases.casefile import read_cases

    cases = read_cases(path)
    if len(cases) > MOST_CASES_ON_A_PAGE:
        raise UserError(f"{path} has {len(cases):,} cases, and a page holds at most {MOST_CASES_ON_A_PAGE:,}")
    return cases


def score_block(deck: Cases, values: Values, progress: Progress) -> Block:
    """For each case that counts, each choice's risk beside those of chance and of the best. Case 0 never counts."""
    rows = [
        {"risks": dict(zip(LETTERS, risks, strict=True)), "chance": chance, "best": min(risks[:-1])} if counts else None
        for risks, chance, counts in zip(
            deck.choice_risks.tolist(), deck.risks.mean(1).tolist(), deck.scored, strict=True
        )
    ]
    return {"": Frame(when={"answers": Frame(data={"scores": [None, *rows]})})}
