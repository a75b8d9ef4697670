"""What each of our own steps shows beside its words, before the answer and after it."""

from collections.abc import Callable
from typing import Any

import numpy as np

from .... import sim
from ....sim.choice import two_bit_problem
from ....sim.choice.risk import with_each_answer
from ....sim.regression import CONTROLS
from ....sim.spending import AUTOMATIC
from ....sim.strategies import PER_ROUND
from ....sim.study import STUDY_SEEDS
from ...lessons import kidney
from ...lessons.figures import FIRST_EPISODES, GENTLE_NOISE, adjusted, mean_worst_errors, studied, swept
from ...lessons.ranks import automatic
from ...lessons.readouts import fixed, listed, percent, speed
from ...lessons.series import SERIES, Series
from ...render.assets import render
from ...render.frame import Conditional, Frame, settled
from ...render.scene import covering, label, line, marks, scene
from ...settings.lesson import MOST_EPISODES, LogSettings
from ...settings.parameters import Values, names_of, pick
from ..adjust import estimate_scene
from ..adjust.diagram import diagram
from ..data import LOG_SIZES, growth_scene
from ..ensemble.bands import X_SPAN, band_scene
from ..exam import exam_scene
from ..log import LogRolls
from ..log.scenes import LogPlot, truth_lines
from ..study import study_scene
from .shown import Picture

_WIND_KEY = "Blue ▼ is a headwind, and orange ▲ a tailwind."
_FEW_BALLS = 100
_SLOPES = (-0.5, 2.0)
_ADJUSTED = Series("adjusted", "pink", "star")


class _Log:
    """One log at one noise level."""

    def __init__(self, values: Values, **changes: Any) -> None:
        settings = pick(values, names_of(LogSettings)) | changes
        self._sweep = sim.sweep([settings.pop("noise")], **settings)
        self._analysis, self._plot, self._is_quiz = self._sweep[0], LogPlot(self._sweep), values["quiz"]

    def picture(self, caption: str, *shown: str) -> Picture:
        """Its description gives the slopes of just the lines that are drawn. A quiz has no truth, and no slopes."""
        if self._is_quiz:
            drawn = {name: "" for name in shown if name != "truth"}
            return Picture(caption, {"log": self._plot.scene(0, self._analysis, drawn)})
        plot = self._plot.scene(0, self._analysis, dict.fromkeys(shown, ""))
        fits = self._analysis.fits
        slopes = {name: fits[name].slope for name in shown if name in fits}
        if "truth" in shown:
            slopes |= truth_lines(self._analysis)
        lines = [f"{SERIES[name].name} {fixed(slope)}" for name, slope in slopes.items()]
        if "band_lines" in shown:
            lines.append(f"within one wind {fixed(fits['wind'].slope)}")
        told = [{"text": f"Slopes: {listed(lines)}."}] if lines else []
        about = Conditional([*plot["about"].items, *told])
        if "with_walls" in slopes:
            caption += " The truth is drawn twice: with walls, and without."
        return Picture(caption, {"log": plot | {"about": about}})

    def rolls(self, *, lights_dots: bool = True) -> Frame:
        balls, winds = LogRolls(self._sweep).at(0)
        balls = balls if lights_dots else [ball | {"dot": None} for ball in balls]
        hidden = {"wind-known": Frame(data={"winds": winds})}
        setup = self._sweep.setup
        return Frame(
            {"who": f"{setup.who}’s"},
            flags=["walls"] if setup.walls else [],
            data={"rolls": balls, "loop": True},
            when=hidden,
        )


def what_the_log_says(values: Values) -> tuple[Picture, Picture]:
    log = _Log(values)
    caption = "Each dot is a ball. “Extra” means more than is usual at its velocity."
    before, after = log.picture(caption, "plain", "state"), log.picture(caption, "plain", "state", "truth")
    return before._replace(rolls=log.rolls()), after._replace(rolls=log.rolls())


def the_hidden_cause(values: Values) -> tuple[Picture, Picture]:
    log = _Log(values)
    fitted = log.picture("The green triangles compare balls in the same wind.", "plain", "state", "wind")
    after = _coloured(log, "Each thin line is one wind.", "state", "band_lines")._replace(without_wind=fitted)
    return _coloured(log, "Follow one colour.", "state"), after


def more_data(values: Values) -> tuple[Picture, Picture]:
    sizes = [size for size in (*LOG_SIZES, MOST_EPISODES) if size <= FIRST_EPISODES or not values["quiz"]]
    logs = [swept(values | {"episodes": size}) for size in sizes]
    first = [log for log in logs if log.setup.episodes <= FIRST_EPISODES]
    caption = "The slope as the log grows. The band is its margin for chance."
    before, after = (
        Picture(caption, {"growth": growth_scene(each, _SLOPES, not values["quiz"])}) for each in (first, logs)
    )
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


def beyond_the_log(values: Values) -> tuple[Picture, Picture]:
    frame = Frame(plots={"band": band_scene(automatic(values, 0), {"first": ""})})
    before, after = (settled(frame, flags, {}).plots for flags in ((), ("answers", "curve")))
    return (
        Picture(
            "The purple line is what the networks predict from a first log, the dots. Its thin band is their spread.",
            before,
        ),
        Picture("The line marked “world” is what the ball really does.", after),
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
    before = Picture(f"The first {PER_ROUND} nudges that each way picks, for one log.", {"picks": _first_picks(values)})
    if values["quiz"]:  # The study is slow, and would never be shown.
        return before, before
    plot = study_scene(studied(values), mean_worst_errors(studied(values)))
    return before, Picture(f"Each mark is one of the {STUDY_SEEDS} logs. Further left is better.", {"study": plot})


def the_adjustment(values: Values) -> tuple[Picture, Picture]:
    instrument = values.get("instrument", False)
    plot = estimate_scene(
        adjusted(values), tuple(values["adjust"]), instrument, SERIES["state"] if instrument else _ADJUSTED
    )
    return (
        Picture("A box marks a variable that we adjust for.", markup=diagram(values, marked=False)),
        Picture("", {"estimate": plot}, diagram(values)),
    )


def the_back_door(values: Values) -> tuple[Picture, Picture]:
    """The step's own adjustment is its answer, so until the guess the diagram shows the usual one."""
    return the_adjustment(values | {"adjust": list(CONTROLS["state"])})[0], the_adjustment(values)[1]


def perfect_operator(values: Values) -> tuple[Picture, Picture]:
    log, caption = _Log(values), "The perfect operator’s log. Each dot is a ball."
    before, after = log.picture(caption, "plain", "state"), log.picture(caption, "plain", "state", "truth")
    return before, after._replace(rolls=log.rolls())


def _coloured(log: _Log, caption: str, *shown: str) -> Picture:
    plain = log.picture("Each dot is one ball.", "plain", *(name for name in shown if name != "band_lines"))
    return log.picture(f"{_WIND_KEY} {caption}", "coloured", *shown)._replace(without_wind=plain)


def positivity(values: Values) -> tuple[Picture, Picture]:
    settings = pick(values, names_of(LogSettings))
    log = sim.make_log(**settings | {"episodes": min(values["episodes"], _FEW_BALLS)})
    x_span, y_span = (covering((-1, 1), each, step=0.5) for each in (log.wind, log.nudge))
    about = f"The nudge against the wind, for {len(log.wind)} balls. They all lie on one falling line."
    plot = scene(x_span, y_span, [marks(log.wind, log.nudge, "purple", alpha=0.4)], about)
    without_wind = _Log(values).picture("Each dot is one ball.", "plain")
    return _unchanging(
        Picture("Each dot is a ball. A tailwind is above 0.", {"winds": plot}, without_wind=without_wind)
    )


def simpsons_paradox(values: Values) -> tuple[Picture, Picture]:
    log, caption = _Log(values), "Each thin line is one wind."
    return _coloured(log, caption, "band_lines"), _coloured(log, caption, "band_lines", "state")


def _unchanging(picture: Picture) -> tuple[Picture, Picture]:
    return picture, picture


def no_replay(values: Values) -> tuple[Picture, Picture]:
    """The nudges that we choose belong to the next step."""
    plot = exam_scene(sim.exam(**pick(values, names_of(LogSettings))), "state", acting=False)
    return _unchanging(Picture("Each dot is a new ball. On the dashed line, it was predicted exactly.", {"exam": plot}))


def a_collider(values: Values) -> tuple[Picture, Picture]:
    """The estimate belongs to the next step."""
    return _unchanging(the_adjustment(values)[0])


def _still(template: str, **context: Any) -> Picture:
    return Picture(markup=render(f"tour/{template}.html", percent=percent, kidney=kidney, **context))


def two_looks(values: Values) -> tuple[Picture, Picture]:
    problem = two_bit_problem()
    wins = np.maximum(*with_each_answer(problem.weights, problem.answers, problem.tables)).sum(axis=-1)
    ruled_out = (problem.posteriors[:, 0] == 0).sum(axis=-1)
    looks = list(zip(("See V", "Glimpse U"), ruled_out, wins, strict=True))
    return _still("looks", looks=looks), _still("looks", looks=looks, found=True)


PICTURES: dict[str, Callable[[Values], tuple[Picture, Picture]]] = {
    "what-the-log-says": what_the_log_says,
    "the-hidden-cause": the_hidden_cause,
    "more-data": more_data,
    "watch-longer": watch_longer,
    "toss-a-coin": toss_a_coin,
    "harder-nudges": harder_nudges,
    "beyond-the-log": beyond_the_log,
    "choose-the-experiment": choose_the_experiment,
    "the-back-door": the_back_door,
    "adjust-for-more": the_adjustment,
    "adjust-for-the-noise": the_adjustment,
    "follow-the-noise": the_adjustment,
    "seeing-and-doing": what_the_log_says,
    "a-perfect-operator": perfect_operator,
    "measure-the-wind": the_hidden_cause,
    "infer-the-wind": watch_longer,
    "wind-known-nothing-learned": positivity,
    "no-replay": no_replay,
    "five-networks": beyond_the_log,
    "mixing-the-winds": simpsons_paradox,
    "a-common-effect": a_collider,
    "on-the-path": the_adjustment,
    "which-experiment": two_looks,
    "the-same-shape": lambda values: _unchanging(_still("shapes")),
    "kidney-stones": lambda values: (_still("kidney"), _still("kidney", split=True)),
    "what-the-stones-show": lambda values: _unchanging(_still("kidney", split=True, adjusted=True)),
    "find-the-wind": lambda values: (_still("tutoring"), _still("tutoring", found=True)),
}
"""Any other step has the picture that its link shows."""
