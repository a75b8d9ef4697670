"""The causal diagram as markup: SVG arrows, with the variables laid over them as HTML so that they can be buttons."""

from collections.abc import Collection
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ....sim import LogSetup
from ....sim.diagram import ARROWS, KICKS, Arrow, Diagram, Path
from ....sim.regression import CONTROLS
from ...lessons.readouts import listed
from ...render.assets import render
from ...settings.lesson import AdjustSettings
from ...settings.parameters import Values, names_of


class Node(NamedTuple):
    name: str
    x: int
    y: int
    width: int
    about: str


NODES = {  # in a picture 400 by 300, placed so that no two solid arrows cross
    "wind": Node("wind", 140, 24, 88, "blows on the ball throughout"),
    "belief": Node("belief", 350, 24, 92, "a guess at the wind, from watching the ball"),
    "velocity": Node("velocity", 256, 116, 104, "just before the nudge"),
    "dice": Node("noise", 44, 150, 80, "the random part of the nudge"),
    "later_velocity": Node("later velocity", 192, 198, 144, "one second after the nudge"),
    "nudge": Node("nudge", 70, 276, 96, ""),
    "distance": Node("distance", 342, 276, 108, ""),
}
_NODE_HEIGHT, _GAP, _HEAD = 40, 4, 12
_BENDS = {
    ("wind", "distance"): (440, 60),
    ("nudge", "distance"): (210, 308),
    "earlier_kicks": (350, 100),
    "later_kicks": (200, 272),
}


def named(names: Collection[str]) -> str:
    return listed([f"the {NODES[name].name}" for name in names])


def _points(*places: complex) -> str:
    return " ".join(f"{place.real:.0f},{place.imag:.0f}" for place in places)


@cache
def _shape(link: Arrow | str) -> dict[str, str]:
    """A quadratic curve between two variables, cut short of their rounded boxes. Points are complex numbers.

    `link` is an arrow, or the name of some kicks, whose arc has a head at each end.
    """
    ends = KICKS[link] if isinstance(link, str) else link
    start, end = (complex(NODES[name].x, NODES[name].y) for name in ends)
    bend = complex(*_BENDS[link]) if link in _BENDS else (start + end) / 2

    def between(s: Any, t: Any) -> Any:
        """The curve's point if s is t, and otherwise the control point of its stretch from s to t."""
        return (1 - s) * (1 - t) * start + (s + t - 2 * s * t) * bend + s * t * end

    times = np.linspace(0, 1, 400)
    curve = between(times, times)

    def clear_of(name: str, centre: complex) -> np.ndarray:
        sideways = np.maximum(np.abs((curve - centre).real) - (NODES[name].width - _NODE_HEIGHT) / 2, 0)
        return np.hypot(sideways, (curve - centre).imag) > _NODE_HEIGHT / 2 + _GAP

    def head(along: np.ndarray) -> tuple[int, str]:
        """At the last of these places on the curve: where the line must stop, and the triangle."""
        tip = curve[along[-1]]
        stop = along[np.abs(curve[along] - tip) > _HEAD - 2][-1]
        back = _HEAD * np.exp(1j * np.angle(curve[stop] - tip))
        return stop, f"M{_points(tip, tip + back * (1 + 0.5j), tip + back * (1 - 0.5j))}z"

    shown = np.flatnonzero(clear_of(ends[0], start) & clear_of(ends[1], end))
    first, first_head = head(shown[::-1]) if isinstance(link, str) else (shown[0], "")
    last, last_head = head(shown)
    middle = curve[shown[len(shown) // 2]]
    return {
        "line": f"M{_points(curve[first])}Q{_points(between(times[first], times[last]), curve[last])}",
        "head": first_head + last_head,
        "cross": f"M{_points(middle - 7 - 7j, middle + 7 + 7j)}M{_points(middle - 7 + 7j, middle + 7 - 7j)}",
    }


def _in_words(graph: Diagram, lead: str, paths: list[Path]) -> str:
    causes = [
        f"{named([name])} affects {named(sorted(graph.children(name)))}" for name in NODES if graph.children(name)
    ]
    causes += [f"kicks affect both {named(effects)}" for effects in KICKS.values()]
    routes = "; ".join(", ".join("kicks" if name in KICKS else NODES[name].name for name in path) for path in paths)
    return f"Causal diagram: {'; '.join(causes)}." + (f" {lead}: {routes or 'none'}." if lead else "")


@cache
def arrows(graph: Diagram, given: tuple[str, ...] = (), *, instrument: bool = False, marked: bool = True) -> str:
    """The arrows alone. `marked` picks out the open paths to the distance, from the nudge or from the instrument."""
    paths = graph.open_paths(given, "dice" if instrument else "nudge") if marked else []
    causal, misleading = ([path for path in paths if graph.is_causal(path) == wanted] for wanted in (True, False))
    carrying, leaking = (
        {arrow for path in each for arrow in graph.arrows_along(path)} for each in (causal, misleading)
    )
    drawn = [
        _shape(arrow) | {"cut": arrow not in graph.arrows, "causal": arrow in carrying, "open": arrow in leaking}
        for arrow in ARROWS
        if arrow[0] not in KICKS
    ]
    drawn += [_shape(kicks) | {"kicks": True, "open": any(kicks in path for path in misleading)} for kicks in KICKS]
    lead, told = ("Open paths from the noise", paths) if instrument else ("Open paths that mislead", misleading)
    about = _in_words(graph, lead if marked else "", told)
    return render("adjust/arrows.html", arrows=drawn, about=about, marked=marked, instrument=instrument)


def diagram(values: Values, *, marked: bool = True) -> str:
    """The whole diagram as a still picture, for any of the log's settings, `adjust` and `instrument`."""
    setup = LogSetup(**{name: values[name] for name in names_of(AdjustSettings) if name in values})
    instrument = values.get("instrument", False)
    given = CONTROLS["state"] if instrument else tuple(setup.adjust)
    drawn = arrows(Diagram.of(setup), given, instrument=instrument, marked=marked)
    return render("adjust/still.html", arrows=drawn, nodes=NODES, given=given, marked=marked)
