"""The cards, for a teacher's own Panel app or a notebook."""

import json
from os import PathLike
from typing import Any, ClassVar

import param
from panel.viewable import Viewer

from .channel import Channel
from .edition import Edition
from .frames.deck import read_deck
from .settings import PageSettings
from .templates import script, styles
from .values import SPECS, with_implied_rounds

_STANDARD = Edition(page=False)


class CardChannel(Channel):
    """A channel that also draws its view, inside the component."""

    start = param.String(doc="JSON of all that the view starts from")

    _esm = script("card.js")


class Card(Viewer):
    """Keywords are settings: `LogCard(noise=0.35, theme="dark")`. Read, set and watch them through `card.settings`.

    Cards that are given the same `settings` move together.
    """

    view: ClassVar[str]

    def __init__(self, settings: PageSettings | None = None, **values: Any) -> None:
        super().__init__()
        self.settings = settings or PageSettings()
        self.settings.param.update(with_implied_rounds(values))
        self._edition = _STANDARD

    def __panel__(self) -> CardChannel:
        edition, values = self._edition, {name: getattr(self.settings, name) for name in SPECS} | {"view": self.view}
        start = {
            "markup": f"<style>{styles()}</style>{edition.markup}",
            "config": edition.config,
            "blocks": edition.first_blocks(values),
            "values": values,
        }
        return CardChannel(edition, self.settings, start=json.dumps(start), sizing_mode="stretch_width")


class LogCard(Card):
    """The operator's log, the three fits and the sweep."""

    view = "log"


class EnsembleCard(Card):
    """The ensemble in the calm world, and the ways to spend more nudges."""

    view = "ensemble"


class ReplayCard(Card):
    """One episode beside its twin."""

    view = "replay"


class ExperimentsCard(Card):
    """Choosing an experiment for a question. `cases` names a case file to deal in place of the standard deck."""

    view = "experiments"

    def __init__(
        self, settings: PageSettings | None = None, cases: str | PathLike[str] | None = None, **values: Any
    ) -> None:
        super().__init__(settings, **values)
        if cases is not None:
            self._edition = Edition(page=False, cases=read_deck(cases))
