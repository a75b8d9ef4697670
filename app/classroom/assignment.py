"""A world for each student, the link that opens it, and the name of her log."""

import hashlib
import re
import unicodedata
from pathlib import Path
from urllib.parse import parse_qsl, urlencode, urlsplit

from ..errors import UserError
from ..files.tables import Table, heading
from ..lessons.lesson import RANGES, WORLD, Lesson, start_of
from ..page.links import read_link
from ..page.schema import DEFAULTS, SPECS
from ..settings.lesson import LogSettings
from ..settings.parameters import Values, pick
from ..settings.text import as_text, every_value
from .columns import Columns
from .pasted import queries_in
from .roster import Roster
from .students import Names, identifying_columns, key_of, read_student_table, text_in

_STEPS = {
    name: [value for value in every_value(LogSettings.param[name]) if least <= value <= most]
    for name, (least, most) in RANGES.items()
} | {"seed": range(1, SPECS["seed"]["max"] + 1)}
_HIDDEN = ["answers", "wind", *WORLD]


def other_columns(roster: Table, named_by: list[int]) -> dict[int, str]:
    """Those that go with the links, so that `mark` knows a student by any of them, each with its heading there."""
    renamed = {"student": "name", "id": "student ID", "link": "roster link", "log": "roster log"}
    return {
        place: renamed.get(heading(roster.header.cells[place]), roster.header.cells[place])
        for place in identifying_columns(roster)
        if place not in named_by
    }


def world_for(student: str, seed: int) -> Values:
    """It follows from these two alone, so that no other row of the roster, and no library's generator, can move it."""
    number = int.from_bytes(hashlib.sha256(f"{seed}:{key_of(student)}".encode()).digest())
    world = pick(DEFAULTS, WORLD)
    for name, steps in _STEPS.items():
        number, place = divmod(number, len(steps))
        world[name] = steps[place]
    return world


def link_to(url: str, world: Values, lesson: Lesson | None = None) -> str:
    """The link names the whole world and the place, since the page's own defaults may not be the lesson's."""
    ours = {"view": "homework", "plot": "", "step": 0, **world, "hide": _HIDDEN}
    if lesson and lesson.name != "homework":
        ours |= {"view": "lesson", "step": 1, "lesson": lesson.name, "start": start_of(world), "quiz": True}
    parts = urlsplit(url)
    query = urlencode({name: as_text(value) for name, value in ours.items()}, safe=",")
    if parts.query:
        query = f"{parts.query}&{query}"
    return parts._replace(path=parts.path or "/", query=query).geturl()


def read_assigned(path: Path) -> Roster:
    """The students and their worlds, from the file that `nudgelab assign` wrote."""
    table = read_student_table(path, Columns(), ["link"])
    if not (table.where("link".__eq__) and table.rows):
        raise UserError(f"{path} has no links; give --assigned the file of links that nudgelab assign wrote")
    named_by, links = Names(table, None, is_roster=True).columns(), table.column("link")
    others = table.where(lambda name: name not in ("student", "link", "log"))
    students, worlds, kind = {}, {}, "homework"
    for row in table.rows:
        student = text_in(row, *named_by)
        values, refused = read_link(parse_qsl("".join(queries_in(row.cells[links])[-1:])))
        kind = "lesson" if values["quiz"] else "homework"
        if not (values["quiz"] or values["view"] == "homework") or refused or not student:
            raise table.fault(row, "this is not a student and a link as nudgelab assign writes them")
        students[student] = [text for place in others if (text := text_in(row, place))]
        worlds[student] = pick(values, WORLD)
    return Roster(students, worlds, kind)


def log_name(student: str) -> str:
    """Safe on any file system. The digest keeps apart those whose names reduce to the same letters."""
    letters = unicodedata.normalize("NFKD", key_of(student)).encode("ascii", "ignore").decode()
    stem = "-".join(re.findall("[a-z0-9]+", letters))[:40].strip("-") or "student"
    return f"{stem}-{hashlib.sha256(key_of(student).encode()).hexdigest()[:10]}.csv"
