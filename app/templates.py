"""The files under static/: Jinja templates, styles and scripts."""

import re
from functools import cache
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from .. import static

STATIC = Path(static.__file__).parent
_STYLE_ORDER = ("tokens", "layout", "controls", "results", "experiments")

environment = Environment(
    loader=FileSystemLoader(STATIC / "html"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
environment.globals["zip"] = zip


def render(name: str, **context: Any) -> str:
    return environment.get_template(name).render(**context)


@cache
def styles() -> str:
    return "\n".join((STATIC / "css" / f"{name}.css").read_text(encoding="utf-8") for name in _STYLE_ORDER)


@cache
def script(entry: str) -> str:
    """A module and all that it imports, joined into one scope, since a file:// page cannot import modules.

    So top-level names are unique across static/js, and imports are one line each and never renamed.
    """
    imports = re.compile(r'^import .* from "\./(.+)";\n', re.MULTILINE)
    joined: dict[str, str] = {}

    def add(name: str) -> None:
        if name not in joined:
            source = (STATIC / "js" / name).read_text(encoding="utf-8")
            for dependency in imports.findall(source):
                add(dependency)
            joined[name] = re.sub(r"^export (?!default)", "", imports.sub("", source), flags=re.MULTILINE)

    add(entry)
    return "\n".join(joined.values())
