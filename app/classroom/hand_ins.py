"""The link that counts for each student, as the settings that it holds."""

import re
from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from urllib.parse import parse_qsl

from ..cases.reading import quoted
from ..errors import UserError
from ..page.links import read_link
from ..page.schema import SPECS
from ..settings.parameters import Values
from .attempts import in_order_of_time
from .columns import LINK_FLAG, Columns
from .pasted import queries_in
from .sheets import Row, Table, tidy
from .students import Student, students_in

is_link_heading = re.compile("(your )?(link|url)|online text|response [0-9]+").fullmatch
_MENTIONS_LINK = re.compile(r"\b(link|url|online text|response [0-9]+)\b").search

Link = tuple[Values, list[str]]
"""Every setting, and the names of those that the link gave an unusable value."""


@dataclass
class HandIn:
    """`values` is None if none of the student's links is usable, and `notes` then say why."""

    student: Student
    values: Values | None = None
    notes: list[str] = field(default_factory=list)


def read_hand_ins(table: Table, has_work: Callable[[Values], object], picked: Columns) -> list[HandIn]:
    """One for each student, in order of first mention. Of her links that hold work, the latest counts."""

    @lru_cache(maxsize=8192)
    def link_in(cell: str) -> Link | None:
        links = [read_link(parse_qsl(query, keep_blank_values=True)) for query in dict.fromkeys(queries_in(cell))]
        return next((link for link in reversed(links) if has_work(link[0])), links[-1] if links else None)

    def is_usable(cell: str) -> bool:
        return (link := link_in(cell)) is not None and bool(has_work(link[0]))

    rows: dict[str, list[Row]] = defaultdict(list)
    hand_ins: dict[str, HandIn] = {}
    for student, row in students_in(table, picked.student):
        name = student.name or next(iter(student.aliases), f"(no name, line {row.line})")
        hand_ins.setdefault(name, HandIn(student._replace(name=name)))
        rows[name].append(row)
    if not rows:
        raise UserError(f"{table.path} has a header but no students")
    place = table.column(picked.link, LINK_FLAG) if picked.link else _link_column(table, is_usable)

    for name, hand_in in hand_ins.items():
        ordered = in_order_of_time(table, rows[name])
        usable = [row for row in ordered if is_usable(row.cells[place])]
        if usable and (link := link_in(usable[-1].cells[place])):
            hand_in.values = link[0]
            if len(usable) > 1:
                hand_in.notes.append(f"handed in {len(usable)} links; the later, on line {usable[-1].line}, counts")
            hand_in.notes += [f"{_refusal(setting)}, so it is left out" for setting in link[1]]
        if ordered[-1] not in usable:
            cell = ordered[-1].cells[place]
            instead = f"; the link on line {usable[-1].line} counts" if usable else ""
            hand_in.notes.append(f"line {ordered[-1].line} {_why_unusable(cell, link_in(cell))}{instead}")
    return list(hand_ins.values())


def _refusal(setting: str) -> str:
    return f"the link's {setting} is not valid (it allows {SPECS[setting]['allows']})"


def _why_unusable(cell: str, link: Link | None) -> str:
    if link is None:
        return f"has no link of this page: {quoted(tidy(cell))}" if tidy(cell) not in ("", "-") else "has no link"
    if link[1]:
        return f"has no work to mark: {_refusal(link[1][0])}"
    return "has a link with no work to mark in it; the Hand in button copies the right one"


def _link_column(table: Table, is_usable: Callable[[str], bool]) -> int:
    """The column with work in it. Where there are several or none, the headings decide."""
    everything, named = range(len(table.header.cells)), table.where(_MENTIONS_LINK)
    with_work = [place for place in everything if any(is_usable(row.cells[place]) for row in table.rows)]
    places = [place for place in with_work if place in named] or with_work or named
    if len(places) > 1:
        raise UserError(f"{table.path}: the link could be in {table.names(places)}; pick one with {LINK_FLAG}")
    if not places:
        raise UserError(
            f"{table.path} has no column of links with work in them; "
            f"pick one with {LINK_FLAG} (it has {table.names(everything)})"
        )
    return places[0]
