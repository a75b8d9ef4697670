"""Jinja templates: the shared ones in static/html, and each section's own in its folder."""

from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ... import static
from ..lessons.series import SERIES

STATIC = Path(static.__file__).parent
VIEWS = Path(__file__).parents[1] / "views"

environment = Environment(
    loader=FileSystemLoader([STATIC / "html", VIEWS]),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
environment.policies["json.dumps_kwargs"] = {"ensure_ascii": False, "separators": (",", ":")}
environment.globals.update(zip=zip, series=SERIES)


def render(template: str, /, **context: Any) -> str:
    return environment.get_template(template).render(**context)
