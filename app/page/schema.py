"""Every setting of the page: the lesson's, each section's, and those that choose among the sections."""

from types import new_class
from typing import Any

import param

from ..render.section import PlotLayout, Section, Work
from ..settings.conditions import VISIBILITY, Derived
from ..settings.lesson import LessonSettings
from ..settings.parameters import Role, Values, about, defaults_of, metadata, names_of
from ..settings.rules import Opens, Rule, consequences
from ..settings.text import Spec, read_value, spec_of
from ..views import SECTIONS

_SECTIONS = SECTIONS.values()
PLOTS: dict[str, PlotLayout] = {name: layout for section in _SECTIONS for name, layout in section.plots.items()}
ALL_PLOTS = PLOTS | {name: layout for section in _SECTIONS for name, layout in section.inner_plots.items()}
WORK: dict[str, Work] = {name: work for section in _SECTIONS for name, work in section.work.items()}
RULES: list[Rule] = [
    *(rule for section in _SECTIONS for rule in section.rules),
    *(Opens(s.opened_by[0], s.name, list(s.plots), s.opened_by[1]) for s in _SECTIONS if s.opened_by),
]


def _within_reach(section: Section) -> list[str]:
    """The conditions under which a section is on show, or a click away."""
    places = ["paged !plot", *(f"plot={name}" for name in section.plots)]
    places += [f"card={name}" for name in (section.name, section.card) if name and SECTIONS[name].is_card]
    omitted = f"!omit={section.name}" if section.card else ""
    return [" ".join(f"{place} {section.when} {omitted}".split()) for place in places]


DERIVED: Derived = {
    **VISIBILITY,
    **{f"card={s.name}": [f"view={view} !touring !plot" for view in s.views] for s in _SECTIONS if s.views},
    **{f"reaches={name}": _within_reach(section) for section in _SECTIONS for name in section.work},
    **{flag: conditions for section in _SECTIONS for flag, conditions in section.flags.items()},
}
_OF_SECTIONS: list[type] = [section.settings for section in reversed(_SECTIONS) if section.settings]
_Content: Any = new_class("_Content", (*_OF_SECTIONS, LessonSettings))


class PageSettings(_Content):
    """All that decides what a page shows. The rules between settings hold whatever changes one."""

    view = param.Selector(
        default="lesson",
        objects=list(dict.fromkeys(view for section in _SECTIONS for view in section.views)),
        label="Show",
        doc="The whole lesson, or one card alone",
        metadata=about(Role.PLACE | Role.FLAG),
    )
    plot = param.Selector(
        default="",
        objects=["", *PLOTS],
        label="Plot",
        doc="One plot alone, with its controls and its sentence",
        metadata=about(Role.PLACE | Role.FLAG),
    )
    open = param.ListSelector(
        default=[], objects=[each.name for each in _SECTIONS if each.card], label="Open", doc="Sections that are open"
    )
    omit = param.ListSelector(
        default=[],
        objects=[each.name for each in _SECTIONS if each.card],
        label="Leave out",
        doc="Sections that the page does not offer",
    )
    theme = param.Selector(
        default="light",
        objects=["light", "dark", "projector"],
        label="Theme",
        doc="The look",
        metadata=about(Role.FLAG),
    )
    hide = param.ListSelector(
        default=[],
        objects=[n for n in names_of(_Content) if Role.HIDEABLE in metadata(_Content.param[n])["role"]] + ["answers"],
        label="Hide",
        doc="Controls to fix in place, or the answers",
        metadata=about(Role.FLAG),
    )

    def __init__(self, **values: Any) -> None:
        super().__init__(**values)
        self.param.update(consequences(RULES, DEFAULTS, values, opening=True))
        # Without `onlychanged`, a value that is given again in the same update still counts as given.
        self.param.watch(self._apply_rules, list(DEFAULTS), onlychanged=False)

    def as_dict(self) -> Values:
        return {name: getattr(self, name) for name in DEFAULTS}

    def _apply_rules(self, *events: Any) -> None:
        before = self.as_dict() | {event.name: event.old for event in events}
        if changes := consequences(RULES, before, {event.name: event.new for event in events}):
            self.param.update(changes)


SPECS: dict[str, Spec] = {name: spec_of(PageSettings.param[name]) for name in names_of(PageSettings)}
DEFAULTS: Values = defaults_of(PageSettings)


def parse(name: str, text: str) -> Any:
    return read_value(PageSettings.param[name], text)


def with_role(role: str) -> list[str]:
    return [name for name, spec in SPECS.items() if role in spec["roles"]]


def opened(given: Values, defaults: Values = DEFAULTS) -> Values:
    """Every setting, as a link or some flags leave it."""
    return defaults | given | consequences(RULES, defaults, given, opening=True)
