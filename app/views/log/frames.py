"""Frames of the log card: one block holds every noise level of the same episodes."""

from .... import sim
from ....sim.arrays import Progress
from ...lessons import log as words
from ...lessons.gap import walls_bend_the_log
from ...lessons.readouts import all_written, signed
from ...render.frame import Block, Frame
from ...settings.lesson import LogSettings
from ...settings.parameters import Values, names_of
from ...settings.text import as_text, every_value
from .rolls import LogRolls
from .scenes import LogPlot, SweepPlot

SAME_EPISODES = tuple(name for name in names_of(LogSettings) if name != "noise")
"""The settings that a log's episodes depend on, up to the size of the random part of their nudges."""
EXTRA_AXES = "extra nudge (m/s)", "extra distance (m)"  # beyond what the ball's velocity predicts
SLOPE_AXIS = "slope (m per m/s)"
_GAP_REACH = 1.5  # m per m/s, to either side


def log_cost(values: Values, passes: int = 1) -> float:
    return 20 + passes * values["episodes"] / 300


def _gap_bars(gap: sim.Gap | None) -> dict[str, str]:
    """A bar for each part, from the middle of its track. The scale grows only for a part that would not fit."""
    if gap is None:
        return {}
    reach = max(_GAP_REACH, *map(abs, vars(gap).values()))
    return {f"bar_{name}": f'<i style="--part:{part / reach:z.3f}"></i>' for name, part in vars(gap).items()}


def log_block(values: Values, progress: Progress) -> Block:
    sweep = sim.sweep(every_value(LogSettings.param.noise), progress, **values)
    log_plot, sweep_plot, rolls = LogPlot(sweep), SweepPlot(sweep), LogRolls(sweep)
    note = {"sample_note": words.sample_note(len(sweep.wind_left), values["episodes"])}

    def frame(level: int) -> Frame:
        analysis, (balls, winds) = sweep[level], rolls.at(level)
        text = all_written(analysis.readouts()) | words.error_ratios(analysis)
        text |= {
            "headline": words.headline(analysis),
            "reason": words.reason(analysis),
            "table_note": words.why_no_slope(analysis) or words.why_acting_fails(analysis),
            "wind_note": words.wind_note(analysis),
            "gap": signed(analysis.gap.total) if analysis.gap else "",
        }
        plots, flags = {"sweep": sweep_plot.scene(analysis)}, []
        if analysis.gap:
            flags.append("has-slope")
        if walls_bend_the_log(analysis):
            flags.append("two-truths")
        hidden = {
            "answers": Frame(text, plots, _gap_bars(analysis.gap), flags),
            "wind-known": Frame(data={"winds": winds}),
        }
        return Frame(note, {"log": log_plot.scene(level, analysis)}, data={"rolls": balls, "loop": True}, when=hidden)

    return {as_text(float(noise)): frame(level) for level, noise in enumerate(sweep.noises)}
