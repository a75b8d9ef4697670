"""Each class as one private file in the user's own folder, so that a restart of the server loses nothing.

Reading checks all of a file, so that no damage comes to light in the middle of a class.
"""

import json
import math
import os
import re
import time
from dataclasses import is_dataclass
from pathlib import Path
from types import UnionType
from typing import Any, Literal, get_args, get_origin, get_type_hints

from platformdirs import user_state_path

from ...sim.play import BALLS, HARDEST
from ..errors import UserError
from ..files.writing import write_whole
from ..page.schema import parse
from ..settings.text import as_text
from .lecture import GAME, Lecture

# Version 1 had no `version`, and fewer fields. The defaults of the others suit it.
VERSION = 2
_ADVICE = "add --new to begin another, or move the file away"
RESTART_MINUTES = 5  # A server that has been off for longer begins a new class.


def class_as_text(lecture: Lecture) -> str:
    return json.dumps({"version": VERSION} | vars(lecture), default=vars, separators=(",", ":"))


def _require(holds: object) -> None:
    if not holds:
        raise ValueError


def _built(kind: Any, saved: Any) -> Any:
    """The value of the annotation `kind` that was saved as this JSON."""
    origin, inner = get_origin(kind), get_args(kind)
    if origin is UnionType:  # X | None
        return None if saved is None else _built(inner[0], saved)
    if origin is Literal:
        _require(saved in inner)
    elif origin is list:
        return [_built(inner[0], each) for each in _built(list, saved)]
    elif origin is dict:
        return {_built(str, key): _built(inner[1], each) for key, each in saved.items()}
    elif isinstance(kind, type) and is_dataclass(kind):
        kinds = get_type_hints(kind)
        return kind(**{name: _built(kinds[name], each) for name, each in saved.items()})
    elif kind is float:
        _require(type(saved) in (int, float) and math.isfinite(saved))
    else:
        _require(type(saved) is kind)
    return saved


def _check_values(lecture: Lecture, path: Path) -> None:
    _require(lecture.secret and path.stem.endswith(f"-{lecture.key}"))
    _require(lecture.place in ("", GAME, *lecture.polls))
    time.localtime(lecture.began)  # It raises if this is no date.
    for poll in lecture.polls.values():
        given = {answer for votes in poll.rounds for answer in votes.values()}
        _require(poll.rounds and all(map(poll.question.allows, {*given, *poll.question.right})))
    for name, value in vars(lecture.game.world).items():
        try:
            parse(name, as_text(value))
        except UserError as error:
            raise ValueError from error
    for player, nudges in lecture.game.rolls.items():
        _require(re.fullmatch("[0-9a-f]+", player) and len(nudges) <= BALLS)
        _require(all(abs(nudge) <= HARDEST for nudge in nudges))


def read_class(path: Path) -> Lecture:
    try:
        content = path.read_bytes()
    except OSError as error:
        raise UserError(f"cannot read the saved class {path}: {error.strerror}; {_ADVICE}") from error
    try:
        saved = json.loads(content)
        if _built(int, saved.pop("version", 1)) > VERSION:
            raise UserError(f"a newer nudgelab saved the class {path}; upgrade, or add --new to begin another")
        _require("polls" in saved and "game" in saved)
        _check_values(lecture := _built(Lecture, saved), path)
    except (ValueError, LookupError, TypeError, AttributeError, OverflowError, OSError, RecursionError):
        raise UserError(f"the saved class {path} is damaged; {_ADVICE}") from None
    return lecture


class Archive:
    """Only one server can hold a port, so the port tells apart the classes of servers that run at once."""

    def __init__(self, port: int) -> None:
        self.folder = user_state_path("nudgelab", appauthor=False) / "live"
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.folder.chmod(0o700)
        self.port = port

    def _newest_first(self, pattern: str) -> list[Path]:
        return sorted(self.folder.glob(pattern), key=lambda path: -path.lstat().st_mtime_ns)

    def path(self, lecture: Lecture) -> Path:
        return self.folder / f"{self.port}-{lecture.key}.json"

    def save(self, lecture: Lecture) -> None:
        path = self.path(lecture)
        write_whole(path, class_as_text(lecture))
        path.chmod(0o600)

    def touch(self, lecture: Lecture) -> None:
        os.utime(self.path(lecture))

    def interrupted(self) -> Lecture | None:
        """The class that was running on this port a moment ago."""
        for path in self._newest_first(f"{self.port}-*.json")[:1]:
            if time.time() - path.lstat().st_mtime < 60 * RESTART_MINUTES:
                return read_class(path)
        return None

    def used_classes(self, pattern: str = "*") -> list[Lecture]:
        """The classes in which anyone voted or rolled, the latest first. A damaged file hides no other."""
        lectures = []
        for path in self._newest_first(f"{pattern}.json"):
            try:
                lectures.append(read_class(path))
            except UserError:
                continue
        return [lecture for lecture in lectures if not lecture.is_empty]

    def class_to_open(self, resume: bool | None) -> Lecture:
        """With `resume` the last class that did anything, without it a new one, and by default an interrupted one."""
        if not resume:
            return (self.interrupted() if resume is None else None) or Lecture()
        # A damaged file may be the class that she means, so an older one must not take its place.
        for lecture in map(read_class, self._newest_first(f"{self.port}-*.json")):
            if not lecture.is_empty:
                lecture.changed = time.time()
                return lecture
        raise UserError(f"--resume found no class with votes or rolls on port {self.port}")
