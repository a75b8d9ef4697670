"""What the steps about the log draw, before the guess and after it."""

from typing import Any

from .... import sim
from ...lessons.readouts import fixed, listed
from ...lessons.series import SERIES
from ...lessons.tour.log import FIRST_EPISODES, GENTLE_NOISE, log_of_size
from ...render.frame import Frame
from ...render.scene import description
from ...settings.lesson import MOST_EPISODES, LogSettings
from ...settings.parameters import Values, names_of, pick
from ..data.frames import LOG_SIZES, growth_scene
from ..log.rolls import LogRolls
from ..log.scenes import LogPlot, truth_lines
from .picture import Picture

_SLOPES = (-0.5, 2.0)


class _Log:
    """One log at one noise level."""

    def __init__(self, values: Values, **changes: Any) -> None:
        settings = pick(values, names_of(LogSettings)) | changes
        self._sweep = sim.sweep([settings.pop("noise")], **settings)
        self._analysis, self._plot = self._sweep[0], LogPlot(self._sweep)

    def picture(self, caption: str, *shown: str) -> Picture:
        """Its description gives the slopes of just the lines that are drawn."""
        scene = self._plot.scene(0, self._analysis, dict.fromkeys(shown, ""))
        fits = self._analysis.fits
        slopes = {name: fits[name].slope for name in shown if name in fits}
        if "truth" in shown:
            slopes |= truth_lines(self._analysis)
        lines = [f"{SERIES[name].name} {fixed(slope)}" for name, slope in slopes.items()]
        if "band_lines" in shown:
            lines.append(f"within one wind {fixed(fits['wind'].slope)}")
        about = description(scene["about"].items[0]["text"], {"": f"Slopes: {listed(lines)}."})
        if "with_walls" in slopes:
            caption += " The truth is drawn twice: with walls, and without."
        return Picture(caption, {"tour_log": scene | {"about": about}})

    def rolls(self, *, lights_dots: bool = True) -> Frame:
        balls, winds = LogRolls(self._sweep).at(0)
        balls = balls if lights_dots else [ball | {"dot": None} for ball in balls]
        hidden = {"wind-known": Frame(data={"winds": winds})}
        return Frame({"who": self._sweep.setup.who}, data={"rolls": balls, "loop": True}, when=hidden)


def what_the_log_says(values: Values) -> tuple[Picture, Picture]:
    log = _Log(values)
    caption = "Each dot is a ball. “Extra” compares it with balls of the same velocity."
    before, after = log.picture(caption, "plain", "state"), log.picture(caption, "plain", "state", "truth")
    return before._replace(rolls=log.rolls()), after._replace(rolls=log.rolls())


def the_hidden_cause(values: Values) -> tuple[Picture, Picture]:
    log, key = _Log(values), "Blue ▼ is a headwind, and orange ▲ a tailwind."
    plain = log.picture("The operator’s log. Each dot is one ball.", "plain", "state")
    fitted = log.picture("The green triangles compare balls in the same wind.", "plain", "state", "wind")
    return (
        log.picture(f"{key} Follow one colour.", "coloured", "state")._replace(without_wind=plain),
        log.picture(f"{key} Each thin line is one wind.", "coloured", "state", "band_lines")._replace(
            without_wind=fitted
        ),
    )


def more_data(values: Values) -> tuple[Picture, Picture]:
    logs = [log_of_size(size, values["seed"], values["walls"]) for size in (*LOG_SIZES, MOST_EPISODES)]
    first = [log for log in logs if log.setup.episodes <= FIRST_EPISODES]
    caption = "The slope as the log grows. The band is its margin for chance."
    before, after = (Picture(caption, {"tour_growth": growth_scene(each, _SLOPES)}) for each in (first, logs))
    return before, after


def watch_longer(values: Values) -> tuple[Picture, Picture]:
    log, caption, known = _Log(values), "The operator’s log, with a later nudge.", ("plain", "state", "truth")
    return log.picture(caption, *known), log.picture(caption, *known, "belief")


def _after(earlier: _Log, log: _Log, captions: tuple[str, str]) -> tuple[Picture, Picture]:
    """The new log's dots would give its slope away, so until the guess its balls roll above the earlier log."""
    before, after = (
        each.picture(caption, "plain", "state", "truth") for each, caption in zip((earlier, log), captions, strict=True)
    )
    return before._replace(rolls=log.rolls(lights_dots=False)), after._replace(rolls=log.rolls())


def toss_a_coin(values: Values) -> tuple[Picture, Picture]:
    operators = _Log(values, who=sim.LogSetup.who, noise=sim.LogSetup.noise)
    return _after(operators, _Log(values), ("So far: the operator’s log.", "Now: the coin’s log."))


def harder_nudges(values: Values) -> tuple[Picture, Picture]:
    captions = "So far: the coin’s gentle nudges.", "Now: the coin’s hard nudges, on wider axes."
    return _after(_Log(values, noise=GENTLE_NOISE), _Log(values), captions)
