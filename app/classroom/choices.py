"""The choices that a link holds, as answers to a deck of cases."""

from ...sim.choice import Answers, Cases
from ..errors import UserError
from ..lessons.cases.deck import LETTERS, deck_in_links, fingerprint
from ..settings.parameters import Values
from ..settings.rules import BLANK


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
