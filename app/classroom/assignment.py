"""A world for each student, the link that opens it, and the name of her log."""

import hashlib
import re
import unicodedata
from collections import Counter
from pathlib import Path
from typing import NamedTuple
from urllib.parse import parse_qsl, urlencode, urlsplit

from ..errors import UserError
from ..page.links import read_link
from ..page.schema import DEFAULTS, SPECS
from ..settings.lesson import LogSettings
from ..settings.parameters import Values, pick
from ..settings.text import as_text, every_value
from ..views.homework import WORLD
from .columns import Columns
from .hand_ins import is_link_heading
from .pasted import queries_in
from .sheets import tidy
from .students import Student, key_of, other_identifiers, read_student_table, students_in

RANGES = {"friction": (0.2, 0.9), "gust": (0.2, 0.5), "cancel": (0.5, 1.8), "noise": (0.1, 0.25)}
_STEPS = {
    name: [value for value in every_value(LogSettings.param[name]) if least <= value <= most]
    for name, (least, most) in RANGES.items()
} | {"seed": range(1, SPECS["seed"]["max"] + 1)}
_HIDDEN = ["answers", "wind", *WORLD]


class Roster(NamedTuple):
    names: Counter[str]  # each student, in the roster's order, with her number of rows
    headings: list[str]  # of the other columns that say who she is
    cells: dict[str, list[str]]  # hers in those columns


def read_roster(path: Path, student_column: str | None) -> Roster:
    table = read_student_table(path, Columns(student_column), lambda heading: False)
    others = other_identifiers(table, student_column)
    roster = Roster(Counter(), list(others.values()), {})
    for student, row in students_in(table, student_column):
        if not student.name:
            raise table.fault(
                row, "the student is missing; fill in the name, or pick another column with --student-column"
            )
        roster.names[student.name] += 1
        roster.cells.setdefault(student.name, [tidy(row.cells[place]) for place in others])
    if not roster.names:
        raise UserError(f"{path} has a header but no students")
    return roster


def world_for(student: str, seed: int) -> Values:
    """It follows from these two alone, so that no other row of the roster, and no library's generator, can move it."""
    number = int.from_bytes(hashlib.sha256(f"{seed}:{key_of(student)}".encode()).digest())
    world = pick(DEFAULTS, WORLD)
    for name, steps in _STEPS.items():
        number, place = divmod(number, len(steps))
        world[name] = steps[place]
    return world


def link_to(url: str, world: Values) -> str:
    """The link names the whole world and the place, since the page's own defaults may not be the lesson's."""
    ours = {"view": "homework", "plot": "", "step": 0, **world, "hide": _HIDDEN}
    parts = urlsplit(url)
    query = urlencode({name: as_text(value) for name, value in ours.items()}, safe=",")
    if parts.query:
        query = f"{parts.query}&{query}"
    return parts._replace(path=parts.path or "/", query=query).geturl()


def read_assigned(path: Path) -> dict[Student, Values]:
    """Each student's world, from the file that `nudgelab assign` wrote."""
    table = read_student_table(path, Columns(), is_link_heading)
    if not table.where("link".__eq__):
        raise UserError(f'{path} has no column "link"; give --assigned the file of links that nudgelab assign wrote')
    place, worlds = table.column("link"), {}
    for student, row in students_in(table):
        values, refused = read_link(parse_qsl("".join(queries_in(row.cells[place])[-1:])))
        if values["view"] != "homework" or refused or not student.name:
            raise table.fault(row, "this is not a student and a link as nudgelab assign writes them")
        worlds[student] = pick(values, WORLD)
    return worlds


def log_name(student: str) -> str:
    """Safe on any file system. The digest keeps apart those whose names reduce to the same letters."""
    letters = unicodedata.normalize("NFKD", key_of(student)).encode("ascii", "ignore").decode()
    stem = "-".join(re.findall("[a-z0-9]+", letters))[:40].strip("-") or "student"
    return f"{stem}-{hashlib.sha256(key_of(student).encode()).hexdigest()[:10]}.csv"
