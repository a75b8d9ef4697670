"""A step at some settings: its words with their figures in, and its right answer, for slides, votes and marks."""

import math
import re
from typing import NamedTuple

from markupsafe import Markup, escape

from ...sim.spending import AUTOMATIC
from ..settings.parameters import Values
from .figures import best_strategies, figure
from .lesson import LETTERS, Step
from .phrases import PHRASES
from .readouts import fixed, is_percent, written
from .responses import read_number

PLACEHOLDER = re.compile(r"\{(\{\w+\})\}|\{(\w+)\}", re.ASCII)
"""`{NAME}`, or `{{TEXT}}` for text that keeps its braces."""
BEST_STRATEGY = "best_strategy"  # an answer whose options are the strategies, in order
_LONG_LOG = 20_000  # balls: so many that chance decides no answer


class Key(NamedTuple):
    """A right answer. With neither letters nor a figure, nothing is marked."""

    letters: str = ""  # the one that came true, and then any that lost only by chance
    figure: float | None = None  # in the units in which it is shown
    within: float = 0

    @property
    def exists(self) -> bool:
        return bool(self.letters) or self.figure is not None

    def accepts(self, given: str) -> bool:
        if self.figure is None:
            return given in list(self.letters)
        number = read_number(given)
        return number is not None and abs(number - self.figure) <= self.within + 1e-12


class Quiz(NamedTuple):
    """The words are HTML."""

    story: Markup
    question: Markup
    options: dict[str, Markup]  # by letter
    why: Markup = Markup()
    key: Key = Key()
    answer: str = ""  # the key as it is said: "B", "B or C" or "1.44"


def _letter(step: Step, values: Values) -> str:
    """By the figure as shown. One that lies on an edge goes to the option above, but on the last of several, below."""
    if (value := figure(step.answer, values)) is None:
        return ""
    shown = read_number(written(step.answer, value)) or 0
    place = sum(shown >= edge for edge in step.edges)
    if len(step.edges) > 1 and shown == step.edges[-1]:
        place -= 1
    return LETTERS[place]


def _sound_letter(step: Step, values: Values) -> str:
    """Our own steps are about what is so in the long run, which one short log can miss by chance."""
    if not (step.origin and step.edges) or values["episodes"] >= _LONG_LOG or step.show.get("view") == "ensemble":
        return ""
    return _letter(step, values | {"episodes": _LONG_LOG, "seed": 0})


def key_of(step: Step, values: Values) -> Key:
    """`values` are the settings at that step."""
    if step.answer in ("", *LETTERS):
        return Key(step.answer)
    if step.answer == BEST_STRATEGY:
        return Key("".join(LETTERS[AUTOMATIC.index(name)] for name in best_strategies(values)))
    if step.within is None:
        letter = _letter(step, values)
        return Key(letter and letter + _sound_letter(step, values).replace(letter, ""))
    if (value := figure(step.answer, values)) is None:
        return Key()
    return Key(figure=100 * value if is_percent(step.answer) else value, within=step.within)


def _said(step: Step, key: Key) -> str:
    """A number has enough decimals for itself to count as right."""
    if key.figure is None:
        return " or ".join(sorted(key.letters.upper()))
    needed = math.ceil(-math.log10(key.within))
    if is_percent(step.answer):
        return f"{fixed(key.figure, max(needed, 0))}\N{NO-BREAK SPACE}%"
    return fixed(key.figure, needed) if needed > 2 else written(step.answer, key.figure)


def _filled(html: str, values: Values, unknown: frozenset[str] = frozenset()) -> Markup:
    """Each of the `unknown` figures is written as a letter."""
    letters = dict(zip(sorted(unknown, key=html.find), "xyz", strict=False))

    def words(found: re.Match[str]) -> str:
        literal, name = found.groups()
        if literal or name in letters:
            return literal or f"<i>{letters[name]}</i>"
        return escape(PHRASES[name](values) if name in PHRASES else written(name, figure(name, values)))

    # No line may end between a number and its unit or margin.
    return Markup(re.sub(r"(?<=\d) (?=[ms]\b|±)|(?<=±) ", "\N{NO-BREAK SPACE}", PLACEHOLDER.sub(words, html)))


def quiz(step: Step, values: Values, *, reveals: bool = True) -> Quiz:
    """Unless it `reveals`, nothing of the answer is worked out."""
    story = _filled(step.story, values, frozenset() if reveals else step.spoilers)
    options = {letter: _filled(option, values) for letter, option in zip(LETTERS, step.options, strict=False)}
    asked = Quiz(story, _filled(step.question, values), options)
    if not reveals:
        return asked
    key, why = key_of(step, values), _filled(step.why, values)
    if step.edges and len(key.letters) > 1:
        lucky, sound = key.letters.upper()
        luck = f"This short log gives {lucky} by chance. A long log gives {sound}, so that is the sound prediction."
        why += Markup(f"<p>{luck}</p>")
    return asked._replace(why=why, key=key, answer=_said(step, key))
