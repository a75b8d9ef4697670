"""Spending more nudges in the calm world: each strategy extends its own copy of the first log, and refits."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np

from . import strategies
from .arrays import Floats, Integers, Progress, no_progress, portion, rms
from .calm import GRID, LIMIT, TRUTH, WALL_NUDGE, grid_index
from .checks import MOST_SEED, is_number, refuse, require_list, require_names, require_whole
from .ensemble import Ensemble, fit_ensembles
from .strategies import PER_ROUND
from .streams import uniform, wrapped

AUTOMATIC = ("random", "disagreement", "gaps")
STRATEGIES = (*AUTOMATIC, "own", "question")
_NEED_A_MODEL = ("disagreement", "question")
_FIRST_DRAW = 2  # the lesson's E at seed 0


@dataclass(frozen=True)
class SpendSetup:
    """How nudges are spent. `spend` and `study` take these fields as keywords."""

    log_range: float = 0.8
    first_nudges: int = 12
    rounds: int = 0
    seed: int = 0
    own: Sequence[float] = ()
    question: float | None = None

    def __post_init__(self) -> None:
        if not (is_number(self.log_range, 0, LIMIT) and 0 < self.log_range < LIMIT):
            refuse("log_range", f"above 0 and below {LIMIT:g}", self.log_range)
        require_whole("first_nudges", self.first_nudges, 1, 100_000)
        require_whole("rounds", self.rounds, 0, 10_000)
        require_whole("seed", self.seed, 0, MOST_SEED)
        require_list("own", self.own, 1.5)
        if not all(is_number(nudge, -LIMIT, LIMIT) for nudge in self.own):
            refuse("own", f"a list of nudges from -{LIMIT:g} to {LIMIT:g}", self.own)
        object.__setattr__(self, "own", tuple(map(float, self.own)))  # The caller may go on to change their list.
        if self.question is not None:
            grid_index(self.question)

    @property
    def own_rounds(self) -> int:
        """The rounds for which the student has placed all of their nudges."""
        return min(self.rounds, len(self.own) // PER_ROUND)

    @property
    def strategies(self) -> tuple[str, ...]:
        """The strategies that can play all of the rounds."""
        own = ("own",) if self.own_rounds == self.rounds else ()
        return (*AUTOMATIC, *own, *(() if self.question is None else ("question",)))


@dataclass(frozen=True)
class Spending:
    """The first ensemble, and each strategy's ensemble after the last round (none before the first)."""

    setup: SpendSetup
    first: Ensemble
    after: dict[str, Ensemble]

    def error_and_spread(self, ensemble: Ensemble) -> dict[str, float]:
        """RMS error and mean spread, inside the first log's range and beyond it."""
        inside = np.abs(GRID) <= self.setup.log_range + 1e-9
        error, spread = ensemble.error, ensemble.spread
        return {
            "error_inside": float(rms(error[inside])),
            "error_beyond": float(rms(error[~inside])),
            "spread_inside": float(spread[inside].mean()),
            "spread_beyond": float(spread[~inside].mean()),
        }

    def readouts(self) -> dict[str, float | None]:
        readouts: dict[str, float | None] = {
            **self.error_and_spread(self.first),
            "worst_first": float(self.first.worst),
        }
        readouts |= {f"worst_{name}": None for name in STRATEGIES}
        for name, ensemble in self.after.items():
            readouts[f"worst_{name}"] = float(ensemble.worst)
            readouts |= {f"{readout}_{name}": value for readout, value in self.error_and_spread(ensemble).items()}
        if self.setup.question is not None:
            asked, ensembles = grid_index(self.setup.question), {"first": self.first} | self.after
            readouts |= {f"question_error_{name}": float(each.error[asked]) for name, each in ensembles.items()}
        readouts |= {"wall_nudge": WALL_NUDGE, "outcome_at_limit": float(TRUTH[-1])}
        return readouts | self.after.get("own", self.first).plan()


def _pick(name: str, setup: SpendSetup, draws: Integers, done: int, tried: Floats, model: Ensemble) -> Floats:
    if name == "random":
        return strategies.at_random(draws, done)
    if name == "disagreement":
        return strategies.by_disagreement(model)
    if name == "gaps":
        return strategies.filling_gaps(tried)
    if name == "own":
        return np.tile(setup.own[done * PER_ROUND : (done + 1) * PER_ROUND], (len(draws), 1))
    assert setup.question is not None
    return strategies.for_question(model, setup.question)


def play(
    setup: SpendSetup,
    draws: Integers,
    names: Sequence[str],
    progress: Progress = no_progress,
    so_far: Spending | None = None,
) -> tuple[Ensemble, dict[str, Ensemble]]:
    """The first ensembles and each named strategy's last, stacked over `draws` (the lesson's E).

    `so_far` is one draw's game after fewer rounds, which are then not played again.
    """
    require_names("names", names, setup.strategies)
    rounds = range(so_far.setup.rounds if so_far else 0, setup.rounds)
    # Between rounds, only the strategies that consult their model need a new one.
    to_fit = [[name for name in names if name in _NEED_A_MODEL or done == rounds[-1]] for done in rounds]
    work = np.cumsum([1, *map(len, to_fit)])
    marks = pairwise(work / work[-1])

    if so_far:
        first, models = so_far.first[None], {name: ensemble[None] for name, ensemble in so_far.after.items()}
    else:
        first_log = uniform(100 + draws[:, None], np.arange(1, setup.first_nudges + 1))
        nudges = -setup.log_range + 2 * setup.log_range * first_log
        first, models = fit_ensembles(nudges, draws, portion(progress, 0, 1 / work[-1])), {}
    tried = {name: models.get(name, first).nudges for name in names}
    for done, fitted, share in zip(rounds, to_fit, marks, strict=True):
        for name, log in tried.items():
            tried[name] = np.hstack([log, _pick(name, setup, draws, done, log, models.get(name, first))])
        if fitted:
            logs = np.array([tried[name] for name in fitted])
            stack = fit_ensembles(logs, draws, portion(progress, *share))
            models = {name: stack[place] for place, name in enumerate(fitted)}
    return first, models


def draws_of(seeds: Sequence[int]) -> Integers:
    """The lesson's E at each seed, as `play` and `fit_ensembles` take them."""
    return np.array([wrapped(seed) for seed in seeds]) + _FIRST_DRAW


def spend_each(
    seeds: Sequence[int], names: Sequence[str] | None = None, progress: Progress = no_progress, **settings: Any
) -> list[Spending]:
    """`spend` at each of many seeds, trained in one batch."""
    require_list("seeds", seeds, 0)
    setups = [replace(SpendSetup(**settings), seed=seed) for seed in seeds]
    if not setups:
        return []
    setup, draws = setups[0], draws_of(seeds)
    first, after = play(setup, draws, setup.strategies if names is None else names, progress)
    if names is None and 0 < setup.own_rounds < setup.rounds:
        after |= play(replace(setup, rounds=setup.own_rounds), draws, ["own"])[1]
    return [Spending(each, first[i], {name: after[name][i] for name in after}) for i, each in enumerate(setups)]


def spend_more(so_far: Spending, names: Sequence[str], progress: Progress = no_progress, **changes: Any) -> Spending:
    """Go on to more `rounds`. The named strategies must have played all of those so far."""
    setup = replace(so_far.setup, **changes)
    _, after = play(setup, draws_of([setup.seed]), names, progress, so_far)
    return Spending(setup, so_far.first, {name: stack[0] for name, stack in after.items()})


def spend(names: Sequence[str] | None = None, progress: Progress = no_progress, **settings: Any) -> Spending:
    """Play `rounds` rounds of the named strategies, or of all that can play. The settings are SpendSetup's fields.

    The student's `own` strategy plays as many of the rounds as it has nudges for.
    """
    return spend_each([SpendSetup(**settings).seed], names, progress, **settings)[0]
