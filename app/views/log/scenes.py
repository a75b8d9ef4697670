"""The log card's two plots."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from .... import sim
from ....sim import Sweep
from ...lessons.gap import walls_bend_the_log
from ...lessons.log import slopes_in_words
from ...lessons.readouts import fixed
from ...lessons.series import SERIES
from ...render.frame import PackedRows, Shared
from ...render.scene import End, Piece, Span, covering, cursor, dots, end_labels, line, marks, scene, shared_layers

_EDGES = np.array([-1.2, -0.4, 0.4, 1.2])  # in standard deviations of the wind left hidden
_COLOURS = np.array(["wind-0", "wind-1", "wind-2", "wind-3", "wind-4"])
_MARKERS = np.array(["inverted_triangle", "inverted_triangle", "circle", "triangle", "triangle"])
ON_THE_CARD = {
    "plain": "!wind",
    "coloured": "wind",
    "band_lines": "wind answers",
    **dict.fromkeys(sim.MODELS, "answers !wind"),  # Their lines would crowd the bands of wind, or give the effect away.
    "state": "",
    "belief": "!wind",
    "truth": "answers",
    "slopes_in_words": "answers",
}
"""All that the log's plot can draw, and the condition under which the card draws it."""
_REACHES = (1.25, 2.5, 5.0, 10.0)  # m/s. With only a few scales, the axes hold still while the dots move.


def _either_side(middle: float, distance: float) -> list[float]:
    return [round(middle - distance, 3), round(middle + distance, 3)]


class WindBands:
    """Bands are cut on the wind less what the ball's velocity predicts of it, as the plot's axes are."""

    def __init__(self, sweep: Sweep) -> None:
        band = np.digitize(sweep.wind_left / np.sqrt(sweep.hidden_variance["state"]), _EDGES)
        self._colours, self._markers = Shared(_COLOURS[band].tolist()), Shared(_MARKERS[band].tolist())
        self._bands = np.unique(band)
        members = (band == self._bands[:, None]).astype(float)
        averaging = (members / members.sum(axis=1, keepdims=True)).T
        self._nudges, self._outcomes = sweep.nudge_left @ averaging, sweep.outcome_left @ averaging

    def dots(self, x: object, y: object) -> Piece:
        return marks(x, y, self._colours, marker=self._markers, size=6, alpha=0.75, layer="cloud")

    def lines(self, level: int, slope: float, reach: float) -> list[Piece]:
        """The `wind` model's line through the centre of each band."""
        centres = zip(self._nudges[level].tolist(), self._outcomes[level].tolist(), strict=True)
        rise = slope * reach
        return [
            line(_either_side(x, reach), _either_side(y, rise), str(_COLOURS[band]), width=1.75)
            for band, (x, y) in zip(self._bands, centres, strict=True)
        ]


def log_spans(setup: sim.LogSetup) -> tuple[Span, Span]:
    """Wide enough for three standard deviations of the nudge and of the distance."""
    world, pushed = setup.world, setup.compensation * setup.gust
    blown = world.wind_gain * setup.gust - world.nudge_gain * pushed
    need = 3.15 * max(np.hypot(pushed, setup.noise), np.hypot(blown, world.nudge_gain * setup.noise) / 1.6)
    reach = next((each for each in _REACHES if need <= each), _REACHES[-1])
    return (-reach, reach), (-1.6 * reach, 1.6 * reach)


def series_line(name: str, x: Any, y: Any, **more: Any) -> Piece:
    series = SERIES[name]
    return line(x, y, series.colour, **{"dash": series.dash, "width": series.width} | more)


def series_end(name: str, y: float, when: str = "") -> End:
    series = SERIES[name]
    symbol = f"{series.symbol} " if name == "wind" else ""  # It shares the truth's colour and its place.
    return End(float(y), symbol + series.name, series.colour, when)


def truth_lines(analysis: sim.Analysis) -> dict[str, float]:
    """The slopes to draw as the truth, by their series. Where bounces bend the log, there are two."""
    if walls_bend_the_log(analysis):
        return {"no_walls": analysis.true_effect, "with_walls": analysis.marginal_effect}
    return {"truth": analysis.true_effect}


def _fitted(name: str, slope: float, reach: float) -> Piece:
    """The `wind` model's line would lie on the truth's, in the same green, so it is a row of its marks."""
    x = [-reach, reach] if name != "wind" else [reach * each for each in (-0.9, -0.6, -0.3, 0.3, 0.6, 0.9)]
    y, series = [round(slope * each, 3) for each in x], SERIES[name]
    return series_line(name, x, y) if name != "wind" else marks(x, y, series.colour, marker=series.marker, size=11)


class LogPlot:
    """The dots and fitted lines at each of a sweep's noise levels."""

    def __init__(self, sweep: sim.Sweep) -> None:
        self._dots, self._bands = (PackedRows(sweep.nudge_left, 3), PackedRows(sweep.outcome_left, 2)), WindBands(sweep)

    def scene(self, level: int, analysis: sim.Analysis, shown: Mapping[str, str] = ON_THE_CARD) -> dict[str, Any]:
        """`shown` maps each of the names in ON_THE_CARD that is to be drawn to its condition."""
        setup, (x, y) = analysis.setup, (each[level] for each in self._dots)
        x_span, y_span = log_spans(setup)
        reach, within = x_span[1], analysis.fits["wind"].slope
        pieces = {"plain": [dots(x, y)], "coloured": [self._bands.dots(x, y)]}
        pieces["band_lines"] = [] if within is None else self._bands.lines(level, within, 0.6 * reach)
        drawn = [piece | {"when": shown[name]} for name in pieces if name in shown for piece in pieces[name]]
        lines = [(name, fit.slope, name) for name, fit in reversed(analysis.fits.items())]
        lines += [(name, slope, "truth") for name, slope in truth_lines(analysis).items()]
        ends = []
        for name, slope, shown_as in lines:
            if slope is not None and shown_as in shown:
                drawn.append(_fitted(name, slope, reach) | {"when": shown[shown_as]})
                ends.append(series_end(name, slope * reach, shown[shown_as]))
        about = (
            f"Scatter plot of distance against nudge for {len(x.packed.rows[0]):,} of the {setup.who}’s balls "
            f"at noise {setup.noise:g} m/s."
        )
        more = {shown["slopes_in_words"]: slopes_in_words(analysis)} if "slopes_in_words" in shown else {}
        return scene(x_span, y_span, drawn + end_labels(ends, reach, y_span), about, more)


class SweepPlot:
    """Each model's slope against noise. Only the mark of the present noise differs from frame to frame."""

    def __init__(self, sweep: sim.Sweep) -> None:
        x_span, fine_noises = (-0.03, 1.53), np.linspace(0, 1, 61) ** 2 * sweep.noises[-1]
        truth = sweep.setup.world.nudge_gain
        y_span = covering((-0.2, 1.7), [truth + 0.1], *map(sweep.slopes, sim.MODELS), step=0.5)
        pieces, ends = [series_line("truth", x_span, [truth] * 2)], [series_end("truth", truth)]
        for model in reversed(sim.MODELS):
            slopes, curve, series = sweep.slopes(model), sweep.closed_form(model, fine_noises), SERIES[model]
            fitted, known = np.isfinite(slopes), np.isfinite(curve)
            if not np.allclose(curve[known], truth):  # Otherwise it would only blur the line of the truth.
                pieces.append(series_line(model, fine_noises[known], curve[known], width=1.5))
            pieces.append(marks(sweep.noises[fitted], slopes[fitted], series.colour, marker=series.marker, size=5.5))
            ends.append(series_end(model, slopes[-1]))
        self._spans, self._layers = (x_span, y_span), shared_layers(pieces + end_labels(ends, x_span[1], y_span))
        (first, last), (least, most) = sweep.slopes("state")[[1, -1]], sweep.noises[[1, -1]]
        self._trend = (
            f"The “{SERIES['state'].name}” slope is {fixed(first)} at noise {least:g} and {fixed(last)} at {most:g}."
        )

    def scene(self, analysis: sim.Analysis) -> dict[str, Any]:
        noise = analysis.setup.noise
        about = f"Each model’s slope as noise grows, marked at {noise:g} m/s. {slopes_in_words(analysis)} {self._trend}"
        return scene(*self._spans, [cursor(noise)], about, shared=self._layers)
