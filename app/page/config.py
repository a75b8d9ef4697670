"""What one edition of the page offers: its sections, their parts, and the limits on its settings."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from ..lessons.lesson import Lesson
from ..render.section import Edition, Part, Section
from ..settings.conditions import impossible_terms, is_possible
from ..settings.parameters import Values
from ..settings.text import Spec
from ..views import SECTIONS
from .schema import DEFAULTS, DERIVED, SPECS, with_role


def _our_lessons() -> Mapping[str, Lesson]:
    from .lessons import lessons_with  # A site's Python is given its lessons, and has no reader for them.

    return lessons_with()


@dataclass(frozen=True, eq=False)
class PageConfig(Edition):
    defaults: Values = field(default_factory=lambda: DEFAULTS)
    lessons: Mapping[str, Lesson] = field(default_factory=_our_lessons)

    @cached_property
    def _switched_off(self) -> list[str]:
        hidden = [name for name in with_role("secret") if name in self.defaults["hide"]]
        if "answers" in self.defaults["hide"]:
            hidden.append("quiz")
        return [name for name in hidden if not self.defaults[name]]

    @cached_property
    def impossible(self) -> frozenset[str]:
        return impossible_terms(self.defaults["hide"], self._switched_off, DERIVED)

    def _fits_in_a_file(self, section: Section) -> bool:
        """A file that is written at one view or plot holds that card and its sections alone."""
        view, plot = self.defaults["view"], self.defaults["plot"]
        if section.needs_python:
            return False
        if plot:
            return plot in section.plots
        return view == "lesson" or view in section.views or view in SECTIONS[section.card or section.name].views

    @cached_property
    def sections(self) -> dict[str, Section]:
        possible = [section for section in SECTIONS.values() if is_possible(section.when, self.impossible)]
        return {each.name: each.adapt(each, self) for each in possible if self.computes or self._fits_in_a_file(each)}

    @cached_property
    def parts(self) -> dict[str, Part]:
        return {name: part for section in self.sections.values() for name, part in section.parts.items()}

    @cached_property
    def specs(self) -> dict[str, Spec]:
        sections = self.sections.values()
        only: dict[str, list[Any]] = {name: [False] for name in self._switched_off}
        only["open"] = [section.name for section in sections if section.card]
        only["view"] = [view for view in SPECS["view"]["choices"] if any(view in each.views for each in sections)]
        only["plot"] = ["", *(name for section in sections for name in section.plots)]
        if "tour" not in self.sections:
            only |= {"step": [0], "lesson": [""]}
        if not self.computes:
            only |= {name: [self.defaults[name]] for name in with_role("needs_fit")}
            only["view"] = [view for view in only["view"] if view != "lesson" or self.defaults["view"] == view]
        specs = SPECS | {name: SPECS[name] | {"only": values} for name, values in only.items()}
        for section in sections:
            specs |= {name: {**specs[name], **limits} for name, limits in section.limits.items()}
        return specs
