"""Drawing ensembles against the calm world: the scenes that the ensemble card and its sections share.

No label lies among the curves. Each is in the right margin, or in a row kept clear above or below them.
"""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from .... import sim
from ....sim.calm import GRID, LIMIT, TRUTH, WALL_NUDGE
from ...lessons.readouts import fine, listed, metres, speed
from ...lessons.series import SERIES
from ...render.frame import PackedRows, Shared
from ...render.scene import End, Piece, Span, band, box, covering, end_labels, label, line, marks, scene
from ...render.section import PlotLayout

X_SPAN = (-LIMIT - 0.1, LIMIT + 0.1)
Y_SPAN = (-3.0, 7.0)
_ROW = 0.11  # the height of a row of labels, as a share of the curves' height
BAND = PlotLayout(
    "The ensemble against the world",
    "nudge (m/s)",
    "distance in 2 s (m)",
    "bands lines marks labels",
    ("log_range", "rounds"),
    margin="--margin-wide",
)
SPREAD = BAND._replace(
    title="How much the networks disagree",
    y_label="spread (m)",
    layers="bands lines labels",
    size="short",
    y_tick_count=3,
)


def _ensembles(spending: sim.Spending) -> dict[str, sim.Ensemble]:
    return {"first": spending.first} | spending.after


def _log_range(spending: sim.Spending, y_span: Span) -> Piece:
    return box((-spending.setup.log_range, spending.setup.log_range), y_span, "muted", alpha=0.11)


def heights(spending: sim.Spending, shown: Mapping[str, str]) -> tuple[Span, Span]:
    """The band plot's span, and the part of it that lies between its two rows of labels."""
    curves = np.vstack([TRUTH, spending.first.mean, *(_ensembles(spending)[name].members for name in shown)])
    row = _ROW * float(np.ptp(curves))
    low, high = covering(Y_SPAN, curves - row, curves + row, step=1)
    return (low, high), (low + row, high - row)


def _planner(ensemble: sim.Ensemble, colour: str) -> list[Piece]:
    plan = ensemble.plan()
    x, promise, outcome = plan["planner_nudge"], plan["planner_promise"], plan["planner_outcome"]
    return [
        line([x, x], [promise, outcome], "text", dash="dotted", width=1.5, when="curve"),
        marks([x], [promise], colour, size=15, alpha=0, when="curve"),
        marks([x], [outcome], "text", marker="x", size=34, when="curve"),
    ]


def _description(spending: sim.Spending, names: Sequence[str], note: str) -> tuple[str, dict[str, str]]:
    ensembles, logged = _ensembles(spending), len(spending.first.nudges)
    about = [
        f"Distance against nudge, as predicted by the ensemble of {listed([SERIES[name].name for name in names])}.",
        f"The first log has {logged} nudges within ±{spending.setup.log_range:g} m/s.",
        *(
            f"Added by {SERIES[name].name}: {', '.join(map(speed, ensembles[name].nudges[logged:]))}."
            for name in names
            if name != "first"
        ),
        note,
    ]
    worst = [
        f"For {SERIES[name].name} the worst error is {metres(float(ensembles[name].worst))}, "
        f"at {speed(GRID[ensembles[name].error.argmax()])}."
        for name in names
    ]
    return " ".join(about).strip(), {"curve": " ".join(worst)}


def band_scene(
    spending: sim.Spending, shown: Mapping[str, str], more: Sequence[Piece] = (), note: str = "", planner: str = ""
) -> dict[str, Any]:
    """The world, and the band of each ensemble in `shown`, which maps its name to the condition that it waits for.

    `planner` names the ensemble whose planner is marked.
    """
    ensembles, first, grid = _ensembles(spending), spending.first, Shared(GRID)
    y_span, (floor, ceiling) = heights(spending, shown)
    pieces = [
        _log_range(spending, y_span),
        line([WALL_NUDGE] * 2, [y_span[0], ceiling], "muted", dash="dotted", width=1.5, when="curve"),
        label(WALL_NUDGE, y_span[0], "hits wall", "muted", anchor="bottom_left", dx=4, dy=2, when="curve"),
        line(grid, TRUTH, "text", width=3, when="curve"),
    ]
    if all(piece["layer"] != "cursor" for piece in more):  # A cursor starts at 0, where it would strike this out.
        pieces.append(label(0, y_span[0], "log range", "muted", anchor="bottom_center", dx=-4, dy=2))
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
    plan = _planner(ensembles[planner], SERIES[planner].colour) if planner else []
    pieces += [marks(first.nudges, first.outcomes, "purple", size=7), *plan, *more]
    pieces += end_labels(ends, X_SPAN[1] + 0.1, (floor, y_span[1]), share=0.11)
    names = [name for name, when in shown.items() if when != "curve"]
    return scene(X_SPAN, y_span, pieces, *_description(spending, names, note))


def spread_scene(spending: sim.Spending, names: Sequence[str], more: Sequence[Piece] = ()) -> dict[str, Any]:
    spreads = {name: _ensembles(spending)[name].spread for name in names}
    y_span = covering((0, 0.5), *spreads.values(), step=0.5)
    pieces = [_log_range(spending, y_span), *more]
    for name, spread in spreads.items():
        pieces += [
            band(GRID, np.zeros_like(GRID), spread, SERIES[name].colour),
            line(GRID, spread, SERIES[name].colour, dash=SERIES[name].dash),
        ]
    ends = [End(float(spread[-1]), SERIES[name].name, SERIES[name].colour) for name, spread in spreads.items()]
    peaks = [
        f"For {SERIES[name].name} it is widest at {speed(GRID[spread.argmax()])}, where it is {fine(spread.max())} m."
        for name, spread in spreads.items()
    ]
    pieces += end_labels(ends, X_SPAN[1], y_span, share=0.3)
    return scene(X_SPAN, y_span, pieces, " ".join(["The networks’ spread against the nudge.", *peaks]))
