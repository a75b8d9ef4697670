"""Matching a row to a roster by what its cells hold, whatever their headings, language or spelling."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping
from itertools import pairwise
from typing import NamedTuple

from anyascii import anyascii

from ..files.tables import ADDRESS, Table
from ..lessons.lesson import WORLD
from ..settings.parameters import Values, pick
from .columns import STUDENT_FLAG
from .students import ROUNDED, counts_something, is_identifier, key_of, text_in

_LONGEST_NAME = 100
_LATIN_LETTER = re.compile("[\u00c0-\u02af]")  # Other scripts stay, since 王 and 汪 would both become Wang.
_AS_IN_PASSPORTS = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})


class Match(NamedTuple):
    student: str | None  # None where nothing decides
    note: str = ""
    could_be: Collection[str] = ()
    is_exact: bool = False  # by an address or a number


def world_key(values: Values) -> tuple[object, ...]:
    return tuple(pick(values, WORLD).values())


def cells_by_line(table: Table, picked: str | None = None) -> dict[int, list[str]]:
    """The cells of each row that might say who she is."""
    places = [table.column(picked, STUDENT_FLAG)] if picked else table.places
    places = [place for place in places if picked or not counts_something(table, place)]
    texts = {row.line: [text_in(row, place) for place in places] for row in table.rows}
    return {line: [text for text in row if 0 < len(text) <= _LONGEST_NAME] for line, row in texts.items()}


def _words(text: str) -> list[str]:
    """Without accents, an address's domain, or the zeros that a spreadsheet drops from a number."""
    plain = re.sub("[\u0300-\u036f']|@.*", "", unicodedata.normalize("NFKD", key_of(text)))
    plain = _LATIN_LETTER.sub(lambda letter: anyascii(letter[0]), plain)
    return [word.lstrip("0") or word for word in re.findall(r"[^\s,.#<()-]+", plain)]


def _spelling(text: str) -> str:
    """The same for "Last, First" and "First Last", but not for the login first.last, which a namesake may have."""
    if ADDRESS.fullmatch(text):
        return key_of(text)
    if re.search(r"[\s,0-9]", text):
        return " ".join(sorted(_words(text)))
    return ".".join(_words(text))


def _spellings(name: str) -> set[str]:
    """Müller is also written Mueller, and 王 伟 with no space."""
    spellings = {_spelling(name), _spelling(key_of(name).translate(_AS_IN_PASSPORTS))}
    if name.lower() == name.upper() and not re.search("[0-9]", name) and len(words := _words(name)) == 2:
        spellings |= {words[0] + words[1], words[1] + words[0]}
    return spellings


def _is_whole_name(name: str) -> bool:
    """One capitalised word or one character is only a part. A login is in lower case, and Chinese has no case."""
    return " " in name or (len(name) > 1 and name == name.lower())


def _full_names(cells: list[str]) -> list[str]:
    """Each cell, and each two side by side, which may be a first and a last name."""
    names = [cell for cell in cells if not is_identifier(cell)]
    return names + [" ".join(pair) for pair in pairwise(names)]


def _either(students: Collection[str]) -> str:
    return " or ".join(sorted(students)) if len(students) <= 4 else f"any of {len(students):,} students"


class Roster:
    def __init__(self, students: Mapping[str, list[str]], worlds: Mapping[str, Values], kind: str = "") -> None:
        """`students` has what else is known of each, such as her name, address or number.

        `kind` is that of the work which was assigned in these `worlds`.
        """
        self.students, self.worlds, self.kind = list(students), worlds, kind
        self._owners = {world_key(world): student for student, world in worlds.items()}
        self._by_key = {key_of(student): student for student in students}
        self._spelled: dict[str, set[str]] = defaultdict(set)
        self._with_word: dict[str, set[str]] = defaultdict(set)
        self._with_address = set()
        for student, others in students.items():
            spellings = _spellings(student)
            for cell in student, *others:
                if ADDRESS.fullmatch(cell):
                    self._with_address.add(student)
                    spellings.add(_spelling(cell.partition("@")[0]))
                if is_identifier(cell):
                    spellings.add(_spelling(cell))
                words = _words(cell)
                if len(words) > 1:  # The login first.last2 has the same name in it as first.last.
                    words.append(words[-1].rstrip("0123456789"))
                for word in words:
                    self._with_word[word].add(student)
            for name in filter(_is_whole_name, _full_names(others)):
                spellings |= _spellings(name)
            for spelling in spellings - {""}:
                self._spelled[spelling].add(student)

    def owner(self, values: Values) -> str | None:
        return self._owners.get(world_key(values))

    def match(self, cells: list[str], owners: Collection[str] = ()) -> Match:
        """`owners` are those in whose worlds the row's links are."""
        found = [self._identified(cell) for cell in cells if is_identifier(cell)]
        # What several students share, such as a course's code, identifies nobody.
        identified, fitting = {min(each) for each in found if len(each) == 1}, self._named(cells)
        if len(identified) > 1:
            return Match(None, f"has the addresses or numbers of several students ({_either(identified)})", identified)
        if identified and fitting and not identified & {*fitting, *owners}:
            note = f"has the address or number of {_either(identified)}, but the name of {_either(fitting)}"
            return Match(None, note, identified | fitting)
        if identified:
            return Match(min(identified), is_exact=True)
        if len(fitting) == 1 and fitting & set(owners):
            return Match(min(fitting))
        if len(fitting) == 1 and not owners:
            is_doubtful = fitting <= self._with_address and any(map(ADDRESS.fullmatch, cells))
            return Match(min(fitting), "has this student's name, but another address" if is_doubtful else "")

        fitting = fitting or self._partly_named(cells)
        if len(settled := fitting & set(owners)) == 1:
            return Match(min(settled), "does not say for certain whose it is, so the link's world decided")
        note = f"could be from {_either(fitting)}" if fitting else "names nobody on the roster"
        if owners:
            note += f", but has a link in the world of {_either(owners)}"
        return Match(None, note, {*fitting, *owners})

    def _identified(self, cell: str) -> set[str]:
        return self._spelled.get(_spelling(cell), set()) or self._by_login(cell)

    def _by_login(self, cell: str) -> set[str]:
        """Two addresses that differ in their domain may well be two people's."""
        return self._spelled.get(_spelling(cell.partition("@")[0]), set()) - self._with_address

    def _called(self, name: str) -> set[str]:
        """One student's login may be another's first name."""
        students = set()
        for spelling in _spellings(name) & self._spelled.keys():
            students |= self._spelled[spelling] | self._with_word.get(spelling, set())
        return students

    def _named(self, cells: list[str]) -> set[str]:
        """Those whose whole name or login is there."""
        found = [students for name in _full_names(cells) if (students := self._called(name))]
        if not found:
            return set()
        fitting = set.intersection(*found)
        # Names that differ only in their accents or order are told apart by the roster's own spelling.
        exact = {self._by_key.get(key_of(cell), "") for cell in cells if " " in cell}
        return fitting & exact or fitting or set.union(*found)

    def _partly_named(self, cells: Iterable[str]) -> set[str]:
        """Those who share most words with the row, or whose number a spreadsheet may have rounded to a cell's."""
        shared: Counter[str] = Counter()
        for cell in cells:
            words = set(_words(cell))
            if rounded := ROUNDED.fullmatch(cell):
                numbers = (word for word in self._with_word if word.isdecimal())
                words = {n for n in numbers if f"{float(n):.{len(rounded[1])}E}" == cell.upper().replace(",", ".")}
            elif re.search("[0-9]", cell) and not is_identifier(cell):
                continue  # a date, whose day may be a student's number
            shared.update(student for word in words for student in self._with_word.get(word, ()))
        most = max(shared.values(), default=0)
        return {student for student, count in shared.items() if count == most}
