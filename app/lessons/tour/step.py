"""What a step of the tour is made of."""

from collections.abc import Callable
from typing import NamedTuple

from ...settings.parameters import Values

LETTERS = ("a", "b", "c")


class Quiz(NamedTuple):
    """A step in plain text."""

    title: str
    story: str  # what one must know to make a reasoned guess
    question: str
    options: tuple[str, ...]  # in the order of LETTERS
    right: str  # the letter that came true
    explanation: str
    accepted: str  # that letter, and then any that lost only by chance

    @property
    def prompt(self) -> str:
        return f"{self.story} {self.question}"


class Scale(NamedTuple):
    """Three options, which cut the number line at two edges."""

    options: tuple[str, str, str]
    edges: tuple[float, float]

    def letter(self, value: float) -> str:
        """Of the value as it is shown, so that “0.50 m” is never the answer to “less than 0.5 m”."""
        shown = round(value, 2)
        return LETTERS[(shown >= self.edges[0]) + (shown > self.edges[1])]

    def letter_of_change(self, before: float, after: float) -> str:
        return self.letter(round(after, 2) - round(before, 2))


DISTANCES = Scale(("Less than 0.5 m", "From 0.5 to 1 m", "More than 1 m"), (0.5, 1))
CHANGES = Scale(("It falls by more than 0.1", "It stays within 0.1", "It rises by more than 0.1"), (-0.1, 0.1))


class Wording(NamedTuple):
    story: str
    question: str
    options: tuple[str, ...]
    right: str
    explanation: str
    also_right: str = ""  # letters that lost only by chance


class Step(NamedTuple):
    title: str  # Every title is in view from the start, so none may hint at an answer.
    place: str  # the card or section of the lesson in which to explore it
    controls: Values  # where they differ from the lesson's defaults
    follows: tuple[str, ...]  # the student's settings that its numbers depend on
    wording: Callable[[Values], Wording]
