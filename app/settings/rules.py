"""Rules between settings, as records.

Python applies them through param, and the browser is handed them as data (static/js/state/rules.js).
tests/data/settings-vectors.json runs through both.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from .parameters import Values

BLANK = "_"


def is_set(value: Any) -> bool:
    return value not in (None, [], "")


@dataclass(frozen=True)
class Reset:
    """Changing `setting` gives other settings these values. Opening a link does not count as a change."""

    setting: str
    values: Values

    def follow(self, before: Values, now: Values, opening: bool) -> Values:
        return self.values if now[self.setting] != before[self.setting] and not opening else {}


@dataclass(frozen=True)
class Count:
    """Whenever the list `setting` gains or loses a whole group of `per`, `into` becomes the number of groups."""

    setting: str
    per: int
    into: str

    def follow(self, before: Values, now: Values, opening: bool) -> Values:
        groups = len(now[self.setting]) // self.per
        return {self.into: groups} if groups != len(before[self.setting]) // self.per else {}


@dataclass(frozen=True)
class Below:
    """`setting` goes back to 0 when it is no longer below `limit`."""

    setting: str
    limit: str

    def follow(self, before: Values, now: Values, opening: bool) -> Values:
        return {self.setting: 0} if (now[self.setting] or 0) >= now[self.limit] else {}


@dataclass(frozen=True)
class Entry:
    """`setting` is the letter of the text `of` at the place `at`, counted from `first`. Setting it writes there."""

    setting: str
    of: str
    at: str
    first: int
    letters: dict[str, str]  # each value's letter

    def follow(self, before: Values, now: Values, opening: bool) -> Values:
        text, place = now[self.of], now[self.at] - self.first
        if place >= 0 and now[self.setting] != before[self.setting]:
            written = text[:place].ljust(place, BLANK) + self.letters[now[self.setting]] + text[place + 1 :]
            return {self.of: written.rstrip(BLANK)}
        letter = text[place] if 0 <= place < len(text) else BLANK
        return {self.setting: next(value for value in self.letters if self.letters[value] == letter)}


@dataclass(frozen=True)
class Opens:
    """Giving `setting` a value opens `section`, and showing that section or one of its plots gives it `first`."""

    setting: str
    section: str
    plots: list[str]
    first: Any

    def follow(self, before: Values, now: Values, opening: bool) -> Values:
        shown = self.section in (*now["open"], now["view"]) or now["plot"] in self.plots
        if shown:
            return {self.setting: self.first} if now[self.setting] is None else {}
        is_new = is_set(now[self.setting]) and (opening or not is_set(before[self.setting]))
        return {"open": [*now["open"], self.section]} if is_new else {}


@dataclass(frozen=True)
class Keep:
    """While there are any `works`, `into` keeps the value that `setting` had when they were begun, if it changes."""

    setting: str
    into: str
    works: tuple[str, ...]

    def follow(self, before: Values, now: Values, opening: bool) -> Values:
        if opening:
            return {}
        had_work, has_work = (any(values[name] for name in self.works) for values in (before, now))
        if not (had_work and has_work):
            return {self.into: None} if had_work else {}
        kept = before[self.setting] if before[self.into] is None else before[self.into]
        return {self.into: None if kept == now[self.setting] else kept}


Rule = Reset | Count | Below | Entry | Opens | Keep


def consequences(rules: Iterable[Rule], before: Values, given: Values, opening: bool = False) -> Values:
    """The further changes that `given` brings. No rule changes a value that was given, or one that `hide` fixes."""
    now, changes = before | given, {}
    for rule in rules:
        for name, value in rule.follow(before, now, opening).items():
            kept = name in given or (name in now["hide"] and not opening)
            if value != now[name] and (now[name] is None or not kept):
                now[name] = changes[name] = value
    return changes
