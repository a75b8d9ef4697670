"""What a slide shows beside its words."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ...render.frame import Frame


class Picture(NamedTuple):
    caption: str
    plots: Mapping[str, Any] = {}  # at most one scene, by the name of its plot
    diagram: str = ""
    rolls: Frame | None = None  # for the Courtyard
    without_wind: "Picture | None" = None  # takes its place while each episode's wind is hidden
