"""A set of XYZ cases held as arrays, and the exact worth of each choice in each."""

from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

import numpy as np

from ..arrays import Flags, Floats, Frozen, Integers, chunks
from . import risk, worlds
from .problem import Problem, solve
from .worlds import EXPERIMENTS, ORDERS, STOP

# Cases worked at a time: few enough for the tables to stay in the processor's cache.
_BLOCK = 2048
# Risks this close, in nats, differ only by rounding.
TIE = 1e-12


@dataclass(frozen=True, eq=False)
class Cases(Frozen):
    """Cases side by side. One with fewer worlds than the widest ends in worlds of weight 0."""

    joint: Floats  # (cases, 8)
    orders: Integers  # (cases, worlds): indexes ORDERS
    prior: Floats  # (cases, worlds)
    informative: Flags  # (cases,): otherwise a near tie
    test: Flags  # (cases,): otherwise for development

    def __len__(self) -> int:
        return len(self.joint)

    def __repr__(self) -> str:
        return f"<{len(self)} cases, {self.scored.sum()} of them scored>"

    def select(self, which: Any) -> "Cases":
        """The cases picked by a slice, a mask or a list of indexes."""
        return Cases(*(getattr(self, column.name)[which] for column in fields(self)))

    @property
    def scored(self) -> Flags:
        """The cases that count towards a score: informative, and in the test split."""
        return self.informative & self.test

    def orders_of(self, index: int) -> tuple[tuple[str, ...], ...]:
        """One case's worlds, each as its variables from first cause to last effect."""
        return tuple(ORDERS[order] for order in self.orders[index][self.prior[index] > 0])

    def problem(self, index: int) -> Problem:
        """One case (counted from 0) in full."""
        present = self.prior[index] > 0
        joint, orders = self.joint[index][None], self.orders[index][None, present]
        return solve(
            self.prior[index][present],
            worlds.answers(joint, orders)[0],
            worlds.outcome_tables(joint, orders)[0],
            worlds=[" → ".join(order) for order in self.orders_of(index)],
            experiments=[f"do({experiment})" for experiment in EXPERIMENTS],
            outcomes=[experiment.outcomes for experiment in EXPERIMENTS],
        )

    @cached_property
    def choice_risks(self) -> Floats:
        """The exact risk left by each of CHOICES, STOP included. Shape (cases, 4)."""
        risks = np.empty((len(self), STOP + 1))
        for block in chunks(len(self), _BLOCK):
            joint, orders, prior = self.joint[block], self.orders[block], self.prior[block]
            answers = worlds.answers(joint, orders)
            risks[block, :STOP] = risk.risks_after(prior, answers, worlds.outcome_tables(joint, orders))
            risks[block, STOP] = risk.risk_now(prior, answers)
        risks.setflags(write=False)
        return risks

    @property
    def risks(self) -> Floats:
        """The exact risk after each of EXPERIMENTS. Shape (cases, 3)."""
        return self.choice_risks[:, :STOP]

    @property
    def risk_now(self) -> Floats:
        """The risk before any experiment, which STOP leaves. Shape (cases,)."""
        return self.choice_risks[:, STOP]

    @cached_property
    def against_chance(self) -> Floats:
        """The score of each of CHOICES: its risk less the mean risk of the experiments. Shape (cases, 4)."""
        scores = self.choice_risks - self.risks.mean(axis=1, keepdims=True)
        scores.setflags(write=False)
        return scores

    @cached_property
    def is_best(self) -> Flags:
        """For each of CHOICES, whether no experiment leaves less risk. Shape (cases, 4)."""
        flags = self.choice_risks <= self.risks.min(axis=1, keepdims=True) + TIE
        flags.setflags(write=False)
        return flags

    @cached_property
    def world_information(self) -> Floats:
        """I(W; O) for each of EXPERIMENTS. Shape (cases, 3)."""
        nats = np.empty((len(self), STOP))
        for block in chunks(len(self), _BLOCK):
            tables = worlds.outcome_tables(self.joint[block], self.orders[block])
            nats[block] = risk.world_information(self.prior[block], tables)
        nats.setflags(write=False)
        return nats
