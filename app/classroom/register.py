"""Matching hand-ins to the students who were assigned homework, though two exports seldom spell a name alike."""

import re
from collections import defaultdict
from collections.abc import Iterator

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
    def __init__(self, worlds: dict[str, Values]) -> None:
        self.worlds, self._owners = worlds, {world_key(world): name for name, world in worlds.items()}
        self._names: dict[tuple[int, str], list[str]] = defaultdict(list)
        for name in worlds:
            for spelling in enumerate(_spellings(name)):
                self._names[spelling].append(name)

    def find(self, student: Student) -> str | None:
        """Her name in the register, by the closest spelling that fits one student alone."""
        names = (student.name, *student.aliases)
        for closeness, spellings in enumerate(zip(*map(_spellings, names), strict=True)):
            for name, spelling in zip(names, spellings, strict=True):
                found = self._names.get((closeness, spelling), [])
                # Two addresses that differ in their domain may well be two people's.
                if len(found) == 1 and not (closeness and "@" in name and "@" in found[0]):
                    return found[0]
        return None

    def owner(self, values: Values) -> str | None:
        return self._owners.get(world_key(values))
