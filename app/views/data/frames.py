"""Frames of "More data": the slope's interval as the log grows, and the bootstrap's refits."""

from typing import Any

import numpy as np

from .... import sim
from ....sim.arrays import Progress, portion
from ...render.frame import Block, Frame
from ...render.readouts import all_written, fine, fixed, metres
from ...render.scene import End, Span, band, covering, end_labels, label, line, marks, scene
from ...settings.parameters import Values
from ..log.frames import truth_end, truth_line
from ..log.words import NEGLIGIBLE, VAGUE, causes_of_miss

LOG_SIZES = (30, 60, 100, 300, 1000, 3000, 10_000, 30_000, 100_000)
_SIZE_SPAN = (1.35, 5.4)  # in powers of ten


def _verdict(analysis: sim.Analysis, mean: float | None, spread: float | None) -> str:
    if mean is None or spread is None:
        return "The nudge never varies in this log, so there is no slope to refit, however many episodes it has."
    miss = analysis.true_effect - mean
    refits = (
        f"With {analysis.setup.episodes:,} episodes the refits scatter by {fine(spread)} m around {metres(mean)}, "
        f"which is {fine(abs(miss))} m {'below' if miss > 0 else 'above'} the truth"
    )
    # The interval beside this sentence comes from the standard error, and the two must not disagree.
    chance = 2 * min(spread, analysis.fits["state"].standard_error or spread)
    if abs(miss) > max(chance, NEGLIGIBLE) and causes_of_miss(analysis):
        return f"{refits}: more episodes tighten them, but around the wrong answer."
    if 2 * spread > VAGUE:
        return f"{refits}: this log is too small to tell bias from chance."
    if abs(miss) <= 2 * spread:
        return f"{refits}: at this size, the gap is no more than chance would leave."
    return f"{refits}: a gap of more than twice their scatter."


def _growth_scene(sizes: list[int], fits: list[sim.Fit], slope_span: Span) -> dict[str, Any]:
    x = np.log10(sizes)
    slopes, errors = np.array([[fit.slope, fit.standard_error] for fit in fits], dtype=float).T
    pieces = [truth_line(_SIZE_SPAN, [sim.TRUE_EFFECT] * 2)]
    pieces += end_labels([truth_end(sim.TRUE_EFFECT)], _SIZE_SPAN[1], slope_span)
    answer = "There is no slope."
    if np.isfinite(slopes).all():
        low, high = slopes - 2 * errors, slopes + 2 * errors
        pieces += [
            band(x, low, high, "purple"),
            line(x, slopes, "purple"),
            line([x[-1]] * 2, [low[-1], high[-1]], "purple"),
            marks(x[-1:], slopes[-1:], "purple", size=9),
            label(x[-1], slopes[-1], "this log", "purple", dx=9),
        ]
        answer = f"The interval goes from {fixed(low[0])} – {fixed(high[0])} to {fixed(low[-1])} – {fixed(high[-1])}."
    about = f"The state only slope and its interval as the log grows from {sizes[0]} to {sizes[-1]:,} episodes."
    return scene(_SIZE_SPAN, slope_span, pieces, f"{about} {answer}")


def more_data_block(values: Values, progress: Progress) -> Block:
    refits = sim.bootstrap(sim.make_log(portion(progress, 0, 0.25), **values), portion(progress, 0.25, 0.6))
    sizes = [*(size for size in LOG_SIZES if size < values["episodes"]), values["episodes"]]
    marks_done = 0.6 + 0.4 * np.cumsum([0, *sizes]) / sum(sizes)
    analyses = [
        sim.sweep([values["noise"]], portion(progress, *marks_done[at : at + 2]), **values | {"episodes": size})[0]
        for at, size in enumerate(sizes)
    ]
    fit, readouts = analyses[-1].fits["state"], refits.readouts()
    mean, spread = readouts["bootstrap_mean"], readouts["bootstrap_spread"]
    slopes = refits.slopes[np.isfinite(refits.slopes)]
    slope_span, refit_span = covering((-0.3, 1.8), slopes, step=0.5), (-4, len(refits.slopes) + 5)

    ends = [truth_end(sim.TRUE_EFFECT)]
    ends += [] if mean is None else [End(mean, "refits", "purple")]
    refit_scene = scene(
        refit_span,
        slope_span,
        [
            truth_line(refit_span, [sim.TRUE_EFFECT] * 2),
            marks(np.arange(1, len(slopes) + 1), slopes, "purple", size=4, alpha=0.6),
            *end_labels(ends, refit_span[1], slope_span),
        ],
        f"The slopes of {len(refits.slopes)} bootstrap refits of a log of {values['episodes']:,} episodes. "
        f"Their mean is {fixed(mean)} and their standard deviation {fine(spread)}.",
    )
    interval = "none"
    if fit.slope is not None and fit.standard_error is not None:
        digits = 2 if fit.standard_error >= 0.01 else 3
        interval = " to ".join(fixed(fit.slope + side * 2 * fit.standard_error, digits) for side in (-1, 1))
    text = all_written(readouts)
    text |= {"interval": interval, "verdict": _verdict(analyses[-1], mean, spread)}
    growth = _growth_scene(sizes, [analysis.fits["state"] for analysis in analyses], slope_span)
    return {"": Frame(when={"answers": Frame(text, {"growth": growth, "refits": refit_scene})})}
