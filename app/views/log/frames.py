"""Frames of the log card: one block holds every noise level of the same episodes."""

from typing import Any

import numpy as np

from .... import sim
from ....sim.arrays import Progress
from ...render.frame import Block, Frame, PackedRows, Shared
from ...render.readouts import all_written, fixed
from ...render.scene import (
    End,
    Piece,
    Span,
    covering,
    cursor,
    description,
    dots,
    end_labels,
    layers,
    line,
    marks,
    scene,
)
from ...render.series import SERIES
from ...settings.lesson import LogSettings
from ...settings.parameters import Values, names_of
from ...settings.text import as_text, every_value
from . import words
from .rolls import LogRolls
from .wind import WindBands

SAME_EPISODES = tuple(name for name in names_of(LogSettings) if name != "noise")
"""The settings that a log's episodes depend on, up to the size of the random part of their nudges."""
EXTRA_AXES = "extra nudge (m/s)", "extra distance (m)"  # beyond what the ball's speed predicts
SLOPE_AXIS = "slope (m per m/s)"
# The `wind` line all but gives the true effect, and the `belief` line would crowd the bands of wind.
_SHOWN_WHEN = {"belief": "!wind", "wind": "answers"}


def log_cost(values: Values, passes: int = 1) -> float:
    return 15 + passes * values["episodes"] / 400


def log_spans(noise: float) -> tuple[Span, Span]:
    """Three fixed scales, so that the axes hold still while the dots move."""
    reach = 1.25 if noise <= 0.2 else 2.5 if noise <= 0.7 else 5.0
    return (-reach, reach), (-1.6 * reach, 1.6 * reach)


def truth_line(x: Any, y: Any) -> Piece:
    return line(x, y, "green", dash="dashed", width=3, when="answers")


def truth_end(y: float) -> End:
    return End(y, "truth", "green", "answers")


def _fitted_lines(analysis: sim.Analysis, x_span: Span, y_span: Span) -> list[Piece]:
    reach, truth = x_span[1], analysis.true_effect
    pieces = [truth_line(x_span, [round(truth * x, 3) for x in x_span])]
    ends = [truth_end(truth * reach)]
    for model in reversed(sim.MODELS):
        if (slope := analysis.fits[model].slope) is not None:
            when = _SHOWN_WHEN.get(model, "")
            rise = [round(slope * x, 3) for x in x_span]
            pieces.append(
                line(x_span, rise, SERIES[model].colour, dash=SERIES[model].dash, width=SERIES[model].width, when=when)
            )
            ends.append(End(slope * reach, SERIES[model].name, SERIES[model].colour, when))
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
        pieces.append(line(fine_noises[known], curve[known], SERIES[model].colour, dash=SERIES[model].dash, width=1.5))
        pieces.append(
            marks(sweep.noises[fitted], slopes[fitted], SERIES[model].colour, marker=SERIES[model].marker, size=5.5)
        )
        ends.append(End(float(slopes[-1]), SERIES[model].name, SERIES[model].colour))
    by_layer = layers(pieces + end_labels(ends, x_span[1], y_span))
    return {"x": x_span, "y": y_span, "layers": {name: Shared(layer) for name, layer in by_layer.items()}}


def log_block(values: Values, progress: Progress) -> Block:
    sweep = sim.sweep(every_value(LogSettings.param.noise), progress, **values)
    nudges, outcomes = PackedRows(sweep.nudge_left, 3), PackedRows(sweep.outcome_left, 3)
    bands, backdrop, drawn = WindBands(sweep), _sweep_scene(sweep), sweep.nudge_left.shape[1]
    rolls = LogRolls(sweep)
    first, last = sweep.slopes("state")[[1, -1]]
    trend = f"The state only slope is {fixed(first)} at noise {sweep.noises[1]:g} and {fixed(last)} at the far end."

    def frame(level: int) -> Frame:
        analysis = sweep[level]
        noise, wind_slope = analysis.setup.noise, analysis.fits["wind"].slope
        x_span, y_span = log_spans(noise)
        cloud = [dots(nudges[level], outcomes[level], when="!wind"), bands.dots(nudges[level], outcomes[level])]
        band_lines = [] if wind_slope is None else bands.lines(level, wind_slope, 0.6 * x_span[1])
        slopes = words.slopes_in_words(analysis)
        log = scene(
            x_span,
            y_span,
            cloud + band_lines + _fitted_lines(analysis, x_span, y_span),
            f"Scatter plot of distance against nudge for {drawn:,} of the {values['who']}’s episodes at noise "
            f"{noise:g} m/s, with fitted lines.",
            {"answers": slopes},
        )
        about_sweep = f"Each model’s slope as noise grows from 0 to {sweep.noises[-1]:g} m/s, marked at {noise:g}."
        marked = backdrop["layers"] | layers([cursor(noise)])
        text = {
            **all_written(analysis.readouts()),
            **words.exam_results(analysis),
            "verdict": words.verdict(analysis),
            "why_no_slope": words.why_no_slope(analysis),
            "wind_note": words.wind_note(analysis),
        }
        swept = backdrop | {"layers": marked, "about": description(f"{about_sweep} {slopes} {trend}", {})}
        fitted = [f"fitted={model}" for model, fit in analysis.fits.items() if fit.slope is not None]
        balls, winds = rolls.at(level)
        answers = Frame(text, {"sweep": swept}, flags=fitted)
        return Frame(
            {"sample_note": words.sample_note(drawn, values["episodes"])},
            {"log": log},
            data={"rolls": balls, "loop": True},
            when={"answers": answers, "wind-known": Frame(data={"winds": winds})},
        )

    return {as_text(float(noise)): frame(level) for level, noise in enumerate(sweep.noises)}
