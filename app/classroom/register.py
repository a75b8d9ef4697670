"""Matching hand-ins to the students who were assigned homework, though two exports seldom spell a name alike."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping

from ..settings.parameters import Values, pick
from ..views.homework import WORLD
from .students import Student, key_of


def _spellings(name: str) -> Iterator[str]:
    """As it stands; with its words in any order, for Canvas's "Last, First"; and an address without its domain."""
    yield (key := key_of(name))
    yield " ".join(sorted(re.split(r"[ ,]+", key.partition("@")[0])))


def world_key(values: Values) -> tuple[object, ...]:
    return tuple(pick(values, WORLD).values())


class Register:
    def __init__(self, assigned: Mapping[Student, Values]) -> None:
        self.worlds = {student.name: world for student, world in assigned.items()}
        self._owners = {world_key(world): name for name, world in self.worlds.items()}
        self._by_key = {key_of(name): name for name in self.worlds}
        self._names: dict[tuple[int, str], list[tuple[str, str]]] = defaultdict(list)
        for student in assigned:
            for alias in student.name, *student.aliases:
                for spelling in enumerate(_spellings(alias)):
                    self._names[spelling].append((student.name, alias))

    def find(self, student: Student) -> list[str]:
        """Her name in the register, by the closest spelling that fits one student alone. Failing that, all who fit."""
        if listed := self._by_key.get(key_of(student.name)):
            return [listed]
        names, several = (student.name, *student.aliases), []
        for closeness, spellings in enumerate(zip(*map(_spellings, names), strict=True)):
            for name, spelling in zip(names, spellings, strict=True):
                found = self._names.get((closeness, spelling), [])
                # Two addresses that differ in their domain may well be two people's.
                if closeness and "@" in name and all("@" in alias for _, alias in found):
                    continue
                if len(fitting := list(dict.fromkeys(listed for listed, _ in found))) == 1:
                    return fitting
                several = several or fitting
        return several

    def owner(self, values: Values) -> str | None:
        return self._owners.get(world_key(values))
