"""A model's run, and what it shows beyond the score: labels, unreadable replies, steps and calculator use."""

from dataclasses import dataclass, field
from pathlib import Path
from statistics import fmean
from typing import Any

from ...sim.choice import STOP, Answers, Cases
from ...sim.choice.cases import TIE
from ..errors import UserError
from ..files.reading import quoted
from .steps import Steps
from .trial import Trial


@dataclass(frozen=True)
class Reply:
    case: int  # counted from 0
    epoch: int
    trial: Trial
    read: int | None  # the choice in the text; None if unreadable
    steps: Steps = field(default_factory=dict)
    left_out: frozenset[str] = frozenset()  # the kinds of number in `steps` that enter no mean
    # The label that each well-formed calculator call was answered about; None if refused.
    calls: list[str | None] = field(default_factory=list)
    wrong_argument_calls: int = 0
    cut_short: bool = False
    changed: bool = False  # the log recorded another reading
    earlier_prompt: bool = False

    @property
    def choice(self) -> int:
        return STOP if self.read is None else self.read

    @property
    def label(self) -> str:
        return self.trial.label(self.choice)


@dataclass(frozen=True)
class Run:
    path: Path
    model: str
    replies: list[Reply]

    @property
    def answers(self) -> Answers:
        return Answers([reply.case for reply in self.replies], [reply.choice for reply in self.replies])

    def lowest_asked(self, cases: Cases) -> Answers:
        """In each case, the experiment of lowest risk among those that the calculator gave, or STOP if it gave none."""
        choices = []
        for reply in self.replies:
            asked = [reply.trial.experiments[label] for label in reply.calls if label]
            choices.append(min(asked, key=cases.risks[reply.case].__getitem__, default=STOP))
        return Answers(self.answers.cases, choices)


def check_saved(name: str, saved: Any, exact: float) -> None:
    """Refuse a value in a log or a ledger that differs from the recomputed one by more than rounding."""
    if not isinstance(saved, int | float):
        raise UserError(f"the saved {name} is {quoted(saved)}, which is not a number")
    if not abs(saved - exact) <= TIE:
        raise UserError(f"mismatch: the saved {name} is {saved:.13f}, but it recomputes to {exact:.13f}")


def summarise(run: Run, cases: Cases) -> dict[str, Any]:
    """Plain values for the report. Like the score, they cover the informative test cases unless named otherwise."""
    trial, is_scored = run.replies[0].trial, cases.scored
    scored = [reply for reply in run.replies if is_scored[reply.case]]
    unscored = [reply for reply in run.replies if not is_scored[reply.case]]
    unreadable = [reply.case + 1 for reply in scored if reply.read is None]
    summary = {
        "log": str(run.path),
        "model": run.model,
        "condition": trial.condition,
        "by_label": _by_label(scored, trial),
        "unreadable": len(unreadable),
        "unreadable_cases": sorted(set(unreadable)),
        "cut_short": sum(reply.cut_short for reply in scored),
        "changed": sum(reply.changed for reply in scored),
        "earlier_prompt": any(reply.earlier_prompt for reply in run.replies),
    }
    if unscored:
        summary["unscored_by_label"] = _by_label(unscored, trial)
    if trial.condition == "steps":
        summary["steps"] = {kind: _step_errors(scored, kind) for kind in run.replies[0].steps}
    if trial.condition == "calculator":
        summary["calculator"] = _calculator_use(scored, trial)
    return summary


def _by_label(replies: list[Reply], trial: Trial) -> dict[str, int]:
    return {label: sum(reply.label == label for reply in replies) for label in trial.options}


def _step_errors(replies: list[Reply], kind: str) -> dict[str, Any]:
    """As in the paper, each case weighs the same, however many worlds it has."""
    means, given = [], 0
    for reply in replies:
        errors = [abs(number - exact) for number, exact in reply.steps[kind] if number is not None]
        given += len(errors)
        if errors and kind not in reply.left_out:
            means.append(fmean(errors))
    return {
        "mean_absolute_error": fmean(means) if means else None,
        "replies": len(replies),
        "left_out": len(replies) - len(means),
        "given": given,
        "asked": sum(len(reply.steps[kind]) for reply in replies),
    }


def _calculator_use(replies: list[Reply], trial: Trial) -> dict[str, Any]:
    unasked = [reply.label for reply in replies if reply.label not in reply.calls]
    wrong_argument = sum(reply.wrong_argument_calls for reply in replies)
    return {
        "calls": sum(len(reply.calls) for reply in replies) + wrong_argument,
        "refused": sum(reply.calls.count(None) for reply in replies) + wrong_argument,
        "wrong_argument": wrong_argument,
        "asked": {label: sum(label in reply.calls for reply in replies) for label in trial.experiments},
        "chosen_unasked": {label: unasked.count(label) for label in trial.experiments},
    }
