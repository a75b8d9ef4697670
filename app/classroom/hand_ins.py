"""The links that count for each student, as the settings that they hold."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple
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
from .work import has_slopes

is_link_heading = re.compile("(your )?(link|url)|online text|response [0-9]+").fullmatch
_MENTIONS_LINK = re.compile(r"\b(link|url|online text|response [0-9]+)\b").search


class Link(NamedTuple):
    values: Values
    refused: list[str]  # the settings that it gave an unusable value
    kinds: tuple[str, ...]  # of the work that it holds


@dataclass
class HandIn:
    """`work` has the link that counts for each kind of work. If it is empty, `notes` say why."""

    student: Student
    work: dict[str, Values] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)

    @property
    def values(self) -> Values | None:
        """The link that counts, where only one kind of work was looked for."""
        return next(iter(self.work.values()), None)


def read_hand_ins(
    table: Table,
    has_work: Callable[[Values], object],
    picked: Columns,
    kinds_in: Callable[[Values], Iterable[str]] = lambda values: ["work"],
) -> list[HandIn]:
    """One for each student, in order of first mention. For each kind of work, her latest link that holds it counts."""

    @lru_cache(maxsize=8192)
    def links_in(cell: str) -> list[Link]:
        read = [read_link(parse_qsl(query, keep_blank_values=True)) for query in dict.fromkeys(queries_in(cell))]
        return [Link(values, refused, tuple(kinds_in(values)) if has_work(values) else ()) for values, refused in read]

    def is_usable(cell: str) -> bool:
        return any(link.kinds for link in links_in(cell))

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
        usable = [(row.line, link) for row in ordered for link in links_in(row.cells[place]) if link.kinds]
        _take_latest(hand_in, usable)
        line, cell = ordered[-1].line, ordered[-1].cells[place]
        if is_usable(cell):
            spoiled = [link for link in links_in(cell) if link.refused and not link.kinds]
            hand_in.notes += [f"another link on line {line} {_why_unusable(cell, link)}" for link in spoiled]
        else:
            instead = f"; the link on line {usable[-1][0]} counts" if usable else ""
            hand_in.notes.append(f"line {line} {_why_unusable(cell, next(reversed(links_in(cell)), None))}{instead}")
    return list(hand_ins.values())


def _take_latest(hand_in: HandIn, usable: list[tuple[int, Link]]) -> None:
    """`usable` has each link's line, and the earliest link first."""
    latest = {kind: place for place, (_, link) in enumerate(usable) for kind in link.kinds}
    hand_in.work = {kind: usable[place][1].values for kind, place in latest.items()}
    counting = sorted(set(latest.values()))
    if len(counting) > 1:
        sources = ", ".join(f"{kind} from link {place + 1} (line {usable[place][0]})" for kind, place in latest.items())
        hand_in.notes.append(f"handed in {len(usable)} links; the latest of each kind of work counts: {sources}")
    elif len(usable) > 1:
        hand_in.notes.append(f"handed in {len(usable)} links; the later, on line {usable[-1][0]}, counts")
    refused = dict.fromkeys(setting for place in counting for setting in usable[place][1].refused)
    hand_in.notes += [f"{_refusal(setting)}, so it is left out" for setting in refused]


def _refusal(setting: str) -> str:
    return f"the link's {setting} is not valid (it allows {SPECS[setting]['allows']})"


def _why_unusable(cell: str, link: Link | None) -> str:
    if link is None:
        return f"has no link of this page: {quoted(tidy(cell))}" if tidy(cell) not in ("", "-") else "has no link"
    if link.refused:
        return f"has no work to mark: {_refusal(link.refused[0])}"
    if link.values["view"] == "homework" and not has_slopes(link.values):
        return "has a homework link with no slopes in it"
    return "has a link with no work to mark in it"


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
