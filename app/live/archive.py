"""Each class as one private file in the user's own folder, so that a restart of the server loses nothing."""

import json
import os
import time
from pathlib import Path

from platformdirs import user_state_path

from ..errors import UserError
from ..files import write_whole
from .lecture import Game, Lecture, Poll, Question

RESTART_MINUTES = 5  # A server that has been off for longer begins a new class.


def _read(path: Path) -> Lecture:
    try:
        saved = json.loads(path.read_text(encoding="utf-8"))
        polls = {key: Poll(**poll | {"question": Question(**poll["question"])}) for key, poll in saved["polls"].items()}
        return Lecture(**saved | {"polls": polls, "game": Game(**saved["game"])})
    except (ValueError, LookupError, TypeError, AttributeError):
        raise UserError(f"the saved class {path} is damaged; add --new to begin another") from None


class Archive:
    """Only one server can hold a port, so the port tells apart the classes of servers that run at once."""

    def __init__(self, port: int) -> None:
        self.folder = user_state_path("nudgelab", appauthor=False) / "live"
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        self.folder.chmod(0o700)
        self.port = port

    def _newest_first(self, pattern: str) -> list[Path]:
        return sorted(self.folder.glob(pattern), key=lambda path: -path.stat().st_mtime_ns)

    def path(self, lecture: Lecture) -> Path:
        return self.folder / f"{self.port}-{lecture.key}.json"

    def save(self, lecture: Lecture) -> None:
        path = self.path(lecture)
        write_whole(path, json.dumps(lecture, default=vars, separators=(",", ":")))
        path.chmod(0o600)

    def touch(self, lecture: Lecture) -> None:
        os.utime(self.path(lecture))

    def interrupted(self) -> Lecture | None:
        """The class that was running on this port a moment ago."""
        for path in self._newest_first(f"{self.port}-*.json")[:1]:
            if time.time() - path.stat().st_mtime < 60 * RESTART_MINUTES:
                return _read(path)
        return None

    def with_work(self, pattern: str = "*") -> list[Lecture]:
        """The classes in which anyone voted or rolled, the latest first. A damaged file hides no other."""
        lectures = []
        for path in self._newest_first(f"{pattern}.json"):
            try:
                lectures.append(_read(path))
            except UserError:
                continue
        return [lecture for lecture in lectures if not lecture.is_empty]

    def opening(self, resume: bool | None) -> Lecture:
        """With `resume` the last class that did anything, without it a new one, and by default an interrupted one."""
        if not resume:
            return (self.interrupted() if resume is None else None) or Lecture()
        for lecture in self.with_work(f"{self.port}-*"):
            lecture.changed = time.time()
            return lecture
        raise UserError(f"--resume found no class with votes or rolls on port {self.port}")
