"""The cards, for a teacher's own Panel app or a notebook."""

from os import PathLike
from typing import Any, ClassVar

import param
from panel.param import Param
from panel.viewable import Viewer
from panel.widgets import FloatInput, IntInput

from .component import Widget
from .lessons.cases.deck import read_deck
from .page.config import PageConfig
from .page.html import browser_config, plot_block
from .page.markup import markup_of
from .page.requests import first_requests
from .page.schema import SPECS, PageSettings, opened
from .render.assets import styles
from .settings.parameters import Stepped
from .settings.text import as_text
from .workers.scheduler import SCHEDULER

_STANDARD = PageConfig(host="card")


def _use_field_where_empty(kind: type[param.Parameter], usual: Any, field: Any) -> None:
    """A stock slider cannot hold None, so `pn.Param(card.settings)` would blank the whole page."""
    Param.mapping[kind] = lambda each: field if each.allow_None and isinstance(each.owner, PageSettings) else usual


_use_field_where_empty(param.Integer, Param.mapping[param.Integer], IntInput)
_use_field_where_empty(Stepped, Param.mapping[param.Number], FloatInput)


class Card(Viewer):
    """Keywords are settings: `LogCard(noise=0.35, theme="dark")`. Read, set and watch them through `card.settings`.

    Cards that are given the same `settings` move together.
    """

    view: ClassVar[str]

    def __init__(self, settings: PageSettings | None = None, **values: Any) -> None:
        super().__init__()
        if unknown := values.keys() - SPECS.keys():
            raise ValueError(f"{unknown.pop()!r} is not a setting")
        self.settings = settings or PageSettings(**values)
        if settings:
            settings.param.update(values)
        self._config = _STANDARD

    def __panel__(self) -> Widget:
        config, values = self._config, opened(self.settings.as_dict() | {"view": self.view})
        card = {
            "markup": f"<style>{styles()}</style>{markup_of(config).root}",
            "config": browser_config(config),
            "blocks": SCHEDULER.ready(first_requests(config, values)) | {"plots": plot_block()},
            "settings": {name: as_text(value) for name, value in values.items()},
        }
        return Widget(config, self.settings, {"card": card})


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
            self._config = PageConfig(cases=read_deck(cases), host="card")


class AdjustCard(Card):
    """The causal diagram, and a model that adjusts for the variables that a student picks."""

    view = "adjust"


class PlayCard(Card):
    """The student nudges the ball herself."""

    view = "play"
