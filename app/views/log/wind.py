"""The log's dots sorted into bands of the hidden wind, with a line through each band."""

import numpy as np

from ....sim import Sweep
from ...render.frame import Shared
from ...render.scene import Piece, line, marks

_EDGES = np.array([-1.2, -0.4, 0.4, 1.2])  # in standard deviations of the wind left hidden
_COLOURS = np.array(["wind-0", "wind-1", "wind-2", "wind-3", "wind-4"])
_MARKERS = np.array(["inverted_triangle", "inverted_triangle", "circle", "triangle", "triangle"])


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
        run = np.array([-reach, reach])
        return [
            line(x + run, y + slope * run, str(_COLOURS[band]), width=1.75)
            for band, x, y in zip(self._bands, self._nudges[level], self._outcomes[level], strict=True)
        ]
