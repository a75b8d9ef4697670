"""A stock Panel page with one slider, three plots and one readout. Its step is S, and its load is L."""

import numpy as np
import panel as pn
from bokeh.models import ColumnDataSource
from bokeh.plotting import figure

nudges, scatter = np.random.default_rng(0).normal(size=(2, 1000)).astype(np.float32)
cloud, text = ColumnDataSource(), pn.pane.HTML()
control = pn.widgets.FloatSlider(value=0.1, start=0, end=1.5, step=0.05)


@pn.io.hold()
def tilt(slope):
    cloud.data = {"x": nudges, "y": slope * nudges + scatter}
    text.object = f'<b data-readout="slope_state">{slope:.2f}</b>'


def plot(with_dots):
    axes = figure(width=560, height=280, y_range=(-4, 4), tools="", toolbar_location=None)
    if with_dots:
        axes.scatter(source=cloud, size=3, alpha=0.3, line_color=None)
    axes.line([-3, 3], [-4, 4])
    return axes


tilt(control.value)
control.param.watch(lambda change: tilt(change.new), "value")
pn.Column(control, pn.Row(plot(True), plot(False)), plot(False), text).servable()
