"""The pieces that a plot's scene is drawn from.

Coordinates are in the plot's units. A `colour` names a token of static/css/tokens.css. A piece with `when` is
drawn only while that condition holds. A piece with `at` is animated: it shows its points up to the time played.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from .frame import Conditional, Shared

Piece = dict[str, Any]
Span = tuple[float, float]


def line(
    x: Any, y: Any, colour: str, *, dash: str = "solid", width: float = 2.5, alpha: float = 1, **more: Any
) -> Piece:
    return {"layer": "lines", "x": x, "y": y, "colour": colour, "dash": dash, "width": width, "alpha": alpha, **more}


def band(x: Any, low: Any, high: Any, colour: str, *, alpha: float = 0.22, **more: Any) -> Piece:
    return {"layer": "bands", "x": x, "low": low, "high": high, "colour": colour, "alpha": alpha, **more}


def box(x: Span, y: Span, colour: str, *, alpha: float = 1, **more: Any) -> Piece:
    return band(x, [y[0]] * 2, [y[1]] * 2, colour, alpha=alpha, **more)


def marks(
    x: Any, y: Any, colour: Any, *, marker: Any = "circle", size: float = 7, alpha: float = 1, **more: Any
) -> Piece:
    """`colour` and `marker` may be given for each point. An `alpha` of 0 leaves only the outline."""
    return {"layer": "marks", "x": x, "y": y, "colour": colour, "marker": marker, "size": size, "alpha": alpha, **more}


def dots(x: Any, y: Any, **more: Any) -> Piece:
    """Many plain points, which draw faster than marks."""
    return {"layer": "dots", "x": x, "y": y, **more}


def label(
    x: Any, y: Any, text: str, colour: str, *, anchor: str = "center_left", dx: int = 0, dy: int = 0, **more: Any
) -> Piece:
    """`dx` and `dy` shift the label right and up, in pixels."""
    place = {"x": x, "y": y, "anchor": anchor, "dx": dx, "dy": dy}
    return {"layer": "labels", "text": text, "colour": colour, **place, **more}


def upright(x: float | str, colour: str, **style: Any) -> Piece:
    """A line from the bottom of the plot to its top."""
    return line([x, x], None, colour, **style)


def cursor(x: float | str, colour: str = "text") -> Piece:
    """An upright line that moves without a repaint of the rest. `x` may name the setting that it follows."""
    place = {"follows": x} if isinstance(x, str) else {}
    return upright(x, colour, width=1.5, dash="dashed", layer="cursor", **place)


class End(NamedTuple):
    """Where a line leaves the plot on the right, and what to call it."""

    y: float
    text: str
    colour: str
    when: str = ""


def end_labels(ends: Sequence[End], x: float, y_span: Span, share: float = 0.095) -> list[Piece]:
    """Label each line in the right margin, moved just enough to stay `share` of the plot's height apart."""
    gap = share * (y_span[1] - y_span[0])
    ends = sorted(ends)
    offsets = gap * np.arange(len(ends))
    wanted = np.array([end.y for end in ends]) - offsets
    # The mean of pushing crowded labels up and pushing them down centres each crowd on its lines.
    places = (np.maximum.accumulate(wanted) + np.minimum.accumulate(wanted[::-1])[::-1]) / 2
    places = np.clip(places, y_span[0] + gap / 2, y_span[1] + gap / 2 - gap * len(ends)) + offsets
    return [
        label(x, round(y, 3), end.text, end.colour, dx=5, when=end.when)
        for y, end in zip(places.tolist(), ends, strict=True)
    ]


def covering(span: Span, *values: Any, step: float) -> Span:
    """`span`, widened to whole steps where the values need more room."""
    known = np.concatenate([np.ravel(each) for each in values])
    known = known[np.isfinite(known)]
    low, high = known.min(initial=span[0]), known.max(initial=span[1])
    return (
        span[0] if low >= span[0] else float(np.floor(low / step) * step),
        span[1] if high <= span[1] else float(np.ceil(high / step) * step),
    )


def _layers(pieces: Iterable[Piece]) -> dict[str, Any]:
    by_layer = defaultdict(list)
    for piece in pieces:
        by_layer[piece["layer"]].append({key: value for key, value in piece.items() if key != "layer"})
    return {name: Conditional(each) for name, each in by_layer.items()}


def shared_layers(pieces: Iterable[Piece]) -> dict[str, Any]:
    """For layers that are the same in every frame of a block, so that they are packed and drawn once."""
    return {name: Shared(layer) for name, layer in _layers(pieces).items()}


def scene(
    x: Span, y: Span, pieces: Iterable[Piece], about: str, more: Mapping[str, str] = {}, shared: Mapping[str, Any] = {}
) -> dict[str, Any]:
    """`about` is for those who cannot see the plot. Each of `more` follows it while its condition holds."""
    words = [{"text": about}, *({"text": text, "when": when} for when, text in more.items() if text)]
    return {"x": x, "y": y, "layers": {**shared, **_layers(pieces)}, "about": Conditional(words)}
