"""The name and look of each model and strategy, for plots, tables and sentences alike."""

from typing import NamedTuple

_SYMBOLS = {"circle": "●", "square": "■", "diamond": "◆", "triangle": "▲", "inverted_triangle": "▼", "star": "★"}


class Series(NamedTuple):
    name: str
    colour: str  # a token of static/css/tokens.css
    marker: str = "circle"
    dash: str = "solid"
    width: float = 2.5

    @property
    def symbol(self) -> str:
        return _SYMBOLS[self.marker]


SERIES = {
    # The log's models, and what they ought to find.
    "state": Series("ignores wind", "purple", width=3.5),
    "belief": Series("guesses wind", "cyan", "square", "dotdash"),
    "wind": Series("knows wind", "green", "triangle", width=2),
    "truth": Series("truth", "green", dash="dashed", width=3),
    "no_walls": Series("without walls", "green", dash="dashed", width=3),
    "with_walls": Series("with walls", "text", dash="dotted"),
    # The first ensemble, and the ways to spend more nudges.
    "first": Series("first log", "purple"),
    "random": Series("random", "cyan", "square", "dashed"),
    "disagreement": Series("disagreement", "amber", "diamond"),
    "gaps": Series("fill the gaps", "blue", "triangle", "dotdash"),
    "own": Series("your nudges", "pink", "star", "dashed"),
    "question": Series("for the question", "green", "inverted_triangle", "dashed"),
}
