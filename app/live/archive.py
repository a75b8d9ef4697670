"""Each class as one private file in the user's own folder, so that a restart of the server loses nothing."""

import os
import time
from pathlib import Path

from platformdirs import user_state_path

from ..errors import UserError
from ..files.writing import write_whole
from .class_file import class_as_text, read_class
from .lecture import Lecture

RESTART_MINUTES = 5  # A server that has been off for longer begins a new class.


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
