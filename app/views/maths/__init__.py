"""The maths behind the log card, with the present numbers in it."""

import math
from typing import Any

import numpy as np

from .... import sim
from ....sim.arrays import Progress
from ....sim.world import KICK_SD
from ...lessons.readouts import all_written, fine, fixed, metres, percent
from ...lessons.series import SERIES
from ...render.frame import Block, Frame
from ...render.scene import covering, label, line, marks, scene, shared_layers
from ...render.section import Part, PlotLayout, Section
from ...settings.parameters import Values
from ...settings.text import as_text
from ..log import SAME_EPISODES, log_cost, noise_sweep
from .mathml import equation, inline


def _constants(sweep: sim.Sweep) -> dict[str, str]:
    """Those that noise does not change."""
    setup, world, hidden = sweep.setup, sweep.setup.world, sweep.hidden_variance
    prior, per_step = 1 / setup.gust**2, (world.wind_per_step / KICK_SD) ** 2
    text = {
        "B": fixed(world.nudge_gain),
        "C": fixed(world.wind_gain),
        "kappa": fixed(setup.compensation),
        "V": fine(hidden["state"]),
        "prior": fixed(prior, 1),
        "k": str(setup.watched),
        "per_step": fixed(per_step),
        "precision": fixed(1 / hidden["belief"], 1),
        "still_hidden": percent(hidden["belief"] * prior),
        "steps_to_halve": f"{math.ceil(prior / per_step):,}",
        "kick_spread": metres(KICK_SD * float(np.linalg.norm(world.response[0, -1, 2:]))),
        "even_noise": fine(abs(setup.compensation) * math.sqrt(hidden["state"])),
    }
    if setup.compensation:
        text["all_wind"] = fixed(world.nudge_gain - world.wind_gain / setup.compensation)
    return text


def _bias(analysis: sim.Analysis) -> float:
    return abs(analysis.gap.wind) if analysis.gap else 0


def _tradeoff(analysis: sim.Analysis, other: sim.Analysis) -> str:
    """`other` is the same log at an end of the noise slider."""
    now = f"At noise {fixed(analysis.setup.noise)}"
    then = f"At noise {fixed(other.setup.noise)}"
    costs = f"the log costs {metres(analysis.log_cost)}"
    if not analysis.setup.is_confounded:
        return f"The wind has no say in these nudges, so there is no bias to remove. {now} {costs}."
    return (
        f"{now} the bias is {fixed(_bias(analysis))} and {costs}. "
        f"{then} the bias would be {fixed(_bias(other))} and the cost {metres(other.log_cost)}."
    )


def _scenes(levels: list[sim.Analysis]) -> list[dict[str, Any]]:
    costs, biases = np.round([[each.log_cost, _bias(each)] for each in levels], 3).T
    colour, x_span = SERIES["state"].colour, covering((0, 2.5), costs + 0.05, step=0.5)
    top = covering((0, 1.5), 1.15 * biases, step=0.5)[1]
    curve = shared_layers([line(costs, biases, colour)])

    def at(analysis: sim.Analysis, cost: float, bias: float) -> dict[str, Any]:
        noise, anchor = fixed(analysis.setup.noise), "bottom_left" if cost < 0.7 * x_span[1] else "bottom_center"
        here = [
            marks([cost], [bias], colour, size=13),
            label(cost, bias, f"noise {noise}", colour, anchor=anchor, dx=8, dy=8),
        ]
        about = f"Bias against the log’s cost as noise grows, marked at noise {noise}."
        return scene(x_span, (-0.05 * top, top), here, about, shared=curve)

    return list(map(at, levels, costs.tolist(), biases.tolist()))


def maths_block(values: Values, progress: Progress) -> Block:
    sweep = noise_sweep(values, progress)
    levels, constants = [sweep[level] for level in range(len(sweep))], _constants(sweep)

    def frame(analysis: sim.Analysis, plot: dict[str, Any]) -> Frame:
        fit, share = analysis.fits["state"], analysis.free_share
        text = constants | all_written({"free_share": share})
        text |= {
            "sigma": fixed(analysis.setup.noise),
            "slope": fixed(fit.slope),
            "error": fine(fit.robust_error),
            "formula": fixed(fit.closed_form),
            "s": fixed(share),
            "rest": fixed(1 - (share or 0)),
            "verdict": _tradeoff(analysis, levels[0 if analysis is levels[-1] else -1]),
        }
        flags = [flag for flag, on in (("varies", share is not None), ("confounded", sweep.setup.compensation)) if on]
        if _bias(analysis) < 0.01:
            flags.append("slight")
        bar = f'<i style="width:{share or 0:.1%}"></i>'
        return Frame(when={"answers": Frame(text, {"tradeoff": plot}, {"bar": bar}, flags)})

    return {as_text(each.setup.noise): frame(each, plot) for each, plot in zip(levels, _scenes(levels), strict=True)}


SECTION = Section(
    "maths",
    "The maths",
    position=13,
    card="log",
    when="answers",
    parts={"maths": Part(maths_block, SAME_EPISODES, "noise", ("watched", "who"), log_cost)},
    plots={
        "tradeoff": PlotLayout(
            "Bias against the log’s cost, as noise grows",
            "cost of the log (m off course)",
            "bias (m per m/s)",
            "lines marks labels",
            ("who", "noise"),
            size="short",
            margin="--margin-none",
        )
    },
    facts={"inline": inline, "equation": equation, "kick": KICK_SD},
)
