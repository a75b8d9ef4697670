"""Other worlds: another operator, another wind, another floor."""

from dataclasses import replace
from typing import Any

import numpy as np

from .... import sim
from ....sim.arrays import Progress
from ....sim.regression import closed_form
from ...lessons.gap import beside_the_wind, of_the_wind, really
from ...lessons.readouts import fixed, metres, percent
from ...lessons.series import SERIES
from ...render.frame import Block, Frame
from ...render.scene import End, covering, end_labels, line, marks, scene
from ...render.section import Part, PlotLayout, Section
from ...settings.lesson import LogSettings
from ...settings.parameters import Values
from ...settings.text import as_text
from ..log import SAME_EPISODES, SLOPE_AXIS, log_cost

# In two stretches, since with no noise the slope leaps at an operator who ignores the wind.
_CANCELS = np.linspace(-1, 0, 41) - 1e-3, np.linspace(0, 2, 81) + 1e-3


def _habit(setup: sim.LogSetup) -> str:
    if setup.who == "coin":
        return "The share cancelled makes no difference to the coin."
    if setup.cancel <= 0:
        return ""
    if setup.cancel < 1:
        return f"This operator cancels only {percent(setup.cancel)} of the wind."
    return "This operator cancels the wind." if setup.cancel == 1 else "This operator pushes back harder than the wind."


def _weather(analysis: sim.Analysis) -> str:
    setup = analysis.setup
    if setup.gust == sim.LogSetup.gust or not (setup.is_confounded and analysis.free_share):
        return ""
    kind = "stronger" if setup.gust > sim.LogSetup.gust else "gentler"
    return (
        f"In these {kind} gusts, the wind decides {percent(1 - analysis.free_share)} of how the nudge varies "
        "among balls of one velocity."
    )


def _floor(analysis: sim.Analysis) -> str:
    effect = f"{really(analysis)} a 1\N{NO-BREAK SPACE}m/s nudge adds {metres(analysis.true_effect)}"
    if analysis.setup.friction == sim.LogSetup.friction:
        return f"{effect}."
    kind = "rougher" if analysis.setup.friction > sim.LogSetup.friction else "smoother"
    return f"{effect} on this {kind} floor, against {metres(sim.TRUE_EFFECT)} on the lesson’s."


def _log_says(analysis: sim.Analysis) -> list[str]:
    slope, gap = analysis.fits["state"].slope, analysis.gap
    if slope is None or gap is None:
        return ["With no noise every nudge is zero, so the log has no slope."]
    is_reversed = round(slope, 2) < 0 and round(analysis.true_effect + gap.wind, 2) < 0
    sign = ", which has the wrong sign (Simpson’s paradox)" if is_reversed else ""
    return [f"The log says {metres(slope)}{sign}.", of_the_wind(analysis, gap), beside_the_wind(analysis, gap)]


def verdict(analysis: sim.Analysis) -> str:
    sentences = [_habit(analysis.setup), _weather(analysis), _floor(analysis), *_log_says(analysis)]
    return " ".join(filter(None, sentences))


def _scene(analysis: sim.Analysis) -> dict[str, Any]:
    setup, slope, truth = analysis.setup, analysis.fits["state"].slope, analysis.true_effect
    hidden, model, true = analysis.unexplained_state * setup.gust**2, SERIES["state"], SERIES["truth"]
    x_span, y_span = (-1.05, 2.05), covering((-2, 4.5), (slope or 0) + np.array([-0.4, 0.4]), step=1)
    pieces = [
        line(x_span, [0, 0], "edge", width=1),
        line(x_span, [truth] * 2, true.colour, dash=true.dash, width=true.width),
    ]
    ends = [End(truth, true.name, true.colour)]
    if setup.who == "operator" or slope is not None:
        curves = [
            np.array([closed_form(replace(setup, cancel=cancel), hidden, setup.noise) for cancel in stretch.tolist()])
            for stretch in _CANCELS
        ]
        pieces += [line(x, y, model.colour, width=2) for x, y in zip(_CANCELS, curves, strict=True)]
        ends.append(End(float(curves[-1][-1]), model.name, model.colour))
    if slope is not None:
        pieces.append(marks([setup.cancel], [round(slope, 3)], model.colour, marker=model.marker, size=14))
    about = (
        f"The slope against the share of the wind cancelled. At a share of {fixed(setup.cancel, 1)} "
        f"the slope is {fixed(slope)}, and the true effect is {fixed(truth)}."
    )
    return scene(x_span, y_span, pieces + end_labels(ends, x_span[1], y_span, share=0.12), about)


def world_block(values: Values, progress: Progress) -> Block:
    analysis = sim.analyse(progress, **values)
    return {"": Frame(when={"answers": Frame({"verdict": verdict(analysis)}, {"world": _scene(analysis)})})}


_LESSON = {name: as_text(LogSettings.param[name].default) for name in ("cancel", "gust", "friction")}
_PRESETS = {
    "The lesson’s world": {},
    "Cancel half the wind": {"cancel": "0.5"},
    "Push with the wind": {"cancel": "-0.5"},
    "Ignore the wind": {"cancel": "0"},
    "A rough floor": {"friction": "0.7"},
    "A storm on ice": {"gust": "0.5", "friction": "0.2"},
}

SECTION = Section(
    "worlds",
    "Other worlds",
    position=16,
    card="log",
    needs_python=True,
    flags={
        "other-world": [f"!{name}={value}" for name, value in _LESSON.items()],
        "restorable-world": [f"!{name}={value} !hide={name}" for name, value in _LESSON.items()],
    },
    parts={"worlds": Part(world_block, (*SAME_EPISODES, "noise"), cost=log_cost)},
    plots={
        "world": PlotLayout(
            "The slope learned from each operator",
            "share of the wind cancelled",
            SLOPE_AXIS,
            "lines marks labels",
            tuple(_LESSON),
            when="answers",
            size="short",
        )
    },
    facts={"presets": {title: _LESSON | changes for title, changes in _PRESETS.items()}},
)
