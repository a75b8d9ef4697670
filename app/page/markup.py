"""The widget's markup on one page, with every section that it offers."""

from functools import cache
from itertools import count

from ..render.templates import render
from .config import PageConfig
from .schema import ALL_PLOTS
from .sharing import Place, places
from .tree import Tree


@cache
def markup_of(config: PageConfig) -> Tree:
    context = {"config": config, "specs": config.specs, "sections": config.sections, "plots": ALL_PLOTS}

    def tree(shareable: list[Place]) -> Tree:
        return Tree(render("widget/widget.html", **context, shareable=shareable, unique=count().__next__))

    # The Share panel lists the controls that the rest of the markup turns out to have.
    return tree([] if config.host == "card" else list(places(config.sections, config.specs, tree([]))))
