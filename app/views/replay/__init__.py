"""The replay: one episode beside a twin that gets another nudge."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import numpy as np
import param

from .... import sim
from ....sim import world
from ....sim.analysis import SAMPLE_EPISODES
from ....sim.arrays import Progress
from ....sim.calm import LIMIT
from ....sim.replay import CAUSES, average_readouts
from ...errors import UserError
from ...lessons.readouts import all_written, below, counted, fixed, metres, signed, speed
from ...lessons.series import SERIES
from ...render.frame import Block, Frame, PackedRow, PackedRows, Shared
from ...render.scene import End, band, box, covering, dots, end_labels, label, line, marks, scene
from ...render.section import Edition, Part, PlotLayout, Section
from ...settings.lesson import MOST_EPISODES
from ...settings.parameters import Role, Stepped, Values, about, pick
from ...settings.rules import Below
from ...settings.text import as_text, every_value
from ..log import EXTRA_AXES, SAME_EPISODES, log_cost
from ..log.scenes import log_spans

_ENOUGH_FOR_A_LINE = 5
_BALLS = (("logged", "text", "circle"), ("twin", "pink", "diamond"))
EPISODES_IN_A_FILE = 24
TWINS_IN_A_FILE = (-2.0, -1.0, 0.0, 1.0, 2.0, 3.0)


@lru_cache(maxsize=32)
def _whole_log(setup: sim.LogSetup) -> tuple[sim.Sweep, float]:
    return sim.sweep([setup.noise], **vars(setup)), sim.average_effect(**vars(setup))


def _dot_of(sweep: sim.Sweep, episode: int) -> list[float]:
    """Its extra nudge and distance. Velocity predicts both along a line, which the first dots give away."""
    numbers = [*range(_ENOUGH_FOR_A_LINE), episode]
    rolls = sim.rolls(numbers, **vars(sweep.setup))
    return [
        float(
            whole[-1]
            - np.polyval(np.polyfit(rolls.velocity[:-1], whole[:-1] - left[numbers[:-1]], 1), rolls.velocity[-1])
        )
        for whole, left in ((rolls.nudges[0], sweep.nudge_left[0]), (rolls.distances[0], sweep.outcome_left[0]))
    ]


def _picker(sweep: sim.Sweep, episode: int, offered: Sequence[int] | None) -> dict[str, Any]:
    x, y, (at_x, at_y) = sweep.nudge_left[0], sweep.outcome_left[0], _dot_of(sweep, episode)
    pieces = [dots(PackedRows(sweep.nudge_left, 2)[0], PackedRows(sweep.outcome_left, 2)[0])]
    if offered is not None:
        pieces.append(marks(x[offered], y[offered], "purple", size=8, alpha=0.5))
    y_span = covering((-1, 1), 1.35 * np.abs([*y, at_y]), -np.abs([*y, at_y]), step=1)
    pieces += [
        line([at_x] * 2, [at_y, 0.82 * y_span[1]], "text", width=1.5),
        marks([at_x], [at_y], "text", size=12),
        label(at_x, 0.82 * y_span[1], f"ball {episode}", "text", anchor="bottom_center"),
    ]
    about = (
        f"The log’s dots, with ball {episode} marked at an extra nudge of {speed(at_x)} "
        f"and an extra distance of {metres(at_y)}."
    )
    return scene(covering(log_spans(sweep.setup)[0], x, [at_x], step=0.25), y_span, pieces, about)


def _belief(replay: sim.Replay) -> dict[str, Any]:
    steps, mean, sd = np.arange(len(replay.belief_mean)), replay.belief_mean, replay.belief_sd
    at, x_span = (steps - steps[-1]) * world.STEP, (0, int(steps[-1]))
    y_span = covering((-0.8, 0.8), mean - 2 * sd, mean + 2 * sd, [replay.wind], step=0.2)
    ends = [End(replay.wind, "real wind", "blue", "wind-known"), End(float(mean[-1]), "guess", "cyan")]
    pieces = [
        band(steps, mean - 2 * sd, mean + 2 * sd, "cyan", at=at),
        line(x_span, [replay.wind] * 2, "blue", dash="dashed", when="wind-known"),
        line(steps, mean, "cyan", at=at),
        *end_labels(ends, x_span[1], y_span, share=0.12),
    ]
    about = (
        f"The guess of the wind narrows from 0 ± {fixed(2 * sd[0])} to {fixed(mean[-1])} ± {fixed(2 * sd[-1])} "
        f"m/s² over {counted(steps[-1], 'step')}."
    )
    return scene(x_span, y_span, pieces, about, {"wind-known": f"The real wind is {fixed(replay.wind)}."})


def _floor(replay: sim.Replay, twin: int, walls: bool, paths: list[PackedRow], times: Shared) -> dict[str, Any]:
    x_span = covering((-0.15, world.FLOOR + 0.15), replay.positions[:, [0, twin]], step=1)
    nudged_at = float(replay.positions[replay.times == 0, 0][0])
    wind = f"wind {signed(replay.wind)} m/s²"
    arrow = f"wind {'→' if replay.wind > 0 else '←'} {fixed(abs(replay.wind))} m/s²"
    pieces = [label(sum(x_span) / 2, 2.6, arrow, "blue", anchor="center", when="wind-known")]
    pieces += [box(wall, (0, 3), "muted") for wall in ((-0.15, 0), (world.FLOOR, world.FLOOR + 0.15)) if walls]
    for ball, lane, (name, colour, marker) in zip((0, twin), (1.55, 0.45), _BALLS, strict=True):
        drawn = [
            line([nudged_at] * 2, [lane - 0.16, lane + 0.16], colour, width=2),
            line(paths[ball], lane, colour, width=3, alpha=0.5, at=times),
            marks(replay.positions[-1:, ball], [lane], colour, marker=marker, size=17, alpha=0),
            marks(paths[ball], lane, colour, marker=marker, size=17, at=times),
            label(max(x_span[0], 0), lane, f"{name}: nudge {speed(replay.nudges[ball])}", colour, dx=8, dy=21),
        ]
        # The twin's lead is the true effect.
        pieces += [piece | {"when": "answers"} for piece in drawn] if ball else drawn
    about = f"The logged ball crosses the floor, and is nudged at {metres(nudged_at)} by {speed(replay.nudges[0])}."
    ends = (
        f"Its twin, in the same wind, is nudged by {speed(replay.nudges[twin])}. "
        f"They end at {metres(replay.positions[-1, 0])} and {metres(replay.positions[-1, twin])}."
    )
    return scene(x_span, (0, 3), pieces, about, {"wind-known": f"There is a {wind}.", "answers": ends})


def _split(replay: sim.Replay, twin: int) -> dict[str, Any]:
    parts = replay.split[:, [0, twin]]
    causes = CAUSES if parts[-1].any() else CAUSES[:-1]
    x_span, pieces = covering((-2, 4), parts, step=2), []
    for row, cause in enumerate(causes):
        pieces.append(label(x_span[1], -row, cause, "text", dx=5))
        for (_, colour, marker), part, y in zip(_BALLS, parts[row], (-row + 0.19, -row - 0.19), strict=True):
            pieces.append(line([0, round(part, 3)], [y, y], colour, width=4))
            pieces.append(marks([round(part, 3)], [y], colour, marker=marker, size=9))
    amounts = "; ".join(f"{c} {signed(a)} and {signed(b)}" for c, (a, b) in zip(causes, parts, strict=False))
    about = "Each cause’s part of the distance, for the logged ball and its twin."
    return scene(x_span, (0.4 - len(causes), 0.6), pieces, f"{about} In metres: {amounts}.")


def _verdict(replay: sim.Replay, twin: int, readouts: dict[str, float | None]) -> str:
    really = (
        f"Changing the nudge by {speed(replay.nudges[twin] - replay.nudges[0])} "
        f"changes the distance by {signed(readouts['true_difference'] or 0)}\N{NO-BREAK SPACE}m"
    )
    wall = ", with a bounce off a wall" if replay.split[-1, [0, twin]].any() else ""
    predicted = readouts["model_difference"]
    says = "has no slope to predict with" if predicted is None else f"predicts {signed(predicted)}\N{NO-BREAK SPACE}m"
    return f"{really}{wall}. The “{SERIES['state'].name}” model {says}."


def _average_in_words(setup: sim.LogSetup, effect: float, slope: float | None) -> dict[str, str]:
    text = all_written(average_readouts(effect, slope))
    if below(effect, setup.world.nudge_gain):
        text["average_note"] = f"Some balls bounce, so it is less than free flight’s {metres(setup.world.nudge_gain)}."
    if slope is not None:
        text["average_side"] = "more" if below(effect, slope) else "less" if below(slope, effect) else "the same"
    return text


def replay_block(
    values: Values, progress: Progress, twins: Sequence[float], offered: Sequence[int] | None = None
) -> Block:
    """`twins` and `offered` narrow the nudges and episodes to those that an exported file holds."""
    settings = dict(values)
    episode, setup = settings.pop("episode") or 0, sim.LogSetup(**settings)
    if episode >= setup.episodes:
        raise UserError(f"This log has no ball {episode}: its last is {setup.episodes - 1}.")
    sweep, effect = _whole_log(setup)
    progress(0.9)
    slope, replay = sweep[0].fits["state"].slope, sim.replay(episode, twins, **settings)
    fixed_plots = {"picker": Shared(_picker(sweep, episode, offered)), "belief": Shared(_belief(replay))}
    # The twins' paths are packed apart, so that they can be left out with the answers.
    logged, others = (PackedRows(each, 3) for each in np.split(replay.positions.T, [1]))
    paths, times = [logged[0], *(others[row] for row in range(len(twins)))], Shared(replay.times)
    overall = _average_in_words(setup, effect, slope)
    caption = (
        f"Ball {episode} of the {setup.who}’s log, at noise {setup.noise:g} m/s "
        f"with {counted(setup.watched, 'step')} watched."
    )

    def frame(twin: int) -> Frame:
        readouts = replay.readouts(slope, twin)
        text = all_written(readouts) | overall | {"verdict": _verdict(replay, twin, readouts)}
        # The kicks' part is what the others leave, so it would give the wind's away.
        of_wind = {name: text.pop(name) for name in list(text) if name.endswith(("wind", "kicks"))}
        flags = ["bounced"] if replay.split[-1, [0, twin]].any() else []
        if slope is not None:
            flags.append("has-slope")
        hidden = {
            "answers": Frame(text, flags=flags),
            "answers wind-known": Frame(of_wind, {"split": _split(replay, twin)}),
        }
        plots = fixed_plots | {"floor": _floor(replay, twin, setup.walls, paths, times)}
        return Frame({"caption": caption}, plots, data={"animation": replay.times[[0, -1]]}, when=hidden)

    return {as_text(nudge): frame(twin) for twin, nudge in enumerate(twins, start=1)}


class Settings(param.Parameterized):
    episode = param.Integer(
        default=None,
        bounds=(0, MOST_EPISODES - 1),
        label="Ball number",
        doc="The ball of the log that is replayed, from 0",
        metadata=about(Role.HIDEABLE | Role.FLAG, control="replay/episode.html"),
    )
    twin = Stepped(
        1.0,
        bounds=(-LIMIT, LIMIT),
        step=0.25,
        unit="m/s",
        label="Twin’s nudge",
        doc="The nudge of the replay's twin",
        metadata=about(Role.HIDEABLE | Role.FLAG),
    )


_PART = Part(
    partial(replay_block, twins=every_value(Settings.param.twin)),
    (*SAME_EPISODES, "noise", "episode"),
    "twin",
    ("episode",),
    log_cost,
)


def _adapt(section: Section, edition: Edition) -> Section:
    """A file holds a few episodes and twins, at the noise and steps watched that it was written with."""
    if edition.computes:
        return section
    defaults = edition.defaults
    episodes = sorted({*range(EPISODES_IN_A_FILE), defaults["episode"] or 0})
    twins, pinned = sorted({*TWINS_IN_A_FILE, defaults["twin"]}), pick(defaults, ("noise", "watched"))
    make = partial(replay_block, twins=twins, offered=[each for each in episodes if each < SAMPLE_EPISODES])
    limits = {"episode": {"only": [None, *episodes], "allows": f"0 to {EPISODES_IN_A_FILE - 1} in this file"}}
    limits["twin"] = {"only": twins}
    if defaults["view"] == "replay":
        limits |= {name: {"only": [value]} for name, value in pinned.items()}
    return replace(section, parts={"replay": replace(_PART, make=make, pinned=pinned)}, limits=limits)


_CONTROLS = ("episode", "twin")
SECTION = Section(
    "replay",
    "Replay a ball",
    position=14,
    card="log",
    views=("replay",),
    height=1500,
    settings=Settings,
    rules=[Below("episode", "episodes")],
    opened_by=("episode", 0),
    parts={"replay": _PART},
    plots={
        "floor": PlotLayout(
            "The ball and its twin",
            "position on the floor (m)",
            "",
            "bands lines marks labels",
            _CONTROLS,
            size="short",
            margin="--margin-none",
        ),
        "split": PlotLayout(
            "What moved them: ● logged, ◆ twin",
            "distance (m)",
            "",
            "lines marks labels",
            _CONTROLS,
            when="answers wind-known",
            size="short",
        ),
        "belief": PlotLayout(
            "The guess of the wind, as the ball is watched",
            "steps watched",
            "wind (m/s²)",
            "bands lines labels",
            ("episode",),
            size="short",
            margin="--margin-wide",
            least_x_step=1,
        ),
    },
    inner_plots={
        "picker": PlotLayout(
            "Pick a dot", *EXTRA_AXES, "dots lines marks labels", size="short", pick="episode", margin="--margin-none"
        )
    },
    adapt=_adapt,
)
