"""A class's tallies as CSV, with a row for each option in each vote."""

import time
from collections.abc import Iterator

from ..files.writing import as_spreadsheet
from .lecture import Lecture

_OF_A_VOTE = ("class", "question", "title", "round")
COLUMNS = (*_OF_A_VOTE, "letter", "option", "votes", "voters", "right", "question_id", "wording", "settings")


def began(lecture: Lecture) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(lecture.began))


def _plain(text: str) -> str:
    """The page's no-break spaces become ordinary ones, which a spreadsheet's search finds."""
    return " ".join(text.split())


def _rows(lecture: Lecture) -> Iterator[tuple[object, ...]]:
    for question_id, poll in enumerate(lecture.polls.values(), 1):
        question = poll.question
        identity = (question_id, _plain(f"{question.story} {question.prompt}"), question.settings or "")
        for number, tally in enumerate(poll.tallies, 1):
            vote = (began(lecture), question.name, _plain(question.title), number)
            for letter, option in question.options.items():
                result = (tally[letter], tally.total(), int(letter in question.right))
                yield *vote, letter.upper(), _plain(option), *result, *identity


def as_csv(lecture: Lecture) -> str:
    return as_spreadsheet([COLUMNS, *_rows(lecture)])
