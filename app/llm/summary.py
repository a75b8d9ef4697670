"""A model's run, and what it shows beyond the score: labels, unreadable replies, steps and calculator use."""

from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

from ...sim.choice import STOP, Answers, Cases
from .replies import read_number
from .trial import Trial


@dataclass(frozen=True)
class Reply:
    case: int  # counted from 0
    epoch: int
    trial: Trial
    text: str
    read: int | None  # the choice in the text; None if unreadable
    calls: list[str | None]  # the label that each calculator call was answered about; None if refused
    cut_short: bool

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
    }
    if unscored:
        summary["unscored_by_label"] = _by_label(unscored, trial)
    if trial.condition == "steps":
        summary["steps"] = {kind: _step_errors(scored, kind) for kind in trial.steps}
    if trial.condition == "calculator":
        summary["calculator"] = _calculator_use(scored, trial)
    return summary


def _by_label(replies: list[Reply], trial: Trial) -> dict[str, int]:
    return {label: sum(reply.label == label for reply in replies) for label in trial.options}


def _step_errors(replies: list[Reply], kind: str) -> dict[str, Any]:
    pairs = [
        (read_number(reply.text, name), exact) for reply in replies for name, exact in reply.trial.steps[kind].items()
    ]
    errors = [abs(given - exact) for given, exact in pairs if given is not None]
    return {"mean_absolute_error": fmean(errors) if errors else None, "given": len(errors), "asked": len(pairs)}


def _calculator_use(replies: list[Reply], trial: Trial) -> dict[str, Any]:
    unasked = [reply.label for reply in replies if reply.label not in reply.calls]
    return {
        "calls": sum(len(reply.calls) for reply in replies),
        "refused": sum(reply.calls.count(None) for reply in replies),
        "asked": {label: sum(label in reply.calls for reply in replies) for label in trial.experiments},
        "chosen_unasked": {label: unasked.count(label) for label in trial.experiments},
    }
