"""The Bokeh figures. Each is built once a process, empty, and the browser fills its layers from a frame's scene.

Colours and sizes are left to CSS tokens: each figure lists which of its properties take which token.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import bokeh.models
from bokeh.core.properties import field
from bokeh.document import Document
from bokeh.model import Model

from .frames.frame import Frame, pack

models: Any = bokeh.models  # Bokeh's type stubs lack many of its glyphs' properties.


def _lines() -> Model:
    return models.MultiLine(
        xs="x",
        ys="y",
        line_color=field("ink"),
        line_width="width",
        line_alpha="alpha",
        line_dash=field("dash"),
        line_cap="butt",
        line_join="round",
    )


def _marks(outline: float) -> Model:
    ink = field("ink")
    return models.Scatter(
        size="size", marker=field("marker"), fill_color=ink, fill_alpha="alpha", line_color=ink, line_width=outline
    )


def _labels() -> Model:
    return models.Text(
        text_color=field("ink"), anchor=field("anchor"), x_offset="dx", y_offset="dy", text_font_style="bold"
    )


_GLYPHS: dict[str, Callable[[], Model]] = {  # from the back to the front
    "bands": lambda: models.Patches(xs="x", ys="y", fill_color=field("ink"), fill_alpha="alpha", line_color=None),
    "dots": lambda: models.Scatter(fill_alpha=0.38, line_color=None),
    "cloud": lambda: _marks(outline=0),
    "lines": _lines,
    "marks": lambda: _marks(outline=1.5),
    "labels": _labels,
    "cursor": _lines,
}
# Labels reach into the margin, so they go unclipped. The cursor has a canvas of its own, and repaints nothing else.
_LEVELS = {"labels": "annotation", "cursor": "overlay"}
_TEXT = {"color": "--muted", "font": "--font", "font_size": "--plot-text"}
_TOKENS = {
    "plot": {"background_fill_color": "--surface", "border_fill_color": "--surface"},
    "axis": {f"{text}_text_{part}": token for text in ("axis_label", "major_label") for part, token in _TEXT.items()}
    | {"axis_line_color": "--edge", "major_tick_line_color": "--edge"},
    "grid": {"grid_line_color": "--grid"},
    "labels": {"text_font": "--font", "text_font_size": "--plot-text"},
    "dots": {"fill_color": "--dot", "size": "--dot-size"},
}


class Design(NamedTuple):
    x_label: str
    y_label: str  # empty for no axis
    layers: str
    margin: str = "--margin"  # the token for the room on the right
    x_ticks: dict[float, str] | None = None
    least_x_step: float = 0
    y_tick_count: int = 5


_NUDGE, _MOVED, _SLOPE = "nudge (m/s)", "distance (m)", "slope (m per m/s)"
_EXTRA = f"extra {_NUDGE}", f"extra {_MOVED}"  # beyond what the ball's speed predicts
_BAND = Design(_NUDGE, _MOVED, "bands lines marks labels", "--margin-wide")
_SPREAD = Design(_NUDGE, "spread (m)", "bands lines labels", "--margin-wide", y_tick_count=2)
DESIGNS = {
    "log": Design(*_EXTRA, "dots cloud lines labels"),
    "sweep": Design("nudge noise (m/s)", _SLOPE, "lines marks labels cursor"),
    "growth": Design(
        "episodes in the log",
        _SLOPE,
        "bands lines marks labels",
        x_ticks={power: f"{10**power:,}" for power in range(2, 6)},
    ),
    "refits": Design("refit", _SLOPE, "lines marks labels"),
    "picker": Design(*_EXTRA, "dots lines marks labels", "--margin-none"),
    "floor": Design("position on the floor (m)", "", "bands lines marks labels", "--margin-none"),
    "split": Design(_MOVED, "", "lines marks labels"),
    "belief": Design("steps watched", "wind (m/s²)", "bands lines labels", "--margin-wide", least_x_step=1),
    "band": _BAND,
    "spread": _SPREAD,
    "own_band": _BAND._replace(layers=f"{_BAND.layers} cursor"),
    "own_spread": _SPREAD._replace(layers=f"{_SPREAD.layers} cursor"),
    "question_band": _BAND,
    "study": Design("worst error (m)", "", "lines marks labels", "--margin-wide"),
    "teaching": Design("information (nats)", "", "bands labels", "--margin-wide"),
}


def _add_axis(plot: Any, dimension: int, text: str, ticker: Model, names: Any = None) -> None:
    axis = models.LinearAxis(
        axis_label=text,
        axis_label_text_font_style="normal",
        ticker=ticker,
        major_label_overrides=names or {},
        major_label_policy=models.NoOverlap(),
        major_tick_in=0,
        minor_tick_line_color=None,
        tags=["axis"],
    )
    plot.add_layout(axis, "left" if dimension else "below")
    plot.add_layout(models.Grid(dimension=dimension, ticker=ticker, tags=["grid"]))


def build_figure(design: Design) -> Model:
    plot = models.Plot(
        x_range=models.Range1d(),
        y_range=models.Range1d(),
        sizing_mode="stretch_both",
        toolbar_location=None,  # With no tools, a plot cannot trap a finger that scrolls the page.
        context_menu=None,
        title=None,
        outline_line_color=None,
        min_border_top=10,
        tags=["plot"],
    )
    x_ticker = models.BasicTicker(min_interval=design.least_x_step)
    x_ticker = models.FixedTicker(ticks=list(design.x_ticks)) if design.x_ticks else x_ticker
    _add_axis(plot, 0, design.x_label, x_ticker, design.x_ticks)
    if design.y_label:
        _add_axis(plot, 1, design.y_label, models.BasicTicker(desired_num_ticks=design.y_tick_count))
    for layer in design.layers.split():
        glyph = _GLYPHS[layer]()
        glyph.tags = [layer]
        source, level = models.ColumnDataSource(name=layer), _LEVELS.get(layer, "glyph")
        plot.renderers.append(models.GlyphRenderer(glyph=glyph, data_source=source, level=level))
    return plot


def _serialised(design: Design) -> dict[str, Any]:
    document = Document()
    document.config.notifications = None
    document.add_root(build_figure(design))
    margins = {"min_border_right": design.margin} | ({"min_border_left": "--margin-left"} if design.y_label else {})
    tokens = _TOKENS | {"plot": _TOKENS["plot"] | margins}
    # Models defined by other libraries in this process have no place in a figure.
    return {"document": {**document.to_json(deferred=False), "defs": []}, "tokens": tokens}


@cache
def packed_figures() -> str:
    """Every figure, as a block whose frames are named after the plots."""
    return pack({name: Frame(data=_serialised(design)) for name, design in DESIGNS.items()})
