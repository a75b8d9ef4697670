"""A class's tallies as CSV, with a row for each option in each vote, or for each different answer that was typed."""

import time
from collections import Counter
from collections.abc import Iterator

from ..files.writing import as_spreadsheet
from ..lessons.responses import read_number
from .lecture import Lecture, Question

_OF_A_VOTE = ("class", "question", "title", "round")
COLUMNS = (*_OF_A_VOTE, "letter", "option", "votes", "voters", "right", "question_id", "wording", "settings")


def began(lecture: Lecture) -> str:
    return time.strftime("%Y-%m-%d %H:%M", time.localtime(lecture.began))


def _plain(text: str) -> str:
    """The page's no-break spaces become ordinary ones, which a spreadsheet's search finds."""
    return " ".join(text.split())


def _answers(question: Question, tally: Counter[str]) -> Iterator[tuple[str, object, int, str]]:
    """Each with its letter, its words or number, its votes, and the answer as it was sent."""
    for letter, option in question.options.items():
        yield letter.upper(), _plain(option), tally[letter], letter
    if not question.options:
        for typed, votes in tally.most_common():
            yield "", read_number(typed) if question.kind == "number" else _plain(typed), votes, typed


def _rows(lecture: Lecture) -> Iterator[tuple[object, ...]]:
    for question_id, poll in enumerate(lecture.polls.values(), 1):
        question = poll.question
        identity = (question_id, _plain(f"{question.story} {question.prompt}"), question.settings or "")
        for number, tally in enumerate(poll.tallies, 1):
            vote = (began(lecture), question.name, _plain(question.title), number)
            for letter, option, votes, answer in _answers(question, tally):
                is_right = int(question.key.accepts(answer)) if question.kind == "choice" or question.answer else ""
                yield *vote, letter, option, votes, tally.total(), is_right, *identity


def as_csv(lecture: Lecture) -> str:
    return as_spreadsheet([COLUMNS, *_rows(lecture)])
