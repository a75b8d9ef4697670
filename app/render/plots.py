"""The Bokeh plots. Each is built once a process, empty, and the browser fills its layers from a frame's scene.

Colours and sizes are left to CSS tokens: each plot lists which of its properties take which token.
"""

from collections.abc import Callable, Mapping
from typing import Any

import bokeh.models
from bokeh.core.properties import field
from bokeh.document import Document
from bokeh.model import Model

from .frame import Frame, pack
from .section import PlotLayout

models: Any = bokeh.models  # Bokeh's type stubs lack many of its glyphs' properties.


def _lines() -> Model:
    return models.MultiLine(
        xs="x",
        ys="y",
        line_color=field("colour"),
        line_width="width",
        line_alpha="alpha",
        line_dash=field("dash"),
        line_cap="butt",
        line_join="round",
    )


def _marks(outline: float) -> Model:
    colour = field("colour")
    return models.Scatter(
        size="size",
        marker=field("marker"),
        fill_color=colour,
        fill_alpha="alpha",
        line_color=colour,
        line_width=outline,
    )


def _labels() -> Model:
    return models.Text(
        text_color=field("colour"), anchor=field("anchor"), x_offset="dx", y_offset="dy", text_font_style="bold"
    )


_GLYPHS: dict[str, Callable[[], Model]] = {  # from the back to the front
    "bands": lambda: models.Patches(xs="x", ys="y", fill_color=field("colour"), fill_alpha="alpha", line_color=None),
    "dots": lambda: models.Circle(radius="radius", radius_units="screen", fill_alpha=0.38, line_color=None),
    "cloud": lambda: _marks(outline=0),
    "lines": _lines,
    "marks": lambda: _marks(outline=1.5),
    "labels": _labels,
    "cursor": _lines,
}
_TEXT = {"color": "--muted", "font": "--font", "font_size": "--plot-text"}
_TOKENS = {
    "plot": {"background_fill_color": "--surface", "border_fill_color": "--surface"},
    "axis": {f"{text}_text_{part}": token for text in ("axis_label", "major_label") for part, token in _TEXT.items()}
    | {"axis_line_color": "--edge", "major_tick_line_color": "--edge"},
    "grid": {"grid_line_color": "--grid"},
    "labels": {"text_font": "--font", "text_font_size": "--plot-text"},
    "dots": {"fill_color": "--dot"},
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


def build_plot(layout: PlotLayout) -> Model:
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
    x_ticker = models.BasicTicker(min_interval=layout.least_x_step)
    x_ticker = models.FixedTicker(ticks=list(layout.x_ticks)) if layout.x_ticks else x_ticker
    _add_axis(plot, 0, layout.x_label, x_ticker, layout.x_ticks)
    if layout.y_label:
        _add_axis(plot, 1, layout.y_label, models.BasicTicker(desired_num_ticks=layout.y_tick_count))
    layers = layout.layers.split()
    for layer in layers:
        glyph = _GLYPHS[layer]()
        glyph.tags = [layer]
        # What changes most goes on the upper of a plot's two canvases, so that the axes are not painted again with it.
        level = "overlay" if layer == "cursor" or "cursor" not in layers else "annotation"
        source = models.ColumnDataSource(name=layer)
        plot.renderers.append(models.GlyphRenderer(glyph=glyph, data_source=source, level=level))
    return plot


def _serialised(layout: PlotLayout) -> dict[str, Any]:
    document = Document()
    document.config.notifications = None
    document.add_root(build_plot(layout))
    margins = {"min_border_right": layout.margin} | ({"min_border_left": "--margin-left"} if layout.y_label else {})
    tokens = _TOKENS | {"plot": _TOKENS["plot"] | margins}
    # Models defined by other libraries in this process have no place in a plot.
    return {"document": {**document.to_json(deferred=False), "defs": []}, "tokens": tokens}


def packed_plots(layouts: Mapping[str, PlotLayout]) -> str:
    """A block whose frames are named after the plots."""
    return pack({name: Frame(data=_serialised(layout)) for name, layout in layouts.items()})
