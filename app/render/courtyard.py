"""Rolls of the ball, for the animated Courtyard (static/html/widget/courtyard.html, static/js/lesson/courtyard.js).

A frame's `data["rolls"]` lists them. `data["winds"]`, which may be hidden, adds each one's wind.
"""

from typing import Any

from ...sim import World
from ..lessons.readouts import fixed, metres

Roll = dict[str, Any]
_MID_FLOOR = 3.0  # m. The arrows of a ball that is nudged beyond this need the right of the sky.


def _with_direction(value: float, unit: str) -> str:
    arrow = "" if not round(value, 2) else "→ " if value > 0 else "← "
    return f"{arrow}{fixed(abs(value))}\N{NO-BREAK SPACE}{unit}"


def waiting(position: float, caption: str, **places: float) -> Roll:
    """A ball just before its nudge. `places` holds the `flag`, a `promise` or the `last` ball, in metres."""
    places |= {"from": position, "to": position}
    if position > _MID_FLOOR:
        places["midfloor"] = position
    return {"places": {name: round(float(x), 2) for name, x in places.items()}, "text": {"caption": caption}}


def roll(path: Any, interval: float, start: float, end: float, nudge: float, caption: str, **places: float) -> Roll:
    """`path` holds a position every `interval` seconds. It ends at `end`, 2 s after a nudge at `start`."""
    ball = waiting(start, caption, **places)
    ball["places"] |= {"to": round(float(end), 2), "push": round(float(nudge), 2)}
    ball["text"] |= {"nudge": _with_direction(nudge, "m/s"), "distance": metres(end - start)}
    return ball | {"path": path, "interval": interval}


def wind_of_roll(wind: float, world: World, caption: str = "") -> Roll:
    """Its arrow is as long as that of a nudge with the same effect, so that cancelling it shows."""
    text = {"wind": _with_direction(wind, "m/s²")} | ({"caption": caption} if caption else {})
    return {"places": {"gust": round(wind * world.wind_gain / world.nudge_gain, 2)}, "text": text}
