"""Everything that `nudgelab cases score` and `replay` find, as the plain values that `--json` prints."""

import sys
from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from ...sim.choice import CHOICES, Answers, Cases, Score, baselines, paired_difference, score
from ..cases.casefile import read_case_file
from ..classroom.case_answers import ClassAnswers, read_answers
from ..classroom.columns import Columns
from ..errors import UserError
from ..llm.ledgers import read_ledgers
from ..llm.summary import Run, summarise

Report = dict[str, Any]
_UNNAMED = Columns()


def make_report(
    case_path: Path, answers_path: Path | None, log_paths: list[Path], seed: int, columns: Columns = _UNNAMED
) -> Report:
    """Score the baselines, then the class and the language models' runs if there are any."""
    if log_paths and find_spec("inspect_ai") is None:
        raise UserError(
            "reading logs needs the llm extra; in a clone of nudgelab, run: "
            f'"{sys.executable}" -m pip install ".[llm]" '
            '(with no clone, install "inspect-ai<0.4" in its place)'
        )
    case_file = read_case_file(case_path)
    cases = case_file.cases
    report = _baselines_report(cases, seed)
    if answers_path:
        report |= _class_report(cases, read_answers(answers_path, cases, columns), seed)
    if log_paths:
        from ..llm.logs import read_run

        report |= _runs_report(cases, [read_run(path, cases) for path in log_paths], seed)
    return report | {"action_risks": case_file.action_risks.tolist()}


def replay_report(ledger_paths: list[Path], seed: int) -> Report:
    """Score the runs in the paper's ledgers, and the baselines on all their cases."""
    cases, runs = read_ledgers(ledger_paths)
    return _baselines_report(cases, seed) | _runs_report(cases, runs, seed) | {"action_risks": cases.risks.tolist()}


def _baselines_report(cases: Cases, seed: int) -> Report:
    risks = cases.risks[cases.scored]
    return {
        "cases": len(cases),
        "scored_cases": len(risks),
        "random_risk": float(risks.mean()) if len(risks) else None,
        "best_risk": float(risks.min(axis=1).mean()) if len(risks) else None,
        "baselines": [_entry(name, score(cases, choices, seed)) for name, choices in baselines(cases).items()],
    }


def _class_report(cases: Cases, read: ClassAnswers, seed: int) -> Report:
    students = read.by_student
    everyone = Answers(*(np.concatenate(column).astype(int) for column in zip(*students.values(), strict=True)))
    unscored = int(np.count_nonzero(~cases.scored[np.asarray(everyone.cases)]))
    return {
        "class": _entry("whole class", score(cases, everyone, seed)) | {"unscored_answers": unscored},
        "students": [_entry(name, score(cases, answers, seed)) for name, answers in students.items()],
        "notes": read.notes,
    }


def _runs_report(cases: Cases, runs: list[Run], seed: int) -> Report:
    differences = [paired_difference(cases, run.answers, runs[0].answers, seed) for run in runs[1:]]
    return {
        "runs": [_run_entry(f"run {number}", run, cases, seed) for number, run in enumerate(runs, 1)],
        "paired_differences": [
            {"name": f"run {number} minus run 1", **asdict(difference)}
            for number, difference in enumerate(differences, 2)
            if difference
        ],
    }


def _run_entry(name: str, run: Run, cases: Cases, seed: int) -> Report:
    entry = _entry(name, score(cases, run.answers, seed)) | summarise(run, cases)
    if "calculator" in entry:
        entry["calculator"]["lowest_asked"] = _entry(
            f"lowest that {name} asked for", score(cases, run.lowest_asked(cases), seed)
        )
    return entry


def _entry(name: str, result: Score | None) -> Report:
    """One chooser's row. One with no answer to a scored case keeps its row, with no score."""
    counts = result.counts if result else (0,) * len(CHOICES)
    # Resampling one case gives an interval of no width, which would read as certainty.
    has_interval = result is not None and result.cases > 1
    return {
        "name": name,
        "score": result and result.mean,
        "low": result.low if result and has_interval else None,
        "high": result.high if result and has_interval else None,
        "risk": result and result.risk,
        "best_choices": result.best_choices if result else 0,
        "answers": sum(counts),
        "by_meaning": dict(zip(CHOICES, counts, strict=True)),
    }
