"""The log card: the operator's log, the three fits, and their slopes as noise grows."""

from dataclasses import dataclass, field
from functools import lru_cache

import numpy as np
import param

from .... import sim
from ....sim import MODELS, LogSetup
from ....sim.arrays import Progress
from ....sim.world import STEP, SUBSTEPS
from ...lessons import log as words
from ...lessons.gap import walls_bend_the_log
from ...lessons.readouts import all_written, signed
from ...render.courtyard import Roll, roll, wind_of_roll
from ...render.frame import Block, Frame, PackedRows, Shared
from ...render.section import Part, PlotLayout, Section
from ...settings.lesson import LogSettings
from ...settings.parameters import Role, Values, about, names_of
from ...settings.text import as_text, every_value
from .scenes import LogPlot, SweepPlot

_SHOWN = 6
_CHOSEN_AMONG = 30  # the shortest log that the page allows, so that a longer one shows the same balls
_SLIGHT = 0.02  # m/s
SAME_EPISODES = tuple(name for name in names_of(LogSettings) if name != "noise")
"""The settings that a log's episodes depend on, up to the size of the random part of their nudges."""
EXTRA_AXES = "extra nudge (m/s)", "extra distance (m)"  # beyond what the ball's velocity predicts
SLOPE_AXIS = "slope (m per m/s)"
_GAP_REACH = 1.5  # m per m/s, to either side
_SENTENCE = ("headline", "reason")
_CONTROLS = ("who", "noise", "watched")


def telling_episodes(winds: np.ndarray) -> list[int]:
    """Tailwinds and headwinds in turn, the strongest first, since in a light wind there is little to see."""
    ranked = np.argsort(winds[:_CHOSEN_AMONG])
    return np.column_stack([ranked[::-1], ranked]).ravel()[:_SHOWN].tolist()


def _caption(setup: sim.LogSetup, wind: float, nudge: float) -> str:
    blows = f"The wind blows {'right' if wind > 0 else 'left'}"
    if abs(nudge) < _SLIGHT:
        return f"{blows}, and the {setup.who} hardly nudges."
    side = "right" if nudge > 0 else "left"
    if not setup.is_confounded:
        return f"{blows}. The {setup.who} takes no notice, and happens to nudge {side}."
    deliberate = -setup.compensation * wind
    if abs(nudge - deliberate) > abs(deliberate):
        return f"{blows}, but this nudge is mostly noise, and goes {side}."
    return f"{blows}, so the operator nudges {side}{'' if setup.cancel > 0 else ' too'}."


class LogRolls:
    """The same episodes at each of a sweep's noise levels."""

    def __init__(self, sweep: sim.Sweep) -> None:
        self._sweep = sweep
        self._numbers = telling_episodes(sweep.wind_left)
        self._rolls = sim.rolls(self._numbers, noises=sweep.noises, **vars(sweep.setup))
        self._paths = [PackedRows(path.T, 2) for path in np.moveaxis(self._rolls.positions[::SUBSTEPS], 2, 0)]
        self._winds: dict[tuple[int, str], Shared] = {}

    def at(self, level: int) -> tuple[list[Roll], list[Shared]]:
        """The rolls, and their winds."""
        sweep, rolls, balls, winds = self._sweep, self._rolls, [], []
        caption = f"The {sweep.setup.who} nudges the ball once."
        for place, number in enumerate(self._numbers):
            start, nudge, wind = (float(each[place]) for each in (rolls.position, rolls.nudges[level], rolls.wind))
            end = start + float(rolls.distances[level, place])
            ball = roll(self._paths[place][level], STEP, start, end, nudge, caption, flag=rolls.calm_end[place])
            dot = [round(float(each[level, number]), 3) for each in (sweep.nudge_left, sweep.outcome_left)]
            balls.append(ball | {"dot": dot})
            key = place, _caption(sweep.setup, wind, nudge)
            if key not in self._winds:
                self._winds[key] = Shared(wind_of_roll(wind, sweep.setup.world, key[1]))
            winds.append(self._winds[key])
        return balls, winds


def log_cost(values: Values, passes: int = 1) -> float:
    return 20 + passes * values["episodes"] / 300


@dataclass(frozen=True)
class _SweepRequest:
    setup: LogSetup
    progress: Progress = field(compare=False)


@lru_cache(maxsize=32)  # as many as an exported file holds
def _swept(request: _SweepRequest) -> sim.Sweep:
    return sim.sweep(every_value(LogSettings.param.noise), request.progress, **vars(request.setup))


def noise_sweep(values: Values, progress: Progress) -> sim.Sweep:
    """The log at every level of the noise slider. It is kept, since the maths needs it too."""
    return _swept(_SweepRequest(LogSetup(**values), progress))


def _gap_bars(gap: sim.Gap | None) -> dict[str, str]:
    """A bar for each part, from the middle of its track. The scale grows only for a part that would not fit."""
    if gap is None:
        return {}
    reach = max(_GAP_REACH, *map(abs, vars(gap).values()))
    return {f"bar_{name}": f'<i style="--part:{part / reach:z.3f}"></i>' for name, part in vars(gap).items()}


def log_block(values: Values, progress: Progress) -> Block:
    sweep = noise_sweep(values, progress)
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


class Settings(param.Parameterized):
    wind = param.Boolean(
        default=False,
        label="Reveal the wind",
        doc="Colours the log by the hidden wind",
        metadata=about(Role.HIDEABLE | Role.SECRET | Role.FLAG),
    )


SECTION = Section(
    "log",
    "What does a nudge do?",
    position=10,
    views=("lesson", "log"),
    height=1300,
    settings=Settings,
    flags={
        "confounded": ["who=operator !cancel=0"],
        "against-wind": [f"cancel={as_text(share)}" for share in every_value(LogSettings.param.cancel) if share > 0],
        "other-log": ["seed", f"!episodes={LogSetup.episodes}", "!walls"],
    },
    facts={"models": MODELS, "unexplained": ("state", "belief")},
    parts={"log": Part(log_block, SAME_EPISODES, "noise", ("watched", "who"), log_cost)},
    plots={
        "log": PlotLayout(
            "The log",
            *EXTRA_AXES,
            "dots cloud lines marks labels",
            (*_CONTROLS, "wind"),
            sentence=_SENTENCE,
            pick="replay",
        ),
        "sweep": PlotLayout(
            "Its slope, as noise grows",
            "nudge noise (m/s)",
            SLOPE_AXIS,
            "lines marks labels cursor",
            _CONTROLS,
            sentence=_SENTENCE,
            when="answers",
        ),
    },
)
