"""The widget's markup on one page, and what its Share panel offers: each page and plot, with what a quiz can fix."""

from collections.abc import Iterator, Mapping
from functools import lru_cache
from itertools import count
from typing import NamedTuple

from ..render.assets import render
from ..render.section import Section
from ..settings.conditions import flags_of
from ..settings.parameters import Values
from ..settings.text import Spec, as_text
from .config import PageConfig
from .schema import ALL_PLOTS, DERIVED, opened
from .tree import Tree

_LONE_PLOT_HEIGHT = 560  # px, in a frame 700 wide


class Place(NamedTuple):
    group: str
    title: str
    query: str
    height: int
    controls: list[str]


def places(sections: Mapping[str, Section], specs: Mapping[str, Spec], markup: Tree) -> Iterator[Place]:
    def place(group: str, title: str, height: int, given: Values, is_quiz: bool = True) -> Place:
        values = opened(given | {"open": [] if given.get("plot") else specs["open"]["only"], "rounds": 1})
        conditions = " ".join(each.get("data-when") for each in markup.root.shown(flags_of(values, DERIVED))).split()
        controls = [name for name in specs["hide"]["choices"] if f"!hide={name}" in conditions]
        if "wind-known" in conditions:
            controls.append("wind")
        if is_quiz:
            controls.append("answers")
        controls += [f"omit={name}" for name in specs["open"]["only"] if f"!omit={name}" in conditions]
        query = "&".join(f"{name}={as_text(value)}" for name, value in given.items())
        return Place(group, title, query, height, controls)

    if "tour" in sections:  # The panel picks the last option that fits the page, so this is for when no other does.
        yield Place("A page", "This step of the lesson", "plot=", sections["tour"].height, [])
    for view in specs["view"]["only"]:
        cards = [section for section in sections.values() if view in section.views]
        title = cards[0].title if len(cards) == 1 else "The whole lesson"
        yield place("A page", title, sum(card.height for card in cards), {"view": view, "plot": "", "step": 0})
    for section in sections.values():
        for name, layout in section.plots.items():
            is_quiz = "answers" not in f"{section.when} {layout.when}"  # Hiding them would leave nothing of it.
            given = {"plot": name, "step": 0}
            yield place("One plot, with its sentence", layout.title, _LONE_PLOT_HEIGHT, given, is_quiz)


@lru_cache(maxsize=16)
def markup_of(config: PageConfig) -> Tree:
    context = {"config": config, "specs": config.specs, "sections": config.sections, "plots": ALL_PLOTS}

    def tree(shareable: list[Place]) -> Tree:
        return Tree(render("widget/widget.html", **context, shareable=shareable, unique=count().__next__))

    # The Share panel lists the controls that the rest of the markup turns out to have.
    return tree([] if config.host == "card" else list(places(config.sections, config.specs, tree([]))))
