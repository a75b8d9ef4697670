"""Frames of the log card: one block holds every noise level of the same episodes."""

from .... import sim
from ....sim.arrays import Progress
from ...render.frame import Block, Frame
from ...render.readouts import all_written
from ...settings.lesson import LogSettings
from ...settings.parameters import Values, names_of
from ...settings.text import as_text, every_value
from . import words
from .rolls import LogRolls
from .scenes import LogPlot, SweepPlot

SAME_EPISODES = tuple(name for name in names_of(LogSettings) if name != "noise")
"""The settings that a log's episodes depend on, up to the size of the random part of their nudges."""
EXTRA_AXES = "extra nudge (m/s)", "extra distance (m)"  # beyond what the ball's speed predicts
SLOPE_AXIS = "slope (m per m/s)"


def log_cost(values: Values, passes: int = 1) -> float:
    return 20 + passes * values["episodes"] / 300


def log_block(values: Values, progress: Progress) -> Block:
    sweep = sim.sweep(every_value(LogSettings.param.noise), progress, **values)
    log_plot, sweep_plot, rolls = LogPlot(sweep), SweepPlot(sweep), LogRolls(sweep)
    note = {"sample_note": words.sample_note(len(sweep.wind_left), values["episodes"])}

    def frame(level: int) -> Frame:
        analysis, (balls, winds) = sweep[level], rolls.at(level)
        text = all_written(analysis.readouts()) | words.error_ratios(analysis)
        text |= {
            each.__name__: each(analysis)
            for each in (words.headline, words.reason, words.why_no_slope, words.wind_note)
        }
        hidden = {
            "answers": Frame(text, {"sweep": sweep_plot.scene(analysis)}),
            "wind-known": Frame(data={"winds": winds}),
        }
        return Frame(note, {"log": log_plot.scene(level, analysis)}, data={"rolls": balls, "loop": True}, when=hidden)

    return {as_text(float(noise)): frame(level) for level, noise in enumerate(sweep.noises)}
