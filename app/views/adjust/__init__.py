"""Choose what to adjust for: a causal diagram with the log behind it."""

from typing import Any

import param

from .... import sim
from ....sim.arrays import Progress
from ....sim.diagram import Diagram
from ....sim.regression import CONTROLS
from ...lessons import adjusting as words
from ...lessons.readouts import all_written, fixed
from ...lessons.series import SERIES, Series
from ...render.frame import Block, Frame, Shared
from ...render.scene import Piece, Span, covering, label, line, marks, scene
from ...render.section import Part, PlotLayout, Section
from ...settings.parameters import Role, Values, about
from ...settings.rules import Reset
from ...settings.text import as_text
from ..log import SAME_EPISODES, SLOPE_AXIS, log_cost
from ..log.scenes import series_line
from .diagram import NODES, arrows

_CHOICE, _INSTRUMENT = Series("your choice", "pink", "square"), Series("instrument", "blue", "diamond")
_HEIGHT = (0, 3.7)


def _slope_span(results: sim.Adjustments) -> Span:
    """The same for every choice, so that the axis holds still. A very long bar runs off it."""
    fitted = [each for each in (*results.estimates.values(), results.instrument) if each.slope is not None]
    reaches = [(each.slope or 0) + side * (0.1 + min(words.margin(each), 0.5)) for each in fitted for side in (-1, 1)]
    return covering((-0.5, 2), reaches, step=0.5)


def _row(series: Series, estimate: sim.Estimate, y: float, span: Span) -> list[Piece]:
    name = label(span[1], y, f"{series.name}\n{fixed(estimate.slope)}", series.colour, dx=8)
    if estimate.slope is None:
        return [name]
    ends = [round(estimate.slope + side * words.margin(estimate), 3) for side in (-1, 1)]
    return [
        line(ends, [y, y], series.colour, width=4),
        *(line([end, end], [y - 0.3, y + 0.3], series.colour, width=2) for end in ends),
        marks([round(estimate.slope, 3)], [y], series.colour, marker=series.marker, size=10),
        name,
    ]


def _references(results: sim.Adjustments) -> list[Piece]:
    def upright(name: str, slope: float, anchor: str, dx: int = 0) -> list[Piece]:
        style, at = SERIES[name], round(slope, 3)
        text = f"{style.name} {fixed(slope)}" if name == "truth" else style.name
        return [series_line(name, [at, at], [0, 3.05]), label(at, 3.1, text, style.colour, anchor=anchor, dx=dx)]

    if not words.walls_matter(results):
        return upright("truth", results.true_effect, "bottom_center")
    without_walls = upright("no_walls", results.true_effect, "bottom_left")
    return without_walls + upright("with_walls", results.marginal_effect, "bottom_right", dx=-4)


def estimate_scene(
    results: sim.Adjustments, given: tuple[str, ...], instrument: bool = False, choice: Series = _CHOICE
) -> dict[str, Any]:
    """The chosen estimate beside the truth, over the one that it is best compared with."""
    chosen = (choice, results[given])
    rows = (
        [(_INSTRUMENT, results.instrument), chosen]
        if instrument
        else [chosen, (SERIES["state"], results[CONTROLS["state"]])]
    )
    span = _slope_span(results)
    pieces = [
        piece for (series, each), y in zip(rows, (2.25, 0.8), strict=True) for piece in _row(series, each, y, span)
    ]
    slopes = "; ".join(
        f"{series.name} {fixed(each.slope)}" + ("" if each.slope is None else f" ± {fixed(words.margin(each))}")
        for series, each in rows
    )
    about = f"Estimates beside the true effect of {fixed(results.true_effect)}: {slopes}."
    return scene(span, _HEIGHT, _references(results) + pieces, about)


def _readouts(name: str, estimate: sim.Estimate) -> dict[str, str]:
    return all_written({f"slope_{name}": estimate.slope, f"robust_error_{name}": estimate.robust_error})


def _headed(verdict: str) -> dict[str, str]:
    headline, _, reason = verdict.partition(": ")
    return {"headline": f"{headline}.", "reason": reason[0].upper() + reason[1:]}


def adjust_block(values: Values, progress: Progress) -> Block:
    results = sim.adjustments(progress, **values)
    graph = Diagram.of(results.setup)
    unmarked = {"arrows": Shared(arrows(graph, marked=False))}
    from_dice = {"arrows": Shared(arrows(graph, CONTROLS["state"], instrument=True))}
    instrument_text = _headed(words.instrument_verdict(results)) | _readouts("instrument", results.instrument)

    def frame(given: tuple[str, ...]) -> Frame:
        fitted = {"fitted": results[given], "dice-rolled": results.instrument}
        flags = [flag for flag, each in fitted.items() if each.slope is not None]
        text = _headed(words.adjustment_verdict(results, given))
        methods = {
            "!instrument": Frame(text, {"estimate": estimate_scene(results, given)}, {"arrows": arrows(graph, given)}),
            "instrument": Frame(instrument_text, {"estimate": estimate_scene(results, given, True)}, from_dice),
        }
        answers = Frame(_readouts("adjusted", results[given]), flags=flags, when=methods)
        return Frame(html=unmarked, when={"answers": answers})

    return {as_text(given): frame(given) for given in sim.ADJUSTMENT_SETS}


class Settings(param.Parameterized):
    instrument = param.Boolean(
        default=False,
        label="Use the noise as an instrument",
        doc="Estimates the effect from the random part of each nudge alone",
        metadata=about(Role.HIDEABLE | Role.SOLUTION | Role.FLAG),
    )


SECTION = Section(
    "adjust",
    "Choose what to adjust for",
    position=17,
    card="log",
    views=("adjust",),
    height=820,
    needs_python=True,
    settings=Settings,
    rules=[Reset("adjust", {"instrument": False})],  # so that pressing a variable always shows what it did
    flags={"velocity-held": ["adjust=velocity", "instrument"]},
    parts={"adjust": Part(adjust_block, (*SAME_EPISODES, "noise"), "adjust", ("who", "noise"), log_cost)},
    plots={
        "estimate": PlotLayout(
            "Your estimate beside the truth",
            SLOPE_AXIS,
            "",
            "lines marks labels",
            ("adjust", "instrument", "who", "noise"),
            sentence=("headline", "reason"),
            when="answers",
            size="short",
        )
    },
    facts={"nodes": NODES},
)
