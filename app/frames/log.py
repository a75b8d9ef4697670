"""Frames of the log card: one block holds every noise level of the same episodes."""

from typing import Any

import numpy as np

from ... import sim
from ...sim.arrays import Progress
from ..readouts import all_written, fixed
from ..values import Values, as_text, every_value
from . import log_words
from .frame import Block, Frame, Shared, Track
from .log_words import MODEL_NAMES
from .scene import End, Piece, Span, covering, cursor, dots, end_labels, layers, line, marks, scene
from .wind import WindBands

DASHES = {"state": "solid", "belief": "dotdash", "wind": "solid"}
WIDTHS = {"state": 3.5, "belief": 2.5, "wind": 1.75}
# The `wind` line all but gives the true effect, and the `belief` line would crowd the bands of wind.
_SHOWN_WHEN = {"state": "state-line", "belief": "!predicting !wind", "wind": "answers"}
MARKERS = {"state": "circle", "belief": "square", "wind": "triangle"}


def log_spans(noise: float) -> tuple[Span, Span]:
    """Three fixed scales, so that the axes hold still while the dots move."""
    reach = 1.25 if noise <= 0.2 else 2.5 if noise <= 0.7 else 5.0
    return (-reach, reach), (-1.6 * reach, 1.6 * reach)


def truth_line(x: Any, y: Any) -> Piece:
    return line(x, y, "wind", dash="dashed", width=3, when="answers")


def truth_end(y: float) -> End:
    return End(y, "truth", "wind", "answers")


def _fitted_lines(analysis: sim.Analysis, x_span: Span, y_span: Span) -> list[Piece]:
    reach, truth = x_span[1], analysis.true_effect
    pieces = [truth_line(x_span, [round(truth * x, 3) for x in x_span])]
    ends = [truth_end(truth * reach)]
    for model in reversed(sim.MODELS):
        if (slope := analysis.fits[model].slope) is not None:
            when = _SHOWN_WHEN[model]
            rise = [round(slope * x, 3) for x in x_span]
            pieces.append(line(x_span, rise, model, dash=DASHES[model], width=WIDTHS[model], when=when))
            ends.append(End(slope * reach, MODEL_NAMES[model], model, when))
    return pieces + end_labels(ends, reach, y_span)


def _sweep_scene(sweep: sim.Sweep) -> dict[str, Any]:
    """All of the sweep but the mark of the current noise."""
    x_span, fine_noises = (-0.03, 1.53), np.linspace(0, 1, 61) ** 2 * sweep.noises[-1]
    y_span = covering((-0.2, 1.7), *map(sweep.slopes, sim.MODELS), step=0.5)
    pieces = [truth_line(x_span, [sim.TRUE_EFFECT] * 2)]
    ends = [truth_end(sim.TRUE_EFFECT)]
    for model in reversed(sim.MODELS):
        slopes, curve = sweep.slopes(model), sweep.closed_form(model, fine_noises)
        fitted, known = np.isfinite(slopes), np.isfinite(curve)
        pieces.append(line(fine_noises[known], curve[known], model, dash=DASHES[model], width=1.5))
        pieces.append(marks(sweep.noises[fitted], slopes[fitted], model, marker=MARKERS[model], size=5.5))
        ends.append(End(float(slopes[-1]), MODEL_NAMES[model], model))
    by_layer = layers(pieces + end_labels(ends, x_span[1], y_span))
    return {"x": x_span, "y": y_span, "layers": {name: Shared(layer) for name, layer in by_layer.items()}}


def log_block(values: Values, progress: Progress) -> Block:
    sweep = sim.sweep(every_value("noise"), progress, **values)
    nudges, outcomes = Track(sweep.nudge_left, 3), Track(sweep.outcome_left, 3)
    bands, backdrop, drawn = WindBands(sweep), _sweep_scene(sweep), sweep.nudge_left.shape[1]
    first, last = sweep.slopes("state")[[1, -1]]
    trend = f"The state only slope is {fixed(first)} at noise {sweep.noises[1]:g} and {fixed(last)} at the far end."

    def frame(level: int) -> Frame:
        analysis = sweep[level]
        noise, wind_slope = analysis.setup.noise, analysis.fits["wind"].slope
        x_span, y_span = log_spans(noise)
        cloud = [dots(nudges[level], outcomes[level], when="!wind"), bands.dots(nudges[level], outcomes[level])]
        band_lines = [] if wind_slope is None else bands.lines(level, wind_slope, 0.6 * x_span[1])
        slopes = log_words.slopes_in_words(analysis)
        log = scene(
            x_span,
            y_span,
            cloud + band_lines + _fitted_lines(analysis, x_span, y_span),
            f"Scatter plot of distance against nudge for {drawn:,} of the {values['who']}’s episodes at noise "
            f"{noise:g} m/s, with fitted lines.",
            slopes,
        )
        about_sweep = f"Each model’s slope as noise grows from 0 to {sweep.noises[-1]:g} m/s, marked at {noise:g}."
        marked = backdrop["layers"] | layers([cursor(noise)])
        text = {
            **all_written(analysis.readouts()),
            **log_words.exam_results(analysis),
            "verdict": log_words.verdict(analysis),
            "why_no_slope": log_words.why_no_slope(analysis),
            "sample_note": log_words.sample_note(drawn, values["episodes"]),
            "wind_note": log_words.wind_note(analysis),
        }
        swept = backdrop | {"layers": marked, "about": about_sweep, "answer": f"{slopes} {trend}"}
        fitted = [f"fitted={model}" for model, fit in analysis.fits.items() if fit.slope is not None]
        return Frame(text, {"log": log, "sweep": swept}, flags=fitted)

    return {as_text(float(noise)): frame(level) for level, noise in enumerate(sweep.noises)}
