"""The `nudgelab cases` commands. Importing this is cheap: the work is imported only when a command runs."""

import argparse
import json
from pathlib import Path
from typing import Any

from ..errors import UserError
from ..files.limits import MOST_CASES_IN_A_FILE, MOST_SEED
from ..files.writing import check_writable, write_whole
from .arguments import add_column_flags, columns_picked, file_ending, whole_number

_MAKE_DEFAULTS: dict[str, Any] = {"count": 450, "seed": 0, "split": "test"}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add `make`, `score` and `replay`, each with its `run`."""
    commands = parser.add_subparsers(required=True, metavar="{make,score,replay}")
    seed: dict[str, Any] = {"type": whole_number(0, MOST_SEED), "metavar": "N"}

    about = "write a seeded, balanced file of experiment-choice cases"
    make = commands.add_parser("make", help=about, description=about)
    make.add_argument("file", type=file_ending(".json"), metavar="FILE.json", help="the case file to write")
    make.add_argument(
        "--count",
        type=whole_number(1, MOST_CASES_IN_A_FILE),
        metavar="N",
        help=f"how many cases, up to {MOST_CASES_IN_A_FILE:,}; a multiple of 18 balances exactly (default 450)",
    )
    make.add_argument("--seed", **seed, help="the same seed and count give the same cases (default 0)")
    make.add_argument("--split", choices=("test", "development"), help="only test cases are scored (default test)")
    make.add_argument("--page", action="store_true", help="write the twelve cases that the page deals by default")
    make.add_argument("--force", action="store_true", help="replace the file if it exists")
    make.set_defaults(run=_make)

    about = "score the baselines on a case file, with a class's answers or language models' logs beside them"
    score = commands.add_parser("score", help=about, description=about)
    score.add_argument("file", type=Path, metavar="FILE.json", help="the case file")
    score.add_argument(
        "--answers",
        type=Path,
        metavar="ANSWERS.csv",
        help="a class's answers as CSV or .xlsx: their links, a column for each case, or student, case, choice",
    )
    add_column_flags(score)
    score.add_argument(
        "--logs",
        type=Path,
        nargs="+",
        action="extend",
        default=[],
        metavar="RUN.eval",
        help="saved Inspect logs; each after the first is also compared with the first (needs the llm extra)",
    )
    score.set_defaults(run=_score)

    about = "check and score the paper's own ledgers of studies v3 to v5, with no case file, model or extra"
    replay = commands.add_parser("replay", help=about, description=about)
    replay.add_argument(
        "ledgers",
        type=Path,
        nargs="+",
        metavar="LEDGER.jsonl",
        help="each after the first is also compared with the first",
    )
    replay.set_defaults(run=_replay)

    for command in score, replay:
        command.add_argument("--seed", **seed, default=0, help="seeds the resamples behind the intervals (default 0)")
        command.add_argument("--json", action="store_true", help="print JSON, unrounded and with every case's risks")
        command.add_argument("--csv", type=file_ending(".csv"), metavar="SCORES.csv", help="also write the scores")
        command.add_argument("--force", action="store_true", help="replace the --csv file if it exists")


def _make(arguments: argparse.Namespace) -> None:
    from ...sim.choice import make_cases, standard_cases
    from ..cases.casefile import write_cases

    given = {name: value for name in _MAKE_DEFAULTS if (value := getattr(arguments, name)) is not None}
    if arguments.page and given:
        raise UserError(f"--page writes the page's own twelve cases, so leave out --{' and --'.join(given)}")
    check_writable(arguments.file, force=arguments.force)  # before the search, which can take seconds
    if arguments.page:
        cases, about = standard_cases(), "nudgelab cases make --page"
    else:
        count, seed, split = (_MAKE_DEFAULTS | given).values()
        cases = make_cases(count, seed, test=split == "test")
        about = f"nudgelab cases make --count {count} --seed {seed} --split {split}"
    write_cases(arguments.file, cases, about=about, force=arguments.force)
    informative = int(cases.informative.sum())
    print(f"Wrote {arguments.file}: {informative:,} informative and {len(cases) - informative:,} near-tie cases.")


def _score(arguments: argparse.Namespace) -> None:
    from ..scores.report import make_report

    if flag := {".eval": "--logs", ".csv": "--answers", ".xlsx": "--answers"}.get(arguments.file.suffix.lower()):
        raise UserError(f"name the case file first: nudgelab cases score FILE.json {flag} {arguments.file}")
    if arguments.file.suffix.lower() == ".jsonl":
        raise UserError(f"a ledger holds its own cases: nudgelab cases replay {arguments.file}")
    if arguments.csv:
        check_writable(
            arguments.csv, force=arguments.force, inputs=[arguments.file, arguments.answers, *arguments.logs]
        )
    report = make_report(arguments.file, arguments.answers, arguments.logs, arguments.seed, columns_picked(arguments))
    _show(arguments, report)


def _replay(arguments: argparse.Namespace) -> None:
    from ..scores.report import replay_report

    if arguments.csv:
        check_writable(arguments.csv, force=arguments.force, inputs=arguments.ledgers)
    _show(arguments, replay_report(arguments.ledgers, arguments.seed))


def _show(arguments: argparse.Namespace, report: dict[str, Any]) -> None:
    from ..scores.tables import as_csv, as_text

    if arguments.csv:
        write_whole(arguments.csv, as_csv(report))
    print(json.dumps(report) if arguments.json else as_text(report))
