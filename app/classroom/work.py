"""The mark for each kind of question that a link can hold, worked out again from its settings."""

from statistics import fmean
from typing import Any

import numpy as np

from ... import sim
from ...sim.choice import CHOICES, Answers, Cases
from ...sim.regression import CONTROLS
from ..errors import UserError
from ..files.reading import quoted
from ..lessons.cases.deck import LETTERS, deck_in_links, fingerprint
from ..lessons.homework import SLOPE_SETTINGS, WORLD, read_slope
from ..lessons.tour.steps import STEPS
from ..settings.parameters import Values, pick
from ..settings.rules import BLANK

_SKIPPED = "s"
Marks = dict[str, Any]
TOLERANCE = 0.01
"""In m per m/s. It passes a slope that is rounded, or even cut off, after two decimals."""


def has_choices(values: Values) -> bool:
    """The first letter is for the two-bit example, which never counts."""
    return bool(values["choices"][1:].strip(BLANK))


class Deck:
    def __init__(self, cases: Cases) -> None:
        self.cases, self._fingerprint, self._is_standard = cases, fingerprint(cases), not deck_in_links(cases)

    def answers(self, values: Values, notes: list[str]) -> Answers:
        """A UserError says why they cannot be this deck's. A mere doubt is added to `notes`."""
        letters = values["choices"][1:].rstrip(BLANK)
        if values["deck"] not in ("", self._fingerprint):
            raise UserError(f"the choices were made on other cases (deck {values['deck']}, not {self._fingerprint})")
        if len(letters) > len(self.cases):
            raise UserError(f"the link has a choice for case {len(letters)}, and these cases end at {len(self.cases)}")
        if not (values["deck"] or self._is_standard):
            notes.append("the link names no deck, so its choices may be for the page's own cases and not for these")
        made = {case: LETTERS.index(letter) for case, letter in enumerate(letters) if letter != BLANK}
        return Answers(list(made), list(made.values()))


def _answer(question: str, given: object, key: object, is_right: bool) -> Marks:
    """`right` is None where nothing was given."""
    return {"question": question, "given": given or None, "key": key, "right": is_right if given else None}


def _marks(answers: list[Marks]) -> Marks:
    return {"right": sum(bool(each["right"]) for each in answers), "out_of": len(answers), "answers": answers}


def has_slopes(values: Values) -> bool:
    return any(values[setting] for setting in SLOPE_SETTINGS.values())


def homework_key(world: Values) -> dict[str, float | None]:
    """Each slope. It is None where the nudge never varied."""
    fits = sim.adjustments(sets=[CONTROLS["state"], CONTROLS["belief"]], **pick(world, WORLD))
    return {model: fits[CONTROLS[model]].slope for model in ("state", "belief")} | {"instrument": fits.instrument.slope}


def mark_homework(values: Values, world: Values, tolerance: float, notes: list[str]) -> Marks:
    """A question that has no answer in this world is not asked."""
    answers = []
    for name, key in homework_key(world).items():
        typed = values[SLOPE_SETTINGS[name]]
        slope = read_slope(typed)
        if key is None:
            notes.append(f"this world has no {name} slope, so that question is left out")
            continue
        if typed and slope is None:
            notes.append(f"the {name} slope is not a number: {quoted(typed)}")
        answers.append(_answer(f"{name} slope", typed, key, slope is not None and abs(slope - key) <= tolerance))
    return _marks(answers) | {"world": pick(world, WORLD)}


def mark_cases(cases: Cases, made: Answers) -> Marks:
    """Right is a choice of least risk. Only informative test cases count, and `score` is that of `cases score`."""
    chosen = dict(zip(np.asarray(made.cases).tolist(), np.asarray(made.choices).tolist(), strict=True))
    answers, gaps = [], []
    for case in np.flatnonzero(cases.scored).tolist():
        best, choice = CHOICES[cases.risks[case].argmin()], chosen.get(case)
        if choice is None:
            answers.append(_answer(f"case {case + 1}", None, best, False))
        else:
            answers.append(_answer(f"case {case + 1}", CHOICES[choice], best, bool(cases.is_best[case, choice])))
            gaps.append(cases.against_chance[case, choice])
    return _marks(answers) | {"score": fmean(gaps) if gaps else None}


def predictions_in(values: Values) -> dict[int, str]:
    """The letter given at each step, from 1. A skipped step has none."""
    return {step: letter for step, letter in enumerate(values["guesses"], 1) if letter not in (BLANK, _SKIPPED)}


def mark_tour(values: Values, key: dict[int, str]) -> Marks:
    """`key` need hold only the steps that were answered."""
    made, steps = predictions_in(values), range(1, len(STEPS) + 1)
    return _marks([_answer(f"step {n}", made.get(n), key.get(n), made.get(n) == key.get(n)) for n in steps])
