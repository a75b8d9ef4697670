"""An edition is one way of putting the widget out: a served page, an exported file, or cards in another app.

It gives the markup and the configuration that the browser's script starts from.
"""

import math
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup

from ..sim.choice import Cases
from ..sim.strategies import PER_ROUND
from .figures import packed_figures
from .frames.deck import standard_deck
from .frames.tour import STEPS, preset
from .logfile import HIDDEN_COLUMN
from .parts import LESSON_PARTS, Order, Part, deck_parts
from .templates import render
from .values import DEFAULTS, SPECS, Spec, Values, every_value
from .workshop import WORKSHOP

PARTS_OF_VIEW = {
    "lesson": ("log", "ensemble"),
    "log": ("log",),
    "ensemble": ("ensemble",),
    "replay": ("replay",),
    "experiments": ("case", "score"),
}
# A section opens when a link gives its setting, and gives that setting a first value when it is opened.
_SECTION_OF = {"episode": "replay", "own": "own", "question": "question"}
_ON_OPENING = {"episode": 0, "question": 2.0}
_WORTH_WAITING_MS = 40


@dataclass(frozen=True, eq=False)
class Edition:
    defaults: Values = field(default_factory=lambda: DEFAULTS)
    cases: Cases | None = None
    page: bool = True  # Does it own the page, and so the address bar?
    served: bool = True
    only: dict[str, list[Any]] = field(default_factory=dict)  # settings narrowed to the values that a file holds
    pinned: dict[str, Values] = field(default_factory=dict)  # for each part, settings that it holds one value of
    replaced: dict[str, Part | None] = field(default_factory=dict)

    @property
    def deck(self) -> Cases:
        return standard_deck() if self.cases is None else self.cases

    @cached_property
    def parts(self) -> dict[str, Part]:
        parts = LESSON_PARTS | deck_parts(self.deck) | self.replaced
        return {name: part for name, part in parts.items() if part is not None}

    @cached_property
    def specs(self) -> dict[str, Spec]:
        last = len(self.deck)
        specs = SPECS | {"case": SPECS["case"] | {"max": last, "allows": f"a whole number from 0 to {last:,}"}}
        return specs | {name: specs[name] | {"only": values} for name, values in self.only.items()}

    def offers(self, name: str, value: Any) -> bool:
        return name not in self.only or value in self.only[name]

    @cached_property
    def markup(self) -> Markup:
        facts = {"steps": STEPS, "per_round": PER_ROUND, "nats_in_a_bit": math.log(2)}
        return Markup(render("lab.html", edition=self, specs=self.specs, **facts))

    def _step(self, number: int) -> dict[str, Any]:
        controls = preset(number)
        if not self.served:
            controls = {name: value for name, value in controls.items() if name != "episodes"} | {"open": []}
        return {"card": STEPS[number - 1].card, "controls": controls}

    @cached_property
    def config(self) -> Markup:
        """As JSON that is safe inside a script element."""
        config = {
            "page": self.page,
            "served": self.served,
            "specs": self.specs,
            "defaults": self.defaults,
            "parts": {
                name: {"keys": part.keys, "axis": part.axis, "ahead": part.ahead, "pinned": self.pinned.get(name, {})}
                for name, part in self.parts.items()
            },
            "steps": {number: self._step(number) for number in every_value("step")[1:]},
            "sectionOf": _SECTION_OF,
            "onOpening": _ON_OPENING,
            "perRound": PER_ROUND,
            "hiddenColumn": HIDDEN_COLUMN,
            "figures": packed_figures(),
        }
        return htmlsafe_json_dumps(config, ensure_ascii=False, separators=(",", ":"))

    def first_orders(self, values: Values) -> list[Order]:
        """The blocks of the first screen."""
        names = PARTS_OF_VIEW[values["view"]]
        if values["step"]:
            step = self._step(values["step"])
            names, values = ("tour", step["card"]), values | step["controls"]
        episode, case = min(values["episode"] or 0, values["episodes"] - 1), min(values["case"], len(self.deck))
        return [Order.of(self.parts, name, values | {"episode": episode, "case": case}) for name in names]

    def first_blocks(self, values: Values) -> dict[str, str]:
        """The first screen's blocks, as far as they are ready or quick. It then shows before any socket opens."""
        orders = self.first_orders(values)
        ready = [order for order in orders if order.cost <= _WORTH_WAITING_MS or WORKSHOP.cached(order)]
        return {order.key: WORKSHOP.make(order) for order in ready}
