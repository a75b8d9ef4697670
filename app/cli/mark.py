"""`nudgelab mark`: marks for whatever work the students' links hold."""

import argparse
import json
from pathlib import Path

from ...sim.choice import standard_cases
from ..classroom.assignment import read_assigned
from ..classroom.gradebook import read_gradebook, roster_in, with_marks
from ..classroom.hand_ins import read_hand_ins
from ..classroom.marks import kinds_in, mark_class
from ..classroom.report import as_csv, as_text
from ..classroom.students import read_student_table
from ..errors import UserError
from ..files.writing import check_writable, write_whole
from ..lessons.cases.deck import read_deck
from ..lessons.responses import read_number
from ..page.lessons import built_in, load_lesson
from .arguments import add_column_flags, add_lesson_flag, columns_picked, file_ending, progress_counter


def _tolerance(text: str) -> float:
    if (tolerance := read_number(text)) is None or not 0 < tolerance <= 1:
        raise argparse.ArgumentTypeError(f"allows a number above 0 and up to 1, not {text[:40]!r}")
    return tolerance


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=Path, metavar="HANDINS", help="a student and a link in each row, as CSV or .xlsx")
    parser.add_argument(
        "--assigned", type=Path, metavar="OUT.csv", help="what assign wrote, to match each row to a student"
    )
    parser.add_argument("--cases", type=Path, metavar="FILE.json", help="your own deck, if the page had one")
    parser.add_argument(
        "--tolerance",
        type=_tolerance,
        default=(usual := built_in("homework").steps[0].within),
        metavar="X",
        help=f"how far one of the three slopes may be from the key, in m per m/s (default {usual})",
    )
    add_lesson_flag(parser, "that the students answered")
    add_column_flags(parser)
    parser.add_argument("--json", action="store_true", help="print JSON, with every answer and its key")
    parser.add_argument("--csv", type=file_ending(".csv"), metavar="MARKS.csv", help="also write the marks")
    parser.add_argument(
        "--into",
        type=Path,
        metavar="GRADEBOOK",
        help="make the --csv file this exported gradebook, with the marks added",
    )
    parser.add_argument("--force", action="store_true", help="replace the --csv file if it exists")
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> None:
    output, picked = arguments.csv, columns_picked(arguments)
    if output:
        inputs = [arguments.file, arguments.assigned, arguments.cases, arguments.into, arguments.lesson_file]
        check_writable(output, force=arguments.force, inputs=inputs)
    elif arguments.into:
        raise UserError("--into leaves the gradebook as it is; add --csv OUT.csv for the copy with the marks")
    lesson = load_lesson(arguments.lesson_file) if arguments.lesson_file else None
    gradebook = read_gradebook(arguments.into) if arguments.into else None
    roster = None
    if arguments.assigned:
        roster = read_assigned(arguments.assigned)
    elif gradebook:
        roster = roster_in(gradebook)
    hand_ins = read_hand_ins(read_student_table(arguments.file, picked), kinds_in, picked, roster)
    cases = read_deck(arguments.cases) if arguments.cases else standard_cases()
    progress = progress_counter("Working out the answers")
    report = mark_class(hand_ins, cases, roster, arguments.tolerance, progress, lesson)
    if output:
        write_whole(output, with_marks(gradebook, roster, report) if gradebook and roster else as_csv(report))
    print(json.dumps(report) if arguments.json else as_text(report))
