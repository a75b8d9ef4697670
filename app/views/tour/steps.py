"""The tour's steps in order, and their questions and answers as plain text, for the page, the marks and the vote."""

from collections.abc import Iterable
from functools import lru_cache

from ...settings.lesson import MOST_EPISODES, LessonSettings
from ...settings.parameters import Values, defaults_of, pick
from . import adjust_words, ensemble_words, log_words
from .step import Quiz, Step

_DEFAULTS = defaults_of(LessonSettings)
_LOG, _ENSEMBLE = ("seed", "episodes", "walls"), ("seed", "first_nudges")
_COIN = {"who": "coin", "noise": log_words.GENTLE_NOISE}

# Links hold a step's number and a letter, so neither may change its meaning.
STEPS = (
    Step("What the log says", {}, _LOG, log_words.what_the_log_says),
    Step("The hidden cause", {"wind": True}, _LOG, log_words.the_hidden_cause),
    Step("More data", {"episodes": MOST_EPISODES}, ("seed", "walls"), log_words.more_data),
    Step("Watch longer", {"watched": 12}, _LOG, log_words.watch_longer),
    Step("Toss a coin", _COIN, _LOG, log_words.toss_a_coin),
    Step("Harder nudges", _COIN | {"noise": 1.5}, _LOG, log_words.harder_nudges),
    Step("Beyond the log", {}, _ENSEMBLE, ensemble_words.beyond_the_log),
    Step("Choose the experiment", {"rounds": 2}, _ENSEMBLE, ensemble_words.choose_the_experiment),
    Step("The back door", {"adjust": ["velocity", "wind"]}, _LOG, adjust_words.the_back_door),
    Step("Adjust for more", _COIN | {"adjust": ["velocity", "later_velocity"]}, _LOG, adjust_words.the_mediator),
    Step("Adjust for the dice", {"noise": 0.35, "adjust": ["velocity", "dice"]}, _LOG, adjust_words.the_dice),
    Step("Follow the dice", {"instrument": True}, _LOG, adjust_words.the_instrument),
)


def settings_at(step: int, values: Values) -> Values:
    """The lesson's settings at a step (from 1): its own, and the few of `values` that it follows."""
    own = STEPS[step - 1]
    return _DEFAULTS | pick(_DEFAULTS | values, own.follows) | own.controls


@lru_cache(maxsize=16_384)
def _quiz(step: int, followed: tuple[tuple[str, object], ...]) -> Quiz:
    return Quiz(STEPS[step - 1].title, *STEPS[step - 1].wording(settings_at(step, dict(followed))))


def quiz(step: int, values: Values) -> Quiz:
    if not 1 <= step <= len(STEPS):
        raise ValueError(f"step must be from 1 to {len(STEPS)}, not {step!r}")
    return _quiz(step, tuple(pick(_DEFAULTS | values, STEPS[step - 1].follows).items()))


def answer_key(values: Values, steps: Iterable[int] | None = None) -> dict[int, str]:
    """The right letter of each of `steps`, or of all. No other step is worked out."""
    return {step: quiz(step, values).right for step in (range(1, len(STEPS) + 1) if steps is None else steps)}
