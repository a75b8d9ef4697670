"""The links that count for each student, as the settings that they hold."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple
from urllib.parse import parse_qsl

from ..errors import UserError
from ..files.reading import quoted
from ..files.tables import Row, Table, tidy
from ..page.links import read_link, read_stamp, setting_name
from ..page.schema import SPECS
from ..settings.parameters import Values
from .attempts import Times
from .columns import LINK_FLAG, Columns
from .pasted import queries_in
from .roster import Roster, cells_by_line, world_key
from .students import Names, is_identifier
from .work import has_slopes

KindsIn = Callable[[Values], list[str]]


class Link(NamedTuple):
    values: Values
    refused: list[str]  # the settings that it gave an unusable value
    kinds: list[str]  # of the work that it holds. A cut link has none.
    time: int | None  # when it was made, by the clock of her device
    is_cut: bool


@dataclass
class HandIn:
    """`work` has the link that counts for each kind of work. If it is empty, `notes` say why."""

    student: str
    rows: list[Row] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    work: dict[str, Values] = field(default_factory=dict)
    is_unmatched: bool = False


def read_hand_ins(table: Table, kinds_in: KindsIn, picked: Columns, roster: Roster | None = None) -> list[HandIn]:
    """One for each student, in order of first mention, and then one for each on the roster who has no row."""
    if not table.rows:
        raise UserError(f"{table.path} has a header but no students")
    read = cache(lambda query: _read(query, kinds_in))
    links_in = cache(lambda cell: list(map(read, queries_in(cell))) if "=" in cell or "http" in cell else [])
    place = table.column(picked.link, LINK_FLAG) if picked.link else _link_column(table, links_in)
    links = {row.line: links_in(row.cells[place]) for row in table.rows}
    hand_ins = _matched(table, picked, links, roster) if roster else _named(table, picked, links)
    times = Times(table)
    for hand_in in hand_ins:
        for row in hand_in.rows:
            hand_in.notes += _faults(row, place, links[row.line])
            for other in () if picked.link else table.places:
                if any(link.kinds and link not in links[row.line] for link in links_in(row.cells[other])):
                    hand_in.notes.append(f"a link under {table.names([other])} is left out; see {LINK_FLAG}")
        if not hand_in.is_unmatched:
            _choose_work(hand_in, links, times, roster)
        hand_in.notes = list(dict.fromkeys(hand_in.notes))
    return hand_ins


def _read(query: str, kinds_in: KindsIn) -> Link:
    pairs = parse_qsl(query, keep_blank_values=True)
    values, refused = read_link(pairs)
    if stamp := read_stamp(pairs):
        time, is_cut = stamp.time, not stamp.is_whole
    else:  # In 0.2.0, the link of an assigned world went on after its slopes.
        goes_on = any(setting_name(key) in ("view", "hide") for key, _ in pairs)
        time, is_cut = None, has_slopes(values) and values["seed"] != 0 and not goes_on
    return Link(values, refused, [] if is_cut else kinds_in(values), time, is_cut)


def _link_column(table: Table, links_in: Callable[[str], list[Link]]) -> int:
    """The one with most different cells of work in it or, failing that, of links."""

    def count(place: int) -> tuple[int, int]:
        cells = [links for cell in {row.cells[place] for row in table.rows} if (links := links_in(cell))]
        return sum(any(link.kinds or link.is_cut for link in links) for links in cells), len(cells)

    counts = list(map(count, table.places))
    places = [place for place in table.places if counts[place] == max(counts)]
    if max(counts) == (0, 0):
        raise UserError(
            f"{table.path} has no column of links; pick one with {LINK_FLAG} (it has {table.names(table.places)})"
        )
    if len(places) > 1:
        raise UserError(f"{table.path}: the link could be in {table.names(places)}; pick one with {LINK_FLAG}")
    return places[0]


def _matched(table: Table, picked: Columns, links: dict[int, list[Link]], roster: Roster) -> list[HandIn]:
    names, cells = Names(table, picked.student), cells_by_line(table, picked.student)
    hand_ins: dict[str, HandIn] = {}
    doubts = defaultdict(list)
    for row in table.rows:
        match = roster.match(
            cells[row.line], {owner for link in links[row.line] if (owner := roster.owner(link.values))}
        )
        name = match.student or f"{names.of(row) or 'no name'} (line {row.line})"
        hand_in = hand_ins.setdefault(name, HandIn(name, is_unmatched=not match.student))
        hand_in.rows.append(row)
        if match.note:
            hand_in.notes.append(f"line {row.line} {match.note}" + ("" if match.student else "; it is not marked"))
        for student in match.could_be:
            doubts[student].append(str(row.line))
    for student in roster.students:
        hand_in = hand_ins.setdefault(student, HandIn(student))
        if student in doubts:
            hand_in.notes.append(f"an unmatched row may be this student's (line {', '.join(doubts[student][:5])})")
        elif not hand_in.rows:
            hand_in.notes.append("handed in nothing")
    return list(hand_ins.values())


def _named(table: Table, picked: Columns, links: dict[int, list[Link]]) -> list[HandIn]:
    """A name with homework in several worlds is a placeholder, or that of several students."""
    hand_ins = []
    for name, rows in Names(table, picked.student).grouped(allow_nameless=True).items():
        worlds = {
            world_key(link.values)
            for row in rows
            for link in links[row.line]
            if "homework" in link.kinds or link.values["quiz"]
        }
        if len(rows) > 1 and len(worlds) > 1 and not is_identifier(name):
            note = "this name is on homework from several worlds, so each row is marked apart; see --assigned"
            hand_ins += [HandIn(f"{name} (line {row.line})", [row], [note]) for row in rows]
        else:
            hand_ins.append(HandIn(name, rows))
    return hand_ins


def _choose_work(hand_in: HandIn, links: dict[int, list[Link]], times: Times, roster: Roster | None) -> None:
    attempts: dict[str, list[tuple[Row, Link]]] = defaultdict(list)
    for row in hand_in.rows:
        for link in links[row.line]:
            for kind in link.kinds:
                attempts[kind].append((row, link))
    for kind, made in attempts.items():
        # A classmate who mistypes her number must not take the place of this student's own homework.
        own = [(row, link) for row, link in made if roster and roster.owner(link.values) == hand_in.student]
        if roster and kind == roster.kind and 0 < len(own) < len(made):
            hand_in.notes.append("also handed in homework from another world, which is left out")
            made = own
        link, reason = _latest(made, times)
        hand_in.work[kind] = link.values
        if any(other.values != link.values for _, other in made):
            hand_in.notes.append(f"handed in several links for the {kind}; {reason}")
        hand_in.notes += [f"{_refusal(setting)}, so it is left out" for setting in link.refused]


def _latest(attempts: list[tuple[Row, Link]], times: Times) -> tuple[Link, str]:
    """The link that counts, and what is known of why."""
    row, is_known = times.latest(list({row.line: row for row, _ in attempts}.values()))
    in_row = [link for each, link in attempts if each is row]
    if all(link.time for _, link in attempts):
        newest = max(link.time or 0 for _, link in attempts)
        made_last = [(each, link) for each, link in attempts if link.time == newest]
        line, link = made_last[-1][0].line, made_last[-1][1]
        if all(other.values == link.values for _, other in made_last):
            reason = f"the one made last by the student's own clock, on line {line}, counts"
            if is_known and link not in in_row:
                reason += f", although line {row.line} was sent later, with a link that is older by that clock"
            return link, reason
    if is_known and all(link.values == in_row[-1].values for link in in_row):
        return in_row[-1], f"the later, on line {row.line}, counts"
    return in_row[-1], f"their order is not known, and the last on line {row.line} counts"


def _faults(row: Row, place: int, links: list[Link]) -> list[str]:
    """Why a cell's links cannot be marked. Beside a link that can, only a damaged one is worth a word."""
    if not links:
        text = tidy(row.cells[place])
        return [f"line {row.line} has no link" + ("" if text in ("", "-") else f" of this page: {quoted(text)}")]
    has_work = any(link.kinds for link in links)
    faulty = [link for link in links if not link.kinds and (link.is_cut or link.refused or not has_work)]
    return [f"line {row.line} {_why_unusable(link)}" for link in faulty]


def _refusal(setting: str) -> str:
    return f"the link's {setting} is not valid (it allows {SPECS[setting]['allows']})"


def _why_unusable(link: Link) -> str:
    if link.is_cut:
        return "has a link that was cut short or changed, which is not marked; ask for it again"
    if link.refused:
        return f"has a link with no work to mark: {_refusal(link.refused[0])}"
    if link.values["view"] == "homework" and not has_slopes(link.values):
        return "has a homework link with no slopes in it"
    if link.values["quiz"]:
        return "has a link to the lesson with no answers in it"
    return "has a link with no work to mark in it"
