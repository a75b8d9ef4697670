"""What the steps about the ensemble draw, before the guess and after it."""

from collections.abc import Collection
from typing import Any

from ....sim.spending import AUTOMATIC
from ....sim.strategies import PER_ROUND
from ....sim.study import STUDY_SEEDS
from ...lessons.ranks import automatic
from ...lessons.readouts import speed
from ...lessons.series import SERIES
from ...lessons.tour.ensemble import mean_worst_errors, study_of
from ...render.frame import Conditional
from ...render.scene import label, line, marks, scene
from ...settings.conditions import holds
from ...settings.parameters import Values
from ..ensemble.bands import X_SPAN, band_scene
from ..study.frames import study_scene
from .picture import Picture


def _under(flags: Collection[str], plot: dict[str, Any]) -> dict[str, Any]:
    """A scene as these flags would show it, whatever the student's own flags are."""

    def settled(each: Conditional) -> Conditional:
        return Conditional([{**item, "when": ""} for item in each.items if holds(item.get("when", ""), flags)])

    layers = {name: settled(pieces) for name, pieces in plot["layers"].items()}
    return plot | {"layers": layers, "about": settled(plot["about"])}


def beyond_the_log(values: Values) -> tuple[Picture, Picture]:
    plot = band_scene(automatic(values, 0), {"first": ""})
    caption = "Dots are the log, the line is the prediction, and its band is the spread."
    return (
        Picture(caption, {"tour_band": _under((), plot)}),
        Picture(
            "The line marked “world” is what the ball really does.", {"tour_band": _under(("answers", "curve"), plot)}
        ),
    )


def _first_picks(values: Values) -> dict[str, Any]:
    spending, pieces = automatic(values, 1), []
    picks = {name: sorted(spending.after[name].nudges[-PER_ROUND:]) for name in AUTOMATIC}
    for row, (name, nudges) in enumerate(({"first": spending.first.nudges} | picks).items()):
        style = SERIES[name]
        pieces += [
            line(X_SPAN, [-row] * 2, "muted", width=1, alpha=0.5),
            marks(nudges, -row, style.colour, marker=style.marker, size=13 if row else 9, alpha=0.7),
            label(X_SPAN[1], -row, style.name, style.colour, dx=5),
        ]
    told = [f"Picked by {SERIES[name].name}: {', '.join(map(speed, nudges))}." for name, nudges in picks.items()]
    return scene(X_SPAN, (-len(picks) - 0.5, 0.5), pieces, " ".join(told))


def choose_the_experiment(values: Values) -> tuple[Picture, Picture]:
    study = study_of(values["first_nudges"], values["seed"])
    return (
        Picture(
            f"The first {PER_ROUND} nudges that each way picks, for one log.", {"tour_picks": _first_picks(values)}
        ),
        Picture(
            f"Each mark is one of the {STUDY_SEEDS} logs. Further left is better.",
            {"tour_study": study_scene(study, mean_worst_errors(study))},
        ),
    )
