"""The `nudgelab cases` commands. Importing this is cheap: the work is imported only when a command runs."""

import argparse
from collections.abc import Callable
from pathlib import Path

from .limits import MOST_CASES

MOST_SEED = 999_999


def add_arguments(parser: argparse.ArgumentParser) -> None:
    """Add `make` and `score`, each with its `run`."""
    commands = parser.add_subparsers(required=True, metavar="{make,score}")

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
    make.add_argument("--seed", type=_whole_number(0, MOST_SEED), default=0, metavar="N", help="(default 0)")
    make.add_argument(
        "--split", choices=("test", "development"), default="test", help="only test cases are scored (default test)"
    )
    make.add_argument("--force", action="store_true", help="replace the file if it exists")
    make.set_defaults(run=_make)


def _whole_number(lowest: int, highest: int) -> Callable[[str], int]:
    def whole_number(text: str) -> int:
        if not (text.isdecimal() and lowest <= int(text) <= highest):
            raise argparse.ArgumentTypeError(f"{text!r} is not a whole number from {lowest} to {highest}")
        return int(text)

    return whole_number


def _make(arguments: argparse.Namespace) -> None:
    from ...sim.choice import make_cases
    from ..files import check_writable
    from .casefile import write_cases

    check_writable(arguments.file, force=arguments.force)  # before the search, which can take seconds
    cases = make_cases(arguments.count, arguments.seed, test=arguments.split == "test")
    about = f"nudgelab cases make --count {arguments.count} --seed {arguments.seed} --split {arguments.split}"
    write_cases(arguments.file, cases, about=about, force=arguments.force)
    informative = int(cases.informative.sum())
    print(f"Wrote {arguments.file}: {informative:,} informative and {len(cases) - informative:,} near-tie cases.")
