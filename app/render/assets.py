"""What pages are made from: Jinja templates, and styles and scripts that are joined into one of each.

There is no build step, and a file:// page cannot import modules.
"""

import re
from functools import cache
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
_STYLE_ORDER = ("tokens", "layout", "controls", "results")  # The rest follow by name, and then the sections' own.
_COMMENT = re.compile(r"^[ \t]*(/\*(?:(?!\*/).)*\*/|//[^\n]*)\n", re.MULTILINE | re.DOTALL)
_IMPORT = re.compile(r'^import (\{(?:\s*\w+\s*,)*\s*\w*\s*\}) from "(\..+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?(?:const|function|class) (\w+))", re.MULTILINE)
_OTHER_MODULE_SYNTAX = re.compile(r"^(import\b(?!\()|export\b)|import\.meta|</script")


def render(template: str, /, **context: Any) -> str:
    return environment.get_template(template).render(**context)


def _source(path: Path) -> str:
    """Without whole-line comments and indents, which the first screen would wait for."""
    return re.sub(r"\n\s+", "\n", _COMMENT.sub("", path.read_text(encoding="utf-8")))


@cache
def styles() -> str:
    first = [STATIC / "css" / f"{name}.css" for name in _STYLE_ORDER]
    paths = dict.fromkeys([*first, *sorted(STATIC.glob("css/*.css")), *sorted(VIEWS.glob("*/style.css"))])
    return "".join(map(_source, paths))


def _refuse_what_cannot_be_joined(path: Path, source: str) -> None:
    """A string that runs over lines would lose its indents, and only plain imports and exports are understood."""
    for line in _EXPORT.sub("", _IMPORT.sub("", source)).splitlines():
        if line.count("`") % 2 or line.endswith("\\") or _OTHER_MODULE_SYNTAX.search(line):
            raise ValueError(f"{path} cannot be joined, because of the line: {line}")


def bundle(*entries: Path) -> str:
    """These modules and all that they import, each in a scope of its own."""
    names: dict[Path, str] = {}
    scopes = []

    def add(path: Path, *importers: Path) -> str:
        if path in importers:
            raise ValueError(f"{path} cannot be joined, because it is in a circle of imports")
        if path not in names:
            _refuse_what_cannot_be_joined(path, source := _source(path))
            for imported, address in _IMPORT.findall(source):
                scope = add((path.parent / address).resolve(), path, *importers)
                source = source.replace(f'import {imported} from "{address}";', f"const {imported} = {scope};")
            names[path] = f"module{len(names)}"
            body, exported = _EXPORT.sub(r"\1", source), ", ".join(name for _, name in _EXPORT.findall(source))
            scopes.append(f"const {names[path]} = (() => {{\n{body}return {{ {exported} }};\n}})();")
        return names[path]

    last = [add(path.resolve()) for path in entries][-1]
    return "\n".join([*scopes, f"const entry = {last};"])


@cache
def script(entry: str) -> str:
    """The lesson's scripts and every section's, and then a module of static/js, whose exports are left in `entry`."""
    return bundle(*sorted(STATIC.glob("js/lesson/*.js")), *sorted(VIEWS.glob("*/script.js")), STATIC / "js" / entry)
