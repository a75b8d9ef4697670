"""The flags that pick a table's columns. Importing this is cheap."""

import argparse
from typing import NamedTuple

STUDENT_FLAG, LINK_FLAG = "--student-column", "--link-column"


class Columns(NamedTuple):
    """Each is a heading, a part of one, or a number from 1. None leaves the column to be found."""

    student: str | None = None
    link: str | None = None


def add_column_flags(parser: argparse.ArgumentParser, *, links: bool = True) -> None:
    about = "the heading or number of the column of {}, where it cannot be found"
    parser.add_argument(STUDENT_FLAG, metavar="NAME", help=about.format("students"))
    if links:
        parser.add_argument(LINK_FLAG, metavar="NAME", help=about.format("links"))


def columns_picked(arguments: argparse.Namespace) -> Columns:
    return Columns(arguments.student_column, arguments.link_column)
