"""What static/html/page/base.html is filled with, however the page is put out."""

from collections.abc import Mapping
from typing import Any

from ..render.assets import script, styles
from ..settings.parameters import Values
from .browser import browser_config, plot_block
from .config import PageConfig
from .first_screen import first_screen

TITLE = "Seeing is not doing"


def page_variables(
    config: PageConfig, values: Values, blocks: dict[str, str], entry: str = "", addresses: Mapping[str, str] = {}
) -> dict[str, Any]:
    """`blocks` are those of the first screen at these `values`, as far as they are ready.

    `entry` is the module of static/js that starts the page, and `addresses` say where it finds BokehJS and the blocks.
    """
    markup, later_markup = first_screen(config, values, blocks)
    return {
        "page_title": TITLE,
        "is_static": config.is_static,
        "first_screen": markup,
        "for_browser": browser_config(config) | {"addresses": addresses},
        "blocks": blocks,
        "later": {"layouts": plot_block(), **later_markup},
        "styles": styles(),
        "script": script(entry) if entry else "",
    }
