"""What a page is filled with, however it is put out: its first screen, and what its scripts are told."""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any

from ..render.assets import script, styles
from ..settings.parameters import Values
from .config import PageConfig
from .first_screen import first_screen
from .schema import ALL_PLOTS, DERIVED, RULES, WORK

_FOR_TEMPLATES = ("help", "hint", "control")
_OF_A_PART = ("keys", "axis", "ahead", "pinned", "overrides")
TITLE = "Seeing is not doing"


@lru_cache(maxsize=16)
def browser_config(config: PageConfig) -> dict[str, Any]:
    specs = {
        name: {field: value for field, value in spec.items() if field not in _FOR_TEMPLATES}
        for name, spec in config.specs.items()
    }
    return {
        "host": config.host,
        "specs": specs,
        "defaults": config.defaults,
        "rules": [{"kind": type(rule).__name__} | vars(rule) for rule in RULES],
        "work": {name: work._asdict() for name, work in WORK.items()},
        "derived": list(DERIVED.items()),
        "parts": {name: {field: getattr(part, field) for field in _OF_A_PART} for name, part in config.parts.items()},
        "partOpenedBy": {
            f"{place}={section.name}": next(iter(section.parts))
            for section in config.sections.values()
            for place in ("card", "open")
            if section.plots or section.is_card  # The others hold only downloads.
        },
    }


@cache
def plot_block() -> str:
    """Every section's empty Bokeh plots."""
    from ..render.plots import packed_plots  # Only this needs Bokeh, which is slow to import.

    return packed_plots(ALL_PLOTS)


def page_variables(
    config: PageConfig, values: Values, blocks: dict[str, str], entry: str = "", addresses: Mapping[str, str] = {}
) -> dict[str, Any]:
    """`blocks` are those of the first screen at these `values`, as far as they are ready.

    `entry` is the module of static/js that starts the page, and `addresses` say where it finds BokehJS, the blocks,
    and the empty plots if it does not hold them.
    """
    markup, later_markup = first_screen(config, values, blocks)
    return {
        "page_title": TITLE,
        "is_static": config.is_static,
        "first_screen": markup,
        "for_browser": browser_config(config) | {"addresses": addresses},
        "blocks": blocks,
        "later": later_markup if "plots" in addresses else {"layouts": plot_block(), **later_markup},
        "styles": styles(),
        "script": script(entry) if entry else "",
    }
