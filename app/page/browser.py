"""What the browser's scripts are told of a page. static/js/types.d.ts has the same shapes."""

from functools import cache
from typing import Any

from .config import PageConfig
from .schema import ALL_PLOTS, DERIVED, RULES, WORK

_FOR_TEMPLATES = ("help", "hint", "control")
_OF_A_PART = ("keys", "axis", "ahead", "pinned", "overrides")


@cache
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
    }


@cache
def plot_block() -> str:
    """Every section's empty Bokeh plots."""
    from ..render.plots import packed_plots  # Only this needs Bokeh, which is slow to import.

    return packed_plots(ALL_PLOTS)


def bokeh_js() -> bytes:
    from bokeh.util.paths import static_path

    return (static_path() / "js/bokeh.min.js").read_bytes()
