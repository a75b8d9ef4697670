"""Drawing ensembles against the calm world: the scenes that the ensemble card and its sections share."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .... import sim
from ....sim.calm import GRID, LIMIT, TRUTH, WALL_NUDGE
from ...render.frame import PackedRows, Shared
from ...render.readouts import fine, listed, metres, speed
from ...render.scene import End, Piece, band, box, covering, end_labels, label, line, marks, scene, upright
from ...render.section import PlotLayout
from ...render.series import SERIES

X_SPAN = (-LIMIT - 0.1, LIMIT + 0.1)
Y_SPAN = (-3.0, 7.0)
BAND = PlotLayout(
    "The ensemble against the world",
    "nudge (m/s)",
    "distance (m)",
    "bands lines marks labels",
    ("log_range", "rounds"),
    margin="--margin-wide",
)
SPREAD = BAND._replace(
    title="Its spread", y_label="spread (m)", layers="bands lines labels", size="strip", y_tick_count=2
)


def _log_range(spending: sim.Spending, y_span: tuple[float, float]) -> Piece:
    return box((-spending.setup.log_range, spending.setup.log_range), y_span, "muted", alpha=0.11)


def band_scene(
    spending: sim.Spending, shown: Mapping[str, str], more: Sequence[Piece] = (), note: str = ""
) -> dict[str, Any]:
    """The world, and the band of each ensemble in `shown`, which maps its name to the flags that it waits for."""
    ensembles, first, grid = {"first": spending.first} | spending.after, spending.first, Shared(GRID)
    y_span = covering(Y_SPAN, first.mean, *(ensembles[name].members for name in shown), step=1)
    pieces = [
        _log_range(spending, y_span),
        label(0, y_span[0], "log range", "muted", anchor="bottom_center", dy=4),
        upright(WALL_NUDGE, "muted", dash="dotted", width=1.5, when="curve"),
        label(WALL_NUDGE, y_span[1], "hits the wall →", "muted", anchor="top_right", dx=-4, dy=-4, when="curve"),
        line(grid, TRUTH, "text", width=3, when="curve"),
    ]
    ends = [End(float(TRUTH[-1]), "world", "text", "curve"), End(float(first.mean[-1]), SERIES["first"].name, "purple")]
    if "first" not in shown:
        pieces.append(line(grid, first.mean, "purple", width=1.5, dash="dotted"))
    for name, when in shown.items():
        ensemble, style = ensembles[name], SERIES[name]
        members, mean, spread = PackedRows(ensemble.members, 3), ensemble.mean, ensemble.spread
        pieces.append(band(grid, mean - spread, mean + spread, style.colour, when=when))
        pieces += [
            line(grid, members[m], style.colour, width=1, alpha=0.4, when=when) for m in range(len(members.rows))
        ]
        pieces.append(line(grid, mean, style.colour, dash=style.dash, when=when))
        if name != "first":
            new = slice(len(first.nudges), None)
            picks = ensemble.nudges[new], ensemble.outcomes[new]
            pieces.append(marks(*picks, style.colour, marker=style.marker, size=12, when=when))
            ends.append(End(float(mean[-1]), style.name, style.colour, when))
    pieces += [marks(first.nudges, first.outcomes, "purple", size=7), *more, *end_labels(ends, X_SPAN[1], y_span)]

    visible = [name for name, when in shown.items() if when != "curve"]
    about = [
        f"Distance against nudge, as predicted by {listed([SERIES[name].name for name in visible])}.",
        f"The first log has {len(first.nudges)} nudges within ±{spending.setup.log_range:g} m/s.",
        *(
            f"Added by {SERIES[name].name}: {', '.join(map(speed, ensembles[name].nudges[len(first.nudges) :]))}."
            for name in visible
            if name != "first"
        ),
        note,
    ]
    worst = [
        f"{SERIES[name].name} {metres(float(ensembles[name].worst))} at {speed(GRID[ensembles[name].error.argmax()])}"
        for name in visible
    ]
    return scene(X_SPAN, y_span, pieces, " ".join(about).strip(), {"answers": f"Worst error: {listed(worst)}."})


def spread_scene(spending: sim.Spending, names: Sequence[str], more: Sequence[Piece] = ()) -> dict[str, Any]:
    ensembles = {"first": spending.first} | spending.after
    spreads = {name: ensembles[name].spread for name in names}
    y_span = covering((0, 0.5), *spreads.values(), step=0.5)
    pieces = [_log_range(spending, y_span), *more]
    for name, spread in spreads.items():
        pieces += [
            band(GRID, np.zeros_like(GRID), spread, SERIES[name].colour),
            line(GRID, spread, SERIES[name].colour, dash=SERIES[name].dash),
        ]
    ends = [End(float(spread[-1]), SERIES[name].name, SERIES[name].colour) for name, spread in spreads.items()]
    peaks = [f"{SERIES[n].name} {fine(s.max())} m at {speed(GRID[s.argmax()])}" for n, s in spreads.items()]
    pieces += end_labels(ends, X_SPAN[1], y_span, share=0.3)
    return scene(X_SPAN, y_span, pieces, f"The members’ spread against the nudge. At its widest: {listed(peaks)}.")
