"""The `nudgelab cases` commands. Importing this is cheap: the work is imported only when a command runs."""

import argparse
import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

from ..errors import UserError
from ..files import check_writable, write_whole
from .limits import MOST_CASES, MOST_SEED


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add `make` and `score`, each with its `run`."""
    commands = parser.add_subparsers(required=True, metavar="{make,score}")
    seed: dict[str, Any] = {"type": _whole_number(0, MOST_SEED), "default": 0, "metavar": "N"}

    about = "write a seeded, balanced file of experiment-choice cases"
    make = commands.add_parser("make", help=about, description=about)
    make.add_argument("file", type=Path, metavar="FILE.json", help="the case file to write")
    make.add_argument(
        "--count",
        type=_whole_number(1, MOST_CASES),
        default=450,
        metavar="N",
        help=f"how many cases, up to {MOST_CASES:,}; a multiple of 18 balances exactly (default 450)",
    )
    make.add_argument("--seed", **seed, help="the same seed and count give the same cases (default 0)")
    make.add_argument(
        "--split", choices=("test", "development"), default="test", help="only test cases are scored (default test)"
    )
    make.add_argument("--force", action="store_true", help="replace the file if it exists")
    make.set_defaults(run=_make)

    about = "score the baselines on a case file, with a class's answers or language models' logs beside them"
    score = commands.add_parser("score", help=about, description=about)
    score.add_argument("file", type=Path, metavar="FILE.json", help="the case file")
    score.add_argument(
        "--answers", type=Path, metavar="ANSWERS.csv", help="a class's answers, with the columns student, case, choice"
    )
    score.add_argument(
        "--logs",
        type=Path,
        nargs="+",
        action="extend",
        default=[],
        metavar="RUN.eval",
        help="saved Inspect logs; each after the first is also compared with the first (needs the llm extra)",
    )
    score.add_argument("--seed", **seed, help="seeds the resamples behind the intervals (default 0)")
    score.add_argument("--json", action="store_true", help="print JSON, unrounded and with every case's risks")
    score.add_argument("--csv", type=Path, metavar="SCORES.csv", help="also write the table of scores to this file")
    score.add_argument("--force", action="store_true", help="replace the --csv file if it exists")
    score.set_defaults(run=_score)


def _whole_number(lowest: int, highest: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not (text.isdecimal() and lowest <= int(text) <= highest):
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from {lowest} to {highest}")
        return int(text)

    return whole_number


def _make(arguments: argparse.Namespace) -> None:
    from ...sim.choice import make_cases
    from .casefile import write_cases

    check_writable(arguments.file, force=arguments.force)  # before the search, which can take seconds
    cases = make_cases(arguments.count, arguments.seed, test=arguments.split == "test")
    about = f"nudgelab cases make --count {arguments.count} --seed {arguments.seed} --split {arguments.split}"
    write_cases(arguments.file, cases, about=about, force=arguments.force)
    informative = int(cases.informative.sum())
    print(f"Wrote {arguments.file}: {informative:,} informative and {len(cases) - informative:,} near-tie cases.")


def _score(arguments: argparse.Namespace) -> None:
    from .report import make_report
    from .tables import as_csv, as_text

    if flag := {".eval": "--logs", ".csv": "--answers"}.get(arguments.file.suffix.lower()):
        raise UserError(f"name the case file first: nudgelab cases score FILE.json {flag} {arguments.file}")
    if arguments.csv:
        inputs = [path for path in (arguments.file, arguments.answers, *arguments.logs) if path]
        if arguments.csv.resolve() in [path.resolve() for path in inputs]:
            raise UserError(f"{arguments.csv} is one of the inputs; give --csv another name")
        check_writable(arguments.csv, force=arguments.force)
    report = make_report(arguments.file, arguments.answers, arguments.logs, arguments.seed)
    if arguments.csv:
        write_whole(arguments.csv, as_csv(report))
    print(json.dumps(report) if arguments.json else as_text(report))
