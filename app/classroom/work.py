"""The mark for each kind of question that a link can hold, worked out again from its settings."""

from collections.abc import Mapping
from statistics import fmean
from typing import Any

import numpy as np

from ...sim.choice import CHOICES, Answers, Cases
from ..errors import UserError
from ..files.reading import quoted
from ..lessons.cases.deck import LETTERS, deck_in_links, fingerprint
from ..lessons.lesson import Step
from ..lessons.quiz import Key
from ..lessons.responses import Response, Responses, homework_responses, read_number
from ..settings.parameters import Values
from ..settings.rules import BLANK

Marks = dict[str, Any]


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
    return bool(homework_responses(values))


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


def _has_changed(step: Step, response: Response) -> bool:
    """Whether the step asked in another way when she answered."""
    if step.options:
        return response.check != step.check
    return step.kind == "slide" or response.check not in ("typed", "final")


def mark_steps(steps: Mapping[str, Step], responses: Responses, keys: Mapping[str, Key], notes: list[str]) -> Marks:
    """`steps` are by what the report calls them. `keys` are by their names, and need hold only those answered."""
    answers, unmarked = [], {}
    for question, step in steps.items():
        response, key = responses.get(step.name), keys.get(step.name)
        given = response.value if response else ""
        if response and _has_changed(step, response):
            notes.append(f"the options of {quoted(question)} have changed, so the answer {quoted(given)} is left out")
        elif step.kind in ("opinion", "text"):
            unmarked[question] = " ".join(given.split()) if step.kind == "text" else given.upper()
        elif key is not None and not key.exists:
            notes.append(f"this world has no answer to {quoted(question)}, so that question is left out")
        elif step.kind != "slide":
            if given and step.kind == "number" and read_number(given) is None:
                notes.append(f"the answer to {quoted(question)} is not a number: {quoted(given)}")
            right = None if key is None else key.letters or key.figure
            answers.append(_answer(question, given, right, key is not None and key.accepts(given)))
    for name in sorted(responses.keys() - {step.name for step in steps.values()}):
        notes.append(
            f"the lesson has no step {quoted(name)}, so the answer {quoted(responses[name].value)} is left out"
        )
    return _marks(answers) | {"unmarked": unmarked}
