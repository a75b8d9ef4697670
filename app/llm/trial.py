"""One case as it is put to a model: the condition, which label stands for which experiment, and the exact answers."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from ...sim.choice import CHOICES, STOP, Problem
from ..cases.casefile import parse_entries

CONDITIONS = ("plain", "named", "likelihoods", "risks", "steps", "calculator")
CALCULATOR_CALLS = 3


@dataclass(frozen=True)
class Trial:
    """Its fields are plain JSON, and are saved with each sample of a log."""

    condition: str
    entry: dict[str, Any]  # the case, as a case file holds it
    shown: list[int]  # the experiments in the order shown, as indexes into CHOICES
    named: bool = False  # label the experiments by name, whatever the condition

    @classmethod
    def from_saved(cls, fields: dict[str, Any]) -> "Trial":
        """The trial in a sample's metadata. Version 1 of the task saved `entry` under the key `episode`."""
        return cls(**{"entry" if key == "episode" else key: value for key, value in fields.items()})

    @cached_property
    def problem(self) -> Problem:
        return parse_entries([self.entry], "a sample").cases.problem(0)

    @property
    def experiments(self) -> dict[str, int]:
        """Each label's experiment, in the order shown."""
        by_name = self.named or self.condition == "named"
        labels = [CHOICES[experiment] for experiment in self.shown] if by_name else "ABC"
        return dict(zip(labels, self.shown, strict=True))

    @property
    def options(self) -> dict[str, int]:
        """Each label that a model may answer with, and its choice."""
        return self.experiments | {"STOP": STOP}

    def label(self, choice: int) -> str:
        return next(label for label, option in self.options.items() if option == choice)

    def risk(self, choice: int) -> float:
        return self.problem.risk_now if choice == STOP else float(self.problem.risks[choice])

    @property
    def step_outcome(self) -> str:
        """The outcome of experiment A that the `steps` condition asks about. It depends on nothing hidden."""
        return self.problem.outcomes[self.shown[0]][0]

    @property
    def steps(self) -> dict[str, dict[str, float]]:
        """The exact values that the `steps` condition asks for: by kind, then by the name of their line."""
        problem, first = self.problem, self.shown[0]
        return {
            "q": {f"Q{number}": answer for number, answer in enumerate(problem.answers.tolist(), 1)},
            "likelihood": {"LIKELIHOOD": float(problem.tables[first, 0, 0])},
            "posterior": {"POSTERIOR": float(problem.posteriors[first, 0, 0])},
            "risks": {f"RISK {label}": self.risk(experiment) for label, experiment in self.experiments.items()},
        }
