"""What is shown and what is hidden, decided in this one place.

Settings give *flags*: `noise=0.1`, `hide=wind`, `own.length=3`, and the bare name of one that is on. A *condition* is
flags that must all hold, each perhaps negated, as in "wind !predicting". Markup, frames and the pieces of a plot carry
conditions. The browser tests them as settings change (static/js/state/flags.js), and Python leaves out of what it
sends whatever the `--hide` flag makes impossible.
"""

from collections.abc import Collection, Mapping, Sequence

from .parameters import Values
from .text import as_text

Derived = Mapping[str, Sequence[str]]
"""Further flags, worked out in order. Each holds if any of its conditions does."""

VISIBILITY: Derived = {
    "answers": ["!hide=answers"],  # readouts, verdicts, scores and whatever shows the true effect
    "wind-known": ["!hide=wind", "wind"],  # each episode's wind, and whatever gives it away
    "wind-data": ["answers wind-known"],  # the wind in a download, from which the answer follows
    "curve": ["answers world", "answers !open=own !plot=own_band"],  # the calm world's true curve
    "slides": ["answers", "quiz"],  # Even the tour's questions hold answers, unless it is run as a quiz.
    "touring": ["step slides !plot"],
    # the links to other pages
    "paged": ["touring", "view=lesson", "view=play", "view=exam", "view=trust", "view=experiments"],
}


def holds(condition: str, flags: Collection[str]) -> bool:
    return all((term.removeprefix("!") in flags) != term.startswith("!") for term in condition.split())


def flags_of(values: Values, derived: Derived) -> set[str]:
    flags = {name for name, value in values.items() if value}
    for name, value in values.items():
        items = value if isinstance(value, list) else [value]
        flags |= {f"{name}={as_text(item)}" for item in items}
        if isinstance(value, list):
            flags.add(f"{name}.length={len(value)}")
    for flag, conditions in derived.items():
        if any(holds(condition, flags) for condition in conditions):
            flags.add(flag)
    return flags


def is_possible(condition: str, impossible: Collection[str]) -> bool:
    return not any(term in impossible for term in condition.split())


def impossible_terms(hidden: Collection[str], off: Collection[str], derived: Derived) -> frozenset[str]:
    """The terms that no link can make hold, once `hidden` is in `hide` for good and the switches `off` stay off."""
    terms = {f"!hide={name}" for name in hidden} | set(off)
    for flag, conditions in derived.items():
        if not any(is_possible(condition, terms) for condition in conditions):
            terms.add(flag)
    return frozenset(terms)
