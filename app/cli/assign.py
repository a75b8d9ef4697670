"""`nudgelab assign`: a homework link, with a world of its own, for each student."""

import argparse
from contextlib import suppress
from pathlib import Path
from urllib.parse import urlsplit

from ...sim import make_log
from ..classroom.assignment import link_to, log_name, other_columns, world_for
from ..classroom.columns import Columns
from ..classroom.page_url import check_page_url
from ..classroom.students import Names, read_student_table, text_in
from ..errors import UserError
from ..files.limits import MOST_SEED
from ..files.reading import printable
from ..files.writing import as_spreadsheet, check_writable, write_whole
from ..lessons.lesson import LOG_COLUMNS
from ..lessons.readouts import counted
from ..page.lessons import load_lesson
from .arguments import add_column_flags, add_lesson_flag, file_ending, whole_number
from .log import log_csv


def _address(text: str) -> str:
    with suppress(ValueError):
        parts = urlsplit(text := text.strip())
        if parts.scheme in ("http", "https") and parts.hostname and text.isprintable():
            return text.replace(" ", "%20")
    raise argparse.ArgumentTypeError(f"allows the page's address, from http:// or https://, not {text[:60]!r}")


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("roster", type=Path, metavar="ROSTER", help="the students, as CSV or .xlsx")
    parser.add_argument("file", type=file_ending(".csv"), metavar="OUT.csv", help="the students and their links")
    parser.add_argument("--url", type=_address, required=True, help="where students reach the served page or the site")
    parser.add_argument(
        "--seed",
        type=whole_number(0, MOST_SEED),
        default=0,
        metavar="N",
        help="another seed gives every student another world (default 0)",
    )
    parser.add_argument("--logs", type=Path, metavar="FOLDER", help="also write each student's log into this folder")
    add_lesson_flag(parser, "to assign in place of the three slopes")
    add_column_flags(parser, links=False)
    parser.add_argument("--force", action="store_true", help="replace files that exist")
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> None:
    file, folder, force = arguments.file, arguments.logs, arguments.force
    check_page_url(arguments.url)
    lesson = load_lesson(arguments.lesson_file) if arguments.lesson_file else None
    roster = read_student_table(arguments.roster, Columns(arguments.student_column))
    names = Names(roster, arguments.student_column, is_roster=True)
    if not (students := names.grouped()):
        raise UserError(f"{roster.path} has a header but no students")
    worlds = {name: world_for(name, arguments.seed) for name in students}
    check_writable(file, force=force, inputs=[roster.path, arguments.lesson_file])
    rows = [["student", "link"], *([name, link_to(arguments.url, world, lesson)] for name, world in worlds.items())]
    if folder:
        if folder.resolve() == file.resolve() or (folder.exists() and not folder.is_dir()):
            raise UserError(f"{folder} is a file; give --logs a folder")
        folder.mkdir(exist_ok=True)
        logs = [log_name(name) for name in worlds]
        for log in logs:
            check_writable(folder / log, force=force, inputs=[roster.path])
        for log, world in zip(logs, worlds.values(), strict=True):
            write_whole(folder / log, log_csv(make_log(**world), LOG_COLUMNS))
        rows = [[*row, log] for row, log in zip(rows, ["log", *logs], strict=True)]
    columns = other_columns(roster, names.columns())
    others = [columns.values(), *([text_in(hers[0], place) for place in columns] for hers in students.values())]
    write_whole(file, as_spreadsheet([*row, *more] for row, more in zip(rows, others, strict=True)))
    print(f"Wrote {counted(len(worlds), 'link')} to {file}" + (f", and each log to {folder}" if folder else ""))
    print(f"Each world is drawn from the student's {roster.names(names.columns())}.")
    if lesson and not lesson.name:
        print(f"The page at --url must be served or exported with --lesson {arguments.lesson_file} too.")
    for name, hers in students.items():
        if len(hers) > 1:
            print(f"{printable(name)} is in the roster {len(hers)} times, and has one link.")
    if urlsplit(arguments.url).hostname in ("localhost", "127.0.0.1", "::1"):
        print("These links work only on this computer. For a class, give --url the address that students reach.")
