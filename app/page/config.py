"""What one page offers, given how it is put out: its sections, their parts, and the limits on its settings."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from ...sim.choice import Cases
from ..render.section import Adaptation, Options, Part, Section
from ..settings.conditions import impossible_terms, is_possible
from ..settings.parameters import Values
from ..settings.text import Spec
from ..views import SECTIONS
from .schema import DEFAULTS, DERIVED, SPECS, with_role


@dataclass(frozen=True, eq=False)
class PageConfig:
    defaults: Values = field(default_factory=lambda: DEFAULTS)
    cases: Cases | None = None
    host: Literal["server", "live", "panel", "card", "file", "site"] = "server"

    @property
    def computes(self) -> bool:
        return self.host != "file"

    @property
    def is_static(self) -> bool:
        """Whether every visitor gets the same page, whatever her link says."""
        return self.host in ("file", "site")

    @cached_property
    def _switched_off(self) -> list[str]:
        return [name for name in with_role("secret") if name in self.defaults["hide"] and not self.defaults[name]]

    @cached_property
    def impossible(self) -> frozenset[str]:
        return impossible_terms(self.defaults["hide"], self._switched_off, DERIVED)

    @cached_property
    def sections(self) -> dict[str, Section]:
        """A file that is written at one view or plot holds that card and its sections alone."""
        view, plot = self.defaults["view"], self.defaults["plot"]
        cards = {s.name for s in SECTIONS.values() if (plot in s.plots if plot else view in s.views)}
        whole = self.computes or (view == "lesson" and not plot)
        return {
            name: section
            for name, section in SECTIONS.items()
            if is_possible(section.when, self.impossible)
            and (self.computes or not section.needs_python)
            and (whole or name in cards or (section.card in cards and not plot))
        }

    @cached_property
    def _adaptations(self) -> list[Adaptation]:
        return [section.adapt(Options(self.defaults, self.cases, self.computes)) for section in self.sections.values()]

    @cached_property
    def parts(self) -> dict[str, Part]:
        parts = {
            name: part for each in (*self.sections.values(), *self._adaptations) for name, part in each.parts.items()
        }
        return {name: part for name, part in parts.items() if part is not None}

    @cached_property
    def specs(self) -> dict[str, Spec]:
        sections = self.sections.values()
        only: dict[str, list[Any]] = {name: [False] for name in self._switched_off}
        only["open"] = [section.name for section in sections if section.card]
        only["view"] = [view for view in SPECS["view"]["choices"] if any(view in each.views for each in sections)]
        only["plot"] = ["", *(name for section in sections for name in section.plots)]
        if "tour" not in self.sections:
            only["step"] = [0]
        if not self.computes:
            only |= {name: [self.defaults[name]] for name in with_role("needs_fit")}
            only["view"] = [view for view in only["view"] if view != "lesson" or self.defaults["view"] == view]
        specs = SPECS | {name: SPECS[name] | {"only": values} for name, values in only.items()}
        return specs | {
            name: {**specs[name], **more} for each in self._adaptations for name, more in each.specs.items()
        }


PANEL_PAGE = PageConfig(host="panel")
"""Panel runs app/main.py afresh for each visitor, so what they all share is made here."""
