"""The tour's steps in order, and their questions and answers as plain text, for the page, the marks and the vote."""

import re
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import NamedTuple

from ...settings.lesson import MOST_EPISODES, LessonSettings
from ...settings.parameters import Values, defaults_of, overridden, pick
from . import quizzes
from .quizzes import Quiz

_DEFAULTS = defaults_of(LessonSettings)
_LOG, _ENSEMBLE = ("seed", "episodes", "walls"), ("seed", "first_nudges")
KEPT = {name: f"tour_{name}" for name in ("episodes", "walls", "first_nudges", "seed")}
"""Each setting that some step follows, and the one that keeps its value for the tour when the lesson's changes."""
_LONG_LOG = 20_000  # balls: so many that chance decides no answer
_COIN = {"who": "coin", "noise": quizzes.GENTLE_NOISE}


class Step(NamedTuple):
    title: str  # Every title is in view from the start, so none may hint at an answer.
    place: str  # the card or section of the lesson in which to explore it
    controls: Values  # where they differ from the lesson's defaults
    follows: tuple[str, ...]  # the student's settings that its numbers depend on
    quiz: Callable[[Values], Quiz]


# Links hold a step's number and a letter, so neither may change its meaning.
STEPS = (
    Step("What the log says", "log", {}, _LOG, quizzes.what_the_log_says),
    Step("The hidden cause", "log", {"wind": True}, _LOG, quizzes.the_hidden_cause),
    Step("More data", "data", {"episodes": MOST_EPISODES}, ("seed", "walls"), quizzes.more_data),
    Step("Watch longer", "log", {"watched": 12}, _LOG, quizzes.watch_longer),
    Step("Toss a coin", "log", _COIN, _LOG, quizzes.toss_a_coin),
    Step("Harder nudges", "log", _COIN | {"noise": 1.5}, _LOG, quizzes.harder_nudges),
    Step("Beyond the log", "ensemble", {}, _ENSEMBLE, quizzes.beyond_the_log),
    Step("Choose the experiment", "study", {"rounds": 2, "rival": "gaps"}, _ENSEMBLE, quizzes.choose_the_experiment),
    Step("The back door", "adjust", {"adjust": ["velocity", "wind"]}, _LOG, quizzes.the_back_door),
    Step("Adjust for more", "adjust", _COIN | {"adjust": ["velocity", "later_velocity"]}, _LOG, quizzes.the_mediator),
    Step("Adjust for the noise", "adjust", {"noise": 0.35, "adjust": ["velocity", "dice"]}, _LOG, quizzes.the_dice),
    Step("Follow the noise", "adjust", {"instrument": True}, _LOG, quizzes.the_instrument),
)


def settings_at(step: int, values: Values) -> Values:
    """The lesson's settings at a step (from 1): its own, and the few of `values` that it follows."""
    own = STEPS[step - 1]
    return _DEFAULTS | pick(_DEFAULTS | values, own.follows) | own.controls


def _unbroken(text: str) -> str:
    """No line may end between a number and its unit or margin."""
    return re.sub(r"(?<=\d) (?=[ms]\b|±)|(?<=±) ", "\N{NO-BREAK SPACE}", text)


@lru_cache(maxsize=16_384)
def _quiz(step: int, followed: tuple[tuple[str, object], ...]) -> Quiz:
    own = STEPS[step - 1]
    values = settings_at(step, dict(followed))
    story, question, options, right, explanation, also_right = own.quiz(values)
    if "episodes" in own.follows and values["episodes"] < _LONG_LOG:
        sound = quiz(step, {"episodes": _LONG_LOG, "walls": values["walls"]}).right
        if sound != right:
            also_right = sound
            explanation += (
                f" This short log gives {right.upper()} by chance. "
                f"A long log gives {sound.upper()}, so that is the sound prediction."
            )
    options = tuple(map(_unbroken, options))
    return Quiz(_unbroken(story), _unbroken(question), options, right, _unbroken(explanation), also_right)


def quiz(step: int, values: Values) -> Quiz:
    if not 1 <= step <= len(STEPS):
        raise ValueError(f"step must be from 1 to {len(STEPS)}, not {step!r}")
    return _quiz(step, tuple(pick(_DEFAULTS | overridden(values, KEPT), STEPS[step - 1].follows).items()))


def answer_key(values: Values, steps: Iterable[int] | None = None) -> dict[int, str]:
    """The right letter of each of `steps`, or of all. No other step is worked out."""
    return {step: quiz(step, values).right for step in (range(1, len(STEPS) + 1) if steps is None else steps)}
