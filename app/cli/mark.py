"""`nudgelab mark`: marks for whatever work the students' links hold."""

import argparse
import json
from pathlib import Path

from ...sim.choice import standard_cases
from ..classroom.assignment import read_assigned
from ..classroom.columns import add_column_flags, columns_picked
from ..classroom.gradebook import as_csv, as_text
from ..classroom.hand_ins import is_link_heading, read_hand_ins
from ..classroom.marks import kinds_in, mark_class
from ..classroom.register import Register
from ..classroom.students import read_student_table
from ..classroom.work import TOLERANCE
from ..errors import UserError
from ..files import check_writable, write_whole
from ..views.experiments.deck import read_deck
from ..views.homework.slopes import read_slope
from .arguments import file_ending, progress_counter


def _tolerance(text: str) -> float:
    if (tolerance := read_slope(text)) is None or not 0 < tolerance <= 1:
        raise argparse.ArgumentTypeError(f"allows a number above 0 and up to 1, not {text[:40]!r}")
    return tolerance


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="HANDINS", help="a student and a link in each row, as CSV or .xlsx")
    parser.add_argument(
        "--assigned", type=Path, metavar="OUT.csv", help="what assign wrote, to name who is missing or in another world"
    )
    parser.add_argument("--cases", type=Path, metavar="FILE.json", help="your own deck, if the page had one")
    parser.add_argument(
        "--tolerance",
        type=_tolerance,
        default=TOLERANCE,
        metavar="X",
        help=f"how far a right slope may be from the key, in m per m/s (default {TOLERANCE})",
    )
    add_column_flags(parser)
    parser.add_argument("--json", action="store_true", help="print JSON, with every answer and its key")
    parser.add_argument("--csv", type=file_ending(".csv"), metavar="MARKS.csv", help="also write a gradebook")
    parser.add_argument("--force", action="store_true", help="replace the --csv file if it exists")
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> None:
    if output := arguments.csv:
        inputs = filter(None, (arguments.file, arguments.assigned, arguments.cases))
        if output.exists() and any(path.exists() and output.samefile(path) for path in inputs):
            raise UserError(f"{output} is one of the inputs; give --csv another name")
        check_writable(output, force=arguments.force)
    picked = columns_picked(arguments)
    hand_ins = read_hand_ins(read_student_table(arguments.file, picked, is_link_heading), kinds_in, picked, kinds_in)
    register = Register(read_assigned(arguments.assigned) if arguments.assigned else {})
    cases = read_deck(arguments.cases) if arguments.cases else standard_cases()
    report = mark_class(hand_ins, cases, register, arguments.tolerance, progress_counter("Running tours and games"))
    if output:
        write_whole(output, as_csv(report))
    print(json.dumps(report) if arguments.json else as_text(report))
