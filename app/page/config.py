"""One way of putting the widget out, and all that follows from it: its sections, parts, limits and markup."""

from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import count
from typing import Any, Literal
from urllib.parse import parse_qsl

from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup

from ...sim.choice import Cases
from ..errors import UserError
from ..render.section import Adaptation, Options, Part, Section
from ..render.templates import render
from ..settings.conditions import flags_of, impossible_terms, is_possible
from ..settings.parameters import Values, overridden
from ..settings.text import Spec, as_text
from ..views import SECTIONS
from .markup import Tree
from .requests import Request, values_in
from .schema import DEFAULTS, DERIVED, RULES, SPECS, WORK, with_role
from .sharing import Place, places

_FOR_TEMPLATES = ("help", "hint", "control")
ALL_PLOTS = {name: each for s in SECTIONS.values() for name, each in {**s.plots, **s.inner_plots}.items()}


@cache
def plot_block() -> str:
    """Every section's empty Bokeh plots."""
    from ..render.plots import packed_plots  # Only this needs Bokeh, which is slow to import.

    return packed_plots(ALL_PLOTS)


@dataclass(frozen=True, eq=False)
class PageConfig:
    defaults: Values = field(default_factory=lambda: DEFAULTS)
    cases: Cases | None = None
    host: Literal["server", "card", "file", "site"] = "server"
    extra_html: str = ""  # what a command adds to the served page, after the widget's script

    @property
    def computes(self) -> bool:
        return self.host != "file"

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
        only |= {} if "tour" in self.sections else {"step": [0]}
        if not self.computes:
            only |= {name: [self.defaults[name]] for name in with_role("needs_fit")}
            only["view"] = [view for view in only["view"] if view != "lesson" or self.defaults["view"] == view]
        specs = SPECS | {name: SPECS[name] | {"only": values} for name, values in only.items()}
        return specs | {
            name: {**specs[name], **more} for each in self._adaptations for name, more in each.specs.items()
        }

    @cached_property
    def markup(self) -> Tree:
        context = {"config": self, "specs": self.specs, "sections": self.sections, "plots": ALL_PLOTS}

        def tree(shareable: list[Place]) -> Tree:
            return Tree(render("widget/widget.html", **context, shareable=shareable, unique=count().__next__))

        # The Share panel lists the controls that the rest of the markup turns out to have.
        return tree([] if self.host == "card" else list(places(self.sections, self.specs, tree([]))))

    @cached_property
    def for_browser(self) -> Markup:
        """As JSON that is safe inside a script element."""
        fields = ("keys", "axis", "ahead", "pinned", "overrides")
        config = {
            "host": self.host,
            "specs": {
                name: {k: v for k, v in spec.items() if k not in _FOR_TEMPLATES} for name, spec in self.specs.items()
            },
            "defaults": self.defaults,
            "rules": [{"kind": type(rule).__name__} | vars(rule) for rule in RULES],
            "work": {name: work._asdict() for name, work in WORK.items()},
            "derived": list(DERIVED.items()),
            "parts": {name: {each: getattr(part, each) for each in fields} for name, part in self.parts.items()},
        }
        return htmlsafe_json_dumps(config, ensure_ascii=False, separators=(",", ":"))

    def request(self, part: str, values: Values) -> Request:
        values = overridden(values, self.parts[part].overrides) | self.parts[part].pinned
        query = "&".join(f"{name}={as_text(values[name])}" for name in self.parts[part].keys)
        return Request(self.parts[part], f"{part}?{query}", self.impossible)

    def checked_request(self, key: str) -> Request:
        """What a browser asks for, with every value checked against its setting."""
        part, _, query = key.partition("?")
        names = tuple(name for name, _ in parse_qsl(query, keep_blank_values=True))
        if part not in self.parts or names != self.parts[part].keys:
            raise UserError("The server has no such view; reload the page.")
        return self.request(part, values_in(key))

    def first_requests(self, values: Values) -> list[Request]:
        """The blocks of the first screen."""
        return [self.request(part, values) for part in self.markup.parts_shown(flags_of(values, DERIVED))]
