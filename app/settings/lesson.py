"""The settings that decide the lesson's numbers. Those that only decide what is shown lie with their sections.

Controls, link keys, command-line flags and the table in the docs are all made from these parameters.
"""

import param

from ...sim import VARIABLES, LogSetup, SpendSetup
from ...sim.calm import GRID_STEP, LIMIT
from ...sim.strategies import PER_ROUND
from .parameters import Nudges, Role, Stepped, about

MOST_ROUNDS = 3
MOST_EPISODES = 200_000
_REFITS = Role.HIDEABLE | Role.NEEDS_FIT


class SeedSettings(param.Parameterized):
    seed = param.Integer(
        default=0,
        bounds=(0, 999_999),
        label="Seed",
        doc="Picks the random draws; 0 is the lesson's",
        metadata=about(_REFITS | Role.IDENTIFIER),
    )


class LogSettings(SeedSettings):
    who = param.Selector(
        default=LogSetup.who,
        objects=["operator", "coin"],
        label="Who nudges",
        doc="The operator cancels the wind; the coin ignores it",
        metadata=about(Role.HIDEABLE),
    )
    noise = Stepped(
        LogSetup.noise,
        bounds=(0, 1.5),
        step=0.05,
        unit="m/s",
        label="Nudge noise",
        doc="The random part of each nudge",
        metadata=about(Role.HIDEABLE, hint="the random part of each nudge"),
    )
    watched = param.Integer(
        default=LogSetup.watched,
        bounds=(1, 16),
        label="Steps watched",
        doc="Steps of 0.1 s before the nudge",
        metadata=about(Role.HIDEABLE, hint="time for a model to guess the wind"),
    )
    episodes = param.Integer(
        default=LogSetup.episodes,
        bounds=(30, MOST_EPISODES),
        label="Balls in the log",
        doc="The length of the log: one ball, or episode, a row",
        metadata=about(_REFITS, control="data/episodes.html"),
    )
    walls = param.Boolean(
        default=LogSetup.walls, label="Walls", doc="Whether the log's floor ends in walls", metadata=about(_REFITS)
    )
    cancel = Stepped(
        LogSetup.cancel,
        bounds=(-1, 2),
        step=0.1,
        label="Share of wind cancelled",
        doc="The share of the wind that the operator cancels; the coin ignores it",
        metadata=about(_REFITS, hint="1 cancels it; below 0 pushes with it"),
    )
    gust = Stepped(
        LogSetup.gust,
        bounds=(0.05, 0.6),
        step=0.05,
        unit="m/s²",
        label="Gust",
        doc="The wind's standard deviation",
        metadata=about(_REFITS, hint="how strong the wind typically is"),
    )
    friction = Stepped(
        LogSetup.friction,
        bounds=(0.2, 1),
        step=0.01,
        unit="/s",
        label="Friction",
        doc="How fast the floor takes away a ball's velocity",
        metadata=about(_REFITS, hint="how fast the floor slows the ball"),
    )


class AdjustSettings(LogSettings):
    adjust = param.ListSelector(
        default=list(LogSetup.adjust),
        objects=list(VARIABLES),
        label="Adjust for",
        doc="The inputs of the student's own model, beside a constant and the nudge",
        metadata=about(Role.HIDEABLE | Role.SOLUTION, control="adjust/variables.html"),
    )


class EnsembleSettings(SeedSettings):
    log_range = Stepped(
        SpendSetup.log_range,
        bounds=(0.4, 2.0),
        step=0.4,
        unit="m/s",
        label="Log range",
        doc="The largest nudge, either way, in the ensemble's first log",
        metadata=about(Role.HIDEABLE, hint="the hardest nudge in the first log"),
    )
    first_nudges = param.Integer(
        default=SpendSetup.first_nudges,
        bounds=(4, 80),
        label="Nudges in the first log",
        doc="Nudges in that first log",
        metadata=about(_REFITS),
    )
    rounds = param.Integer(
        default=0,
        bounds=(0, MOST_ROUNDS),
        label="Rounds spent",
        doc=f"Rounds of {PER_ROUND} more nudges spent",
        metadata=about(Role.HIDEABLE, control="ensemble/rounds.html"),
    )
    own = Nudges(
        most=MOST_ROUNDS * PER_ROUND,
        limit=LIMIT,
        label="Your nudges",
        doc=f"The student's own nudges, {PER_ROUND} a round; they set rounds if it is not given",
        metadata=about(_REFITS | Role.WORK, control="own/place.html"),
    )
    question = Stepped(
        None,
        bounds=(-LIMIT, LIMIT),
        step=GRID_STEP,
        unit="m/s",
        allow_None=True,
        label="The nudge you care about",
        doc="The nudge that a further strategy spends for",
        metadata=about(_REFITS),
    )


class LessonSettings(AdjustSettings, EnsembleSettings):
    """All that decides a number of the lesson."""
