"""What a teacher says of a table's columns. Importing this is cheap."""

from typing import NamedTuple

STUDENT_FLAG, LINK_FLAG = "--student-column", "--link-column"


class Columns(NamedTuple):
    """Each is a heading, a part of one, or a number from 1. None leaves the column to be found."""

    student: str | None = None
    link: str | None = None
