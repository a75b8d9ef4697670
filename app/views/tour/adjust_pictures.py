"""What the steps about choosing what to adjust for draw, before the guess and after it."""

from ....sim.regression import CONTROLS
from ...lessons.series import SERIES, Series
from ...lessons.tour.adjusting import adjusted
from ...settings.parameters import Values
from ..adjust.diagram import diagram
from ..adjust.frames import estimate_scene
from .picture import Picture

_ADJUSTED = Series("adjusted", "pink", "star")


def the_adjustment(values: Values) -> tuple[Picture, Picture]:
    instrument = values.get("instrument", False)
    plot = estimate_scene(
        adjusted(values), tuple(values["adjust"]), instrument, SERIES["state"] if instrument else _ADJUSTED
    )
    return (
        Picture("A box marks a variable that we adjust for.", diagram=diagram(values, marked=False)),
        Picture("", {"tour_estimate": plot}, diagram(values)),
    )


def the_back_door(values: Values) -> tuple[Picture, Picture]:
    """The step's own adjustment is its answer, so until the guess the diagram shows the usual one."""
    return the_adjustment(values | {"adjust": list(CONTROLS["state"])})[0], the_adjustment(values)[1]
