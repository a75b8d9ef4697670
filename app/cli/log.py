"""`nudgelab log`: the log as CSV."""

import argparse
from collections.abc import Sequence

from ...sim import Log, make_log
from ..files.writing import check_writable, write_whole
from ..settings.lesson import LogSettings
from ..settings.parameters import names_of, pick
from ..views.download import COLUMNS, FURTHER_COLUMNS
from .arguments import file_ending
from .settings import add_settings, settings_given


def log_csv(log: Log, names: Sequence[str] = COLUMNS) -> str:
    """Every number is written in full, so that a regression on the file gives the widget's own readouts."""
    columns = [map(repr, (getattr(log, name) + 0.0).tolist()) for name in names]
    rows = zip(map(str, range(log.setup.episodes)), *columns, strict=True)
    return "\n".join([",".join(["episode", *names]), *map(",".join, rows), ""])


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_settings(parser, names_of(LogSettings))
    parser.add_argument("file", type=file_ending(".csv", ".txt"), metavar="FILE.csv")
    parser.add_argument("--wind", dest="with_wind", action="store_true", help="include the hidden wind")
    parser.add_argument("--all-columns", action="store_true", help="include the dice and the later velocity")
    parser.add_argument("--force", action="store_true", help="replace the file if it exists")
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> None:
    check_writable(arguments.file, force=arguments.force)
    log = make_log(**pick(settings_given(arguments), names_of(LogSettings)))
    names: list[str] = list(COLUMNS)
    if arguments.with_wind:
        names.append("wind")
    if arguments.all_columns:
        names += FURTHER_COLUMNS
    write_whole(arguments.file, log_csv(log, names))
    print(f"Wrote {log.setup.episodes:,} episodes to {arguments.file}")
