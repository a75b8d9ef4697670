"""Every setting's name, bounds, unit, default and help, stated once.

Controls, URL keys, command-line flags and the table in the docs are all made from these classes.
"""

import param

from ..sim import LogSetup, SpendSetup
from ..sim.calm import GRID_STEP, LIMIT
from ..sim.strategies import PER_ROUND
from .parameters import Nudges, Stepped

MOST_ROUNDS = 3
MOST_EPISODES = 200_000
MOST_CASES = 1000
TOUR_STEPS = 8


class SeedSettings(param.Parameterized):
    seed = param.Integer(default=0, bounds=(0, 999_999), label="Seed", doc="Picks the random draws; 0 is the lesson's")


class LogSettings(SeedSettings):
    who = param.Selector(
        default=LogSetup.who,
        objects=["operator", "coin"],
        label="Who nudges",
        doc="The operator cancels the wind; the coin ignores it",
    )
    noise = Stepped(
        LogSetup.noise, bounds=(0, 1.5), step=0.05, unit="m/s", label="Nudge noise", doc="The random part of each nudge"
    )
    watched = param.Integer(
        default=LogSetup.watched, bounds=(1, 16), label="Steps watched", doc="Steps of 0.1 s before the nudge"
    )
    episodes = param.Integer(
        default=LogSetup.episodes, bounds=(30, MOST_EPISODES), label="Episodes", doc="Episodes in the log"
    )
    walls = param.Boolean(default=LogSetup.walls, label="Walls", doc="Whether the log's floor ends in walls")


class EnsembleSettings(SeedSettings):
    log_range = Stepped(
        SpendSetup.log_range,
        bounds=(0.4, 2.0),
        step=0.4,
        unit="m/s",
        label="Log range",
        doc="The largest nudge, either way, in the ensemble's first log",
    )
    first_nudges = param.Integer(
        default=SpendSetup.first_nudges, bounds=(4, 80), label="Nudges in the first log", doc="Nudges in that first log"
    )
    rounds = param.Integer(
        default=0, bounds=(0, MOST_ROUNDS), label="Rounds spent", doc=f"Rounds of {PER_ROUND} more nudges spent"
    )
    own = Nudges(
        most=MOST_ROUNDS * PER_ROUND,
        limit=LIMIT,
        label="Your nudges",
        doc=f"The student's own nudges, {PER_ROUND} a round; they set rounds if it is not given",
    )
    question = Stepped(
        None,
        bounds=(-LIMIT, LIMIT),
        step=GRID_STEP,
        unit="m/s",
        allow_None=True,
        label="The nudge you care about",
        doc="The nudge that a further strategy spends for",
    )


class LessonSettings(LogSettings, EnsembleSettings):
    """All that decides a figure of the lesson."""


HIDEABLE = [
    *("who", "noise", "watched", "wind", "episodes", "walls", "seed", "episode", "twin"),
    *("log_range", "rounds", "rival", "first_nudges", "own", "world", "question", "case"),
]


class PageSettings(LessonSettings):
    """All that decides what a page shows."""

    view = param.Selector(
        default="lesson",
        objects=["lesson", "log", "ensemble", "replay", "experiments"],
        label="Show",
        doc="The whole lesson, or one card alone",
    )
    theme = param.Selector(default="light", objects=["light", "dark", "projector"], label="Theme", doc="The look")
    hide = param.ListSelector(
        default=[], objects=[*HIDEABLE, "answers"], label="Hide", doc="Controls to fix in place, or the answers"
    )
    open = param.ListSelector(
        default=[], objects=["replay", "data", "own", "question", "study"], label="Open", doc="Sections that are open"
    )
    wind = param.Boolean(default=False, label="Reveal the wind", doc="Colours the log by the hidden wind")
    episode = param.Integer(
        default=None, bounds=(0, MOST_EPISODES - 1), label="Episode number", doc="The episode replayed, from 0"
    )
    twin = Stepped(
        1.0, bounds=(-LIMIT, LIMIT), step=0.25, unit="m/s", label="Twin’s nudge", doc="The nudge of the replay's twin"
    )
    rival = param.Selector(
        default="random", objects=["random", "gaps"], label="Compare with", doc="The band drawn beside disagreement's"
    )
    aim = Stepped(
        0.0, bounds=(-LIMIT, LIMIT), step=GRID_STEP, unit="m/s", label="Next nudge", doc="The student's next nudge"
    )
    world = param.Boolean(
        default=False, label="Show the world’s curve", doc="Shows the world while a student places nudges"
    )
    step = param.Integer(default=0, bounds=(0, TOUR_STEPS), label="Step", doc="The tour's step; 0 is no tour")
    guess = param.Selector(
        default="none", objects=["none", "a", "b", "c", "skip"], label="Prediction", doc="The prediction at that step"
    )
    case = param.Integer(
        default=0, bounds=(0, MOST_CASES), label="Case", doc="The case shown, from 1; 0 is the two-bit example"
    )
    choices = param.String(
        default="",
        regex=rf"^[abcs_]{{0,{MOST_CASES + 1}}}$",
        label="Choices",
        doc="A letter for each case, from case 0: a, b, c, s for stop, or _ for none yet",
    )
