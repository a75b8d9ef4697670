"""BokehJS, less the modules that our plots never use. That saves two fifths of its download and of its start."""

import json
import re
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

_MODELS = """
    models/plots/plot models/tools/toolbar models/ranges/range1d models/scales/linear_scale
    models/axes/linear_axis models/grids/grid models/tickers/basic_ticker models/tickers/fixed_ticker
    models/formatters/basic_tick_formatter models/policies/labeling models/renderers/glyph_renderer
    models/sources/column_data_source models/sources/cds_view models/filters/all_indices models/selections/selection
    models/selections/interaction_policy models/glyphs/circle models/glyphs/multi_line models/glyphs/patches
    models/glyphs/scatter models/glyphs/text
""".split()  # noqa: SIM905
"""The modules of all the models in plots.py."""
_FUNCTIONS = ("version", "base", "core/logging", "document/document", "embed/standalone")
_MAIN = """function _(require, module, exports) {
exports.version = require("version").version;
require("core/logging").logger.set_level("warn");
for (const name of %s) require("base").register_models(require(name));
},
"""
_NO_STYLES = 'function _(require, module, exports) { exports.__esModule = true; exports.default = ""; },\n'


def whole_bokeh_js() -> str:
    return Path(str(distribution("bokeh").locate_file("bokeh/server/static/js/bokeh.min.js"))).read_text("utf-8")


def _required_by(module: str) -> list[int]:
    """A module is a function, and asks for others by number through its first parameter."""
    require = module[len("function _(") : module.index(",")]
    return [int(number) for number in re.findall(rf"\b{require}\((\d+)\)", module)]


@cache
def bokeh_js() -> bytes:
    """The bundle is a loader, a list of modules, and their numbers by name. Those left out become gaps in the list."""
    listed, _, names = whole_bokeh_js().rpartition("], 0, ")
    loader, *modules = re.split(r"(?m)^(?=function _\()", listed)
    numbers, _ = json.JSONDecoder().raw_decode(names)
    modules[numbers["main"]] = _MAIN % json.dumps(_MODELS)
    modules[numbers["styles/icons.css"]] = _NO_STYLES  # Only tools have icons.
    kept, wanted = set(), [numbers[name] for name in ("main", *_FUNCTIONS, *_MODELS)]
    while wanted:
        number = wanted.pop()
        if number not in kept and number < len(modules):  # The higher ones are in other bundles, such as WebGL's.
            kept.add(number)
            wanted += _required_by(modules[number])
    shortened = "".join(module if number in kept else "," for number, module in enumerate(modules))
    return f"{loader}{shortened}], 0, {names}".encode()
