"""Tables and notes for a terminal, which no name can steer or push out of line."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence

from .reading import printable

_WIDEST_NAME = 40


def _width(text: str) -> int:
    """Chinese, Japanese and Korean characters take two columns."""
    return len(text) + sum(unicodedata.east_asian_width(letter) in "WF" for letter in text)


def aligned(rows: Sequence[Sequence[str]]) -> Iterator[str]:
    """The first column is set to the left, and the others to the right."""
    name_width, *widths = (max(map(_width, column)) for column in zip(*rows, strict=True))
    for name, *cells in rows:
        padding = " " * (min(name_width, _WIDEST_NAME) - _width(name))
        yield "  ".join([name + padding, *map(str.rjust, cells, widths)]).rstrip()


def note_lines(notes: Mapping[str, Sequence[str]]) -> Iterator[str]:
    """Each note once, after all the students that it is about."""
    about = defaultdict(list)
    for student, texts in notes.items():
        for text in texts:
            about[text].append(student)
    for text, students in about.items():
        yield printable(f"{'; '.join(students)}: {text}")
