"""Seeded, balanced sets of cases, found by drawing random tables and keeping those that qualify.

A table is p(x, y, z) ∝ exp(θ · features). The features are the seven products of the spins 2x − 1, 2y − 1 and 2z − 1.
"""

from collections.abc import Callable
from dataclasses import fields
from functools import cache
from itertools import combinations, permutations

import numpy as np

from ..arrays import Integers
from ..checks import require_whole
from .cases import Cases
from .worlds import CELLS, EXPERIMENTS, ORDERS, answers

THETA_BOUND = 1.2
SMALLEST_CELL = 0.0002
SMALLEST_ANSWER_SPAN = 0.08
# The rest are in nats.
SMALLEST_LEAD = 0.01  # of the best experiment, over the mean of the three
SMALLEST_SECOND_VALUE = 0.0001
NEAR_TIE_SPAN = 0.0001
CLEAR_QUESTION_GAP = 0.01  # between the question's favourite and the world's, in I(T; O)
CLEAR_WORLD_GAP = 0.02  # between the same two, in I(W; O)

# A draw's kind is the index of its best experiment, or one of these.
_NEAR_TIE = len(EXPERIMENTS)
_REJECTED = -1

_BATCH = 4096
_SPINS = 2.0 * CELLS - 1
_FEATURES = np.array([_SPINS[:, group].prod(axis=1) for size in (1, 2, 3) for group in combinations(range(3), size)])


def make_cases(count: int = 450, seed: int = 0, *, test: bool = True) -> Cases:
    """A shuffled set: a third near ties, half with two worlds, and each experiment best in a third of the rest.

    The shares are exact when `count` is a multiple of 18, and otherwise within one case. The development split
    (`test=False`) draws from another stream, so the two splits of one seed share no case.
    """
    slots = _slots(count, seed)
    kinds = np.where(slots % 3 == 2, _NEAR_TIE, (slots - slots // 3) % len(EXPERIMENTS))
    return _fill(np.random.default_rng([seed, test]), kinds, 2 + slots % 2, _kind, test)


def make_contrasting_cases(count: int, seed: int = 0) -> Cases:
    """Informative cases in which one experiment is clearly best for the question and another for the world.

    Each has three worlds, as two almost never give a clear contrast. Each experiment is best in a third of the set.
    """
    kinds = (_slots(count, seed) + seed) % len(EXPERIMENTS)
    return _fill(np.random.default_rng([seed, 2]), kinds, np.full(count, 3), _kind_if_contrasting, test=True)


@cache
def standard_cases() -> Cases:
    """The page's twelve cases: eight plain ones, three where the two kinds of information disagree, and a near tie.

    A student's link holds choices by position, so these cases and their order must never change.
    """
    drawn = make_cases(12)
    kinds = [drawn.select(drawn.informative), make_contrasting_cases(3), drawn.select(~drawn.informative)]
    together = Cases(*(np.concatenate([getattr(kind, column.name) for kind in kinds]) for column in fields(Cases)))
    return together.select([0, 8, 1, 2, 9, 3, 11, 4, 5, 10, 6, 7])


def _slots(count: int, seed: int) -> Integers:
    require_whole("count", count, 0)
    require_whole("seed", seed, 0)
    return np.arange(count)


def _kind(cases: Cases) -> Integers:
    lowest, second, highest = np.sort(cases.risks, axis=1).T
    leads = (lowest + second + highest) / 3 - lowest >= SMALLEST_LEAD
    informative = leads & (cases.risk_now - second >= SMALLEST_SECOND_VALUE)
    otherwise = np.where(highest - lowest <= NEAR_TIE_SPAN, _NEAR_TIE, _REJECTED)
    return np.where(informative, cases.risks.argmin(axis=1), otherwise)


def _kind_if_contrasting(cases: Cases) -> Integers:
    rows, risks, taught = np.arange(len(cases)), cases.risks, cases.world_information
    for_question, for_world = risks.argmin(axis=1), taught.argmax(axis=1)
    clear = risks[rows, for_world] - risks[rows, for_question] >= CLEAR_QUESTION_GAP
    clear &= taught[rows, for_world] - taught[rows, for_question] >= CLEAR_WORLD_GAP
    return np.where(clear, _kind(cases), _REJECTED)


def _fill(
    rng: np.random.Generator, kinds: Integers, sizes: Integers, kind_of: Callable[[Cases], Integers], test: bool
) -> Cases:
    """Find a case for each slot, of that slot's kind and number of worlds, and shuffle the slots."""
    count, widest = len(kinds), sizes.max(initial=2)
    shuffle = rng.permutation(count)
    kinds, sizes = kinds[shuffle], sizes[shuffle]
    joint, orders = np.empty((count, len(CELLS))), np.zeros((count, widest), dtype=np.int64)
    for size in np.unique(sizes).tolist():
        order_lists = np.array(list(permutations(range(len(ORDERS)), size)), dtype=np.int64)
        waiting = [np.flatnonzero((sizes == size) & (kinds == kind)) for kind in range(_NEAR_TIE + 1)]
        while any(len(slots) for slots in waiting):
            drawn = _draw(rng, order_lists)
            drawn_kinds = kind_of(drawn)
            for kind, slots in enumerate(waiting):
                found = np.flatnonzero(drawn_kinds == kind)[: len(slots)]
                filled, waiting[kind] = slots[: len(found)], slots[len(found) :]
                joint[filled], orders[filled, :size] = drawn.joint[found], drawn.orders[found]
    prior = (np.arange(widest) < sizes[:, None]) / sizes[:, None]
    return Cases(joint, orders, prior, informative=kinds != _NEAR_TIE, test=np.full(count, test))


def _draw(rng: np.random.Generator, order_lists: Integers) -> Cases:
    """A batch of random cases with no tiny cell, whose worlds disagree on the answer."""
    joint = np.exp(rng.uniform(-THETA_BOUND, THETA_BOUND, (_BATCH, len(_FEATURES))) @ _FEATURES)
    joint /= joint.sum(axis=1, keepdims=True)
    orders = rng.choice(order_lists, _BATCH)
    kept = (joint.min(axis=1) >= SMALLEST_CELL) & (np.ptp(answers(joint, orders), axis=1) >= SMALLEST_ANSWER_SPAN)
    flags = np.ones(_BATCH, dtype=bool)
    return Cases(joint, orders, np.full(orders.shape, 1 / orders.shape[1]), flags, flags).select(kept)
