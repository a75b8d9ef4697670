"""A page that holds nothing but three plots like ours, and BokehJS as Bokeh ships it."""

import json

import numpy as np
from bokeh.embed import json_item
from bokeh.plotting import figure
from nudgelab.app.render.bokehjs import whole_bokeh_js

PAGE = """<!doctype html><meta charset="utf-8"><b data-readout="slope_state">0.13</b>
<div style="display: flex; flex-wrap: wrap"><div id="0"></div><div id="1"></div><div id="2"></div></div>
<script src="bokeh.js"></script><script>for (const item of {items}) Bokeh.embed.embed_item(item);</script>"""


def plot(dots):
    axes = figure(width=560, height=256, tools="", toolbar_location=None, x_axis_label="x", y_axis_label="y")
    axes.scatter(*np.random.default_rng(0).normal(size=(2, dots)).astype(np.float32), size=4, alpha=0.4)
    axes.multi_line([[-3, 3]] * 4, [[-slope, slope] for slope in range(4)], line_width=2.5)
    axes.text(x=[2] * 4, y=list(range(4)), text=["a label"] * 4)
    return axes


def bare_page(folder):
    items = [json_item(plot(dots), str(place)) for place, dots in enumerate((1000, 93, 12))]
    (folder / "bare.html").write_text(PAGE.format(items=json.dumps(items)))
    (folder / "bokeh.js").write_text(whole_bokeh_js(), encoding="utf-8")
