"""What static/html/page/base.html is filled with, for a served page and an exported one alike."""

from typing import Any

from ..render.assets import script, styles
from ..settings.parameters import Values
from .browser import plot_block
from .config import PageConfig
from .first_screen import first_screen

TITLE = "Seeing is not doing"


def page_variables(config: PageConfig, values: Values, blocks: dict[str, str]) -> dict[str, Any]:
    """`blocks` are those of the first screen at these `values`, as far as they are ready."""
    markup, later_markup = first_screen(config, values, blocks)
    return {
        "page_title": TITLE,
        "page_config": config,
        "first_screen": markup,
        "later_markup": later_markup,
        "blocks": blocks,
        "plots": plot_block(),
        "styles": styles(),
        "script": script("page/page.js"),
    }
