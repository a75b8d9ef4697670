"""Styles and scripts, joined into one of each. There is no build step, and a file:// page cannot import modules."""

import re
from functools import cache
from pathlib import Path

from .templates import STATIC, VIEWS

_STYLE_ORDER = ("tokens", "layout", "controls", "results")  # The rest follow by name, and then the sections' own.
_COMMENT = re.compile(r"^[ \t]*(/\*(?:(?!\*/).)*\*/|//[^\n]*)\n", re.MULTILINE | re.DOTALL)
_IMPORT = re.compile(r'^import (\{[^}]*\}) from "(.+)";$', re.MULTILINE)
_EXPORT = re.compile(r"^export ((?:async )?(?:const|function|class) (\w+))", re.MULTILINE)


def _source(path: Path) -> str:
    """Without whole-line comments and indents, which the first screen would wait for."""
    return re.sub(r"\n\s+", "\n", _COMMENT.sub("", path.read_text(encoding="utf-8")))


@cache
def styles() -> str:
    first = [STATIC / "css" / f"{name}.css" for name in _STYLE_ORDER]
    paths = dict.fromkeys([*first, *sorted(STATIC.glob("css/*.css")), *sorted(VIEWS.glob("*/style.css"))])
    return "".join(map(_source, paths))


def bundle(*entries: Path) -> str:
    """These modules and all that they import, each in a scope of its own. Imports are by name and never renamed."""
    names: dict[Path, str] = {}
    scopes = []

    def add(path: Path) -> str:
        if path not in names:
            source = _source(path)
            exported = ", ".join(name for _, name in _EXPORT.findall(source))
            source = _IMPORT.sub(lambda found: f"const {found[1]} = {add((path.parent / found[2]).resolve())};", source)
            names[path] = f"module{len(names)}"
            body = _EXPORT.sub(r"\1", source)
            scopes.append(f"const {names[path]} = (() => {{\n{body}return {{ {exported} }};\n}})();")
        return names[path]

    last = [add(path.resolve()) for path in entries][-1]
    return "\n".join([*scopes, f"const entry = {last};"])


@cache
def script(entry: str) -> str:
    """The lesson's scripts and every section's, and then a module of static/js, whose exports are left in `entry`."""
    return bundle(*sorted(STATIC.glob("js/lesson/*.js")), *sorted(VIEWS.glob("*/script.js")), STATIC / "js" / entry)
