"""A class's tallies as CSV, with a row for each option in each vote."""

import time
from collections.abc import Iterator

from ..classroom.spreadsheet import as_spreadsheet
from .lecture import Lecture

COLUMNS = ("class", "question", "title", "round", "letter", "option", "votes", "voters", "right")


def began(lecture: Lecture) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(lecture.began))


def _rows(lecture: Lecture) -> Iterator[tuple[object, ...]]:
    for poll in lecture.polls.values():
        question = poll.question
        for number, tally in enumerate(poll.tallies, 1):
            vote = (began(lecture), question.name, question.title, number)
            for letter, option in question.options.items():
                yield *vote, letter.upper(), option, tally[letter], tally.total(), int(letter in question.right)


def as_csv(lecture: Lecture) -> str:
    return as_spreadsheet([COLUMNS, *_rows(lecture)])
