"""What static/html/page/base.html is filled with, for a served page and an exported one alike."""

from typing import Any

from ..render.assets import script, styles
from ..settings.parameters import Values
from .config import PageConfig, plot_block
from .first_screen import first_screen

TITLE = "Seeing is not doing"


def page_variables(config: PageConfig, values: Values, blocks: dict[str, str]) -> dict[str, Any]:
    """`blocks` are those of the first screen at these `values`, as far as they are ready."""
    return {
        "page_title": TITLE,
        "page_config": config,
        "first_screen": first_screen(config, values, blocks),
        "blocks": blocks,
        "plots": plot_block(),
        "styles": styles(),
        "script": script("page/page.js"),
    }
