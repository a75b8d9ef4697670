"""More data: the slope's interval as the log grows, and the bootstrap."""

from functools import partial
from typing import Any

import numpy as np

from .... import sim
from ....sim.arrays import Floats, Progress, portion
from ...lessons.gap import amount, beside_the_wind
from ...lessons.readouts import all_written, fine, fixed
from ...render.frame import Block, Frame
from ...render.scene import End, Span, band, covering, end_labels, label, line, marks, scene, upright
from ...render.section import Part, PlotLayout, Section
from ...settings.parameters import Values
from ..log import SAME_EPISODES, SLOPE_AXIS, log_cost
from ..log.scenes import series_end, series_line, truth_lines

LOG_SIZES = (30, 60, 100, 300, 1000, 3000, 10_000, 30_000, 100_000)
_SIZE_SPAN = (1.35, 5.4)  # in powers of ten
_BINS = 100


def _moral(analysis: sim.Analysis, gap: sim.Gap) -> str:
    if analysis.setup.is_confounded:
        wind = (
            "More balls shrink the scatter, but they do not remove the wind’s part of the miss, "
            f"which in this log is {amount(gap.wind)}. The wind steers each new nudge too. "
            "An error that stays however long the log is called bias."
        )
    else:
        wind = "This log is a randomised trial, so the wind leaves no bias. More balls shrink what chance does."
    return f"{wind} {beside_the_wind(analysis, gap)}".strip()


def _verdict(analysis: sim.Analysis, mean: float | None, spread: float | None) -> str:
    if mean is None or spread is None or analysis.gap is None:
        return "The nudge never varies in this log, so there is no slope to refit, however many balls it has."
    return (
        f"With {analysis.setup.episodes:,} balls, the refits scatter by {fine(spread)}, "
        f"and their mean misses the true slope by {fine(abs(analysis.true_effect - mean))}. "
        f"{_moral(analysis, analysis.gap)}"
    )


def _interval(fit: sim.Fit) -> str:
    if fit.slope is None or fit.robust_error is None:
        return "none"
    digits = 2 if fit.robust_error >= 0.01 else 3
    return " to ".join(fixed(fit.slope + side * 2 * fit.robust_error, digits) for side in (-1, 1))


def growth_scene(analyses: list[sim.Analysis], span: Span, with_truth: bool = True) -> dict[str, Any]:
    sizes, fits, last = (
        [each.setup.episodes for each in analyses],
        [each.fits["state"] for each in analyses],
        analyses[-1],
    )
    x, (slopes, errors) = np.log10(sizes), np.array([[fit.slope, fit.robust_error] for fit in fits], dtype=float).T
    truths = truth_lines(last) if with_truth else {}
    pieces = [series_line(name, _SIZE_SPAN, [slope] * 2) for name, slope in truths.items()]
    ends = [series_end(name, slope) for name, slope in truths.items()]
    about = f"The slope and its interval as the log grows from {sizes[0]} to {sizes[-1]:,} balls."
    if np.isfinite(slopes).all():
        low, high = slopes - 2 * errors, slopes + 2 * errors
        span = covering(span, low, high, step=0.5)
        pieces += [
            band(x, low, high, "purple"),
            line(x, slopes, "purple"),
            marks(x[-1:], slopes[-1:], "purple", size=9),
        ]
        pieces.append(line([x[-1]] * 2, [low[-1], high[-1]], "purple"))
        ends.append(End(float(slopes[-1]), "this log", "purple"))
        about += f" The interval is {_interval(fits[0])} at first, and {_interval(fits[-1])} at last."
    return scene(_SIZE_SPAN, span, pieces + end_labels(ends, _SIZE_SPAN[1], span, share=0.11), about)


def histogram_scene(slopes: Floats, truth: float, span: Span) -> dict[str, Any]:
    counts, edges = np.histogram(slopes, _BINS, span)
    top = covering((0, 20), counts * 1.2, step=20)[1]
    bars = band(np.repeat(edges, 2)[1:-1], np.zeros(2 * _BINS), np.repeat(counts, 2), "purple", alpha=0.85)
    pieces = [
        bars,
        upright(truth, "green", dash="dashed", width=3),
        label(truth, top, "truth", "green", anchor="top_left", dx=6),
    ]
    about = f"Histogram of the slopes of {len(slopes)} refits. The truth is {fixed(truth)}."
    if len(slopes):
        about += f" Their mean is {fixed(slopes.mean())} and their standard deviation {fine(slopes.std())}."
    return scene(span, (0, top), pieces, about)


def more_data_block(values: Values, progress: Progress) -> Block:
    refits = sim.bootstrap(sim.make_log(portion(progress, 0, 0.25), **values), portion(progress, 0.25, 0.6))
    sizes = [*(size for size in LOG_SIZES if size < values["episodes"]), values["episodes"]]
    done = 0.6 + 0.4 * np.cumsum([0, *sizes]) / sum(sizes)
    analyses = [
        sim.sweep([values["noise"]], portion(progress, *done[at : at + 2]), **values | {"episodes": size})[0]
        for at, size in enumerate(sizes)
    ]
    last, readouts, slopes = analyses[-1], refits.readouts(), refits.slopes[np.isfinite(refits.slopes)]
    span = covering((-0.3, 1.8), slopes, [last.true_effect + 0.3], step=0.5)
    text = all_written(readouts) | {"interval": _interval(last.fits["state"])}
    text["verdict"] = _verdict(last, readouts["bootstrap_mean"], readouts["bootstrap_spread"])
    plots = {"growth": growth_scene(analyses, span), "refits": histogram_scene(slopes, last.true_effect, span)}
    flags = ["covers"] if sim.coverage_holds(values["episodes"]) else []
    return {"": Frame(when={"answers": Frame(text, plots, flags=flags)})}


_POWERS = {float(power): f"{10**power:,}" for power in range(2, 6)}
SECTION = Section(
    "data",
    "More data",
    position=15,
    card="log",
    needs_python=True,
    parts={"data": Part(more_data_block, (*SAME_EPISODES, "noise"), cost=partial(log_cost, passes=2))},
    plots={
        "growth": PlotLayout(
            "The slope and its interval as the log grows",
            "balls in the log",
            SLOPE_AXIS,
            "bands lines marks labels",
            ("episodes",),
            when="answers",
            size="short",
            x_ticks=_POWERS,
        ),
        "refits": PlotLayout(
            "The slopes of 200 refits",
            SLOPE_AXIS,
            "refits",
            "bands lines labels",
            ("episodes",),
            when="answers",
            size="short",
        ),
    },
)
