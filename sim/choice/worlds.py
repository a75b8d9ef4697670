"""Causal orders of three binary variables, and what each predicts under an intervention.

A joint table lists XYZ = 000, 001, …, 111. In a world, each variable's mechanism is its conditional given all that come
before it, so do(V = c) turns the table into p(x, y, z) / p(v | what comes before V) on the four cells with V = c.
"""

from itertools import permutations, product
from typing import NamedTuple

import numpy as np

from ..arrays import Floats, Integers

VARIABLES = ("X", "Y", "Z")
ORDERS: tuple[tuple[str, ...], ...] = tuple(permutations(VARIABLES))
CELLS = np.array(list(product((0, 1), repeat=3)))
CELLS.setflags(write=False)
CELL_NAMES = tuple(f"X={x} Y={y} Z={z}" for x, y, z in CELLS)


class Intervention(NamedTuple):
    """do(target = value). It prints as `X=0`."""

    target: str
    value: int

    def __str__(self) -> str:
        return f"{self.target}={self.value}"

    @property
    def cells(self) -> Integers:
        """The four cells of the joint table that can still come up."""
        return np.flatnonzero(CELLS[:, VARIABLES.index(self.target)] == self.value)

    @property
    def outcomes(self) -> tuple[str, ...]:
        """Those cells by name, such as `X=0 Y=1 Z=0`."""
        return tuple(CELL_NAMES[cell] for cell in self.cells)


EXPERIMENTS = (Intervention("X", 0), Intervention("Y", 0), Intervention("Y", 1))
QUESTION = Intervention("X", 1)

# A choice is an index into CHOICES: an experiment, or STOP.
CHOICES = (*map(str, EXPERIMENTS), "stop")
STOP = len(EXPERIMENTS)


def intervene(joint: Floats, orders: Integers, intervention: Intervention) -> Floats:
    """P(o | do(intervention), w) over `intervention.cells`.

    joint is (cases, 8), orders is (cases, worlds) and indexes ORDERS. Shape (cases, worlds, 4).
    """
    cells = intervention.cells
    causes = [order[: order.index(intervention.target)] for order in ORDERS]
    of_causes = _marginals(joint, causes, cells)
    with_target = _marginals(joint, [(*before, intervention.target) for before in causes], cells)
    # Dividing first keeps every ratio at most 1, however small a cell is.
    in_every_order = joint[:, None, cells] / with_target * of_causes
    return in_every_order[np.arange(len(joint))[:, None], orders]


def outcome_tables(joint: Floats, orders: Integers) -> Floats:
    """P(o | a, w) for each of EXPERIMENTS. Shape (cases, 3, worlds, 4)."""
    return np.stack([intervene(joint, orders, experiment) for experiment in EXPERIMENTS], axis=1)


def answers(joint: Floats, orders: Integers) -> Floats:
    """q_w = P(Z = 1 | do(X = 1)). Shape (cases, worlds)."""
    z_is_one = CELLS[QUESTION.cells, VARIABLES.index("Z")].astype(np.float64)
    return np.einsum("cwo,o->cw", intervene(joint, orders, QUESTION), z_is_one)


def mechanism(joint: Floats, order: tuple[str, ...], variable: str, cells: Integers) -> Floats:
    """The chance of the variable's value in each of these cells, given all that come before it. `joint` is (8,)."""
    causes = order[: order.index(variable)]
    with_it, without_it = _marginals(joint[None], [(*causes, variable), causes], cells)[0]
    return with_it / without_it


def _marginals(joint: Floats, groups: list[tuple[str, ...]], cells: Integers) -> Floats:
    """The chance that each group of variables takes its values in each cell. Shape (cases, groups, cells)."""
    ignored = np.array([[variable not in group for variable in VARIABLES] for group in groups])
    same = CELLS[:, None, None, :] == CELLS[cells]
    agrees = (same | ignored[:, None, :]).all(-1).reshape(len(CELLS), -1)
    return (joint @ agrees.astype(np.float64)).reshape(len(joint), len(groups), len(cells))
