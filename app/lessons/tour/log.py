"""What the steps about the log ask and answer."""

from functools import lru_cache
from typing import Any

from .... import sim
from ...settings.lesson import MOST_EPISODES, LogSettings
from ...settings.parameters import Values, names_of, pick
from .. import log as words
from ..gap import beside_the_wind, really
from ..readouts import fine, fixed, metres, percent
from ..series import SERIES
from .step import CHANGES, DISTANCES, Scale, Wording

FIRST_EPISODES = sim.LogSetup.episodes
GENTLE_NOISE = 0.5
_SHARES = Scale(("Less than a tenth", "A tenth to a half", "More than half"), (0.1, 0.5))


def analysed(values: Values, **changes: Any) -> sim.Analysis:
    return sim.analyse(**pick(values, names_of(LogSettings)) | changes)


@lru_cache(maxsize=32)
def log_of_size(episodes: int, seed: int, walls: bool) -> sim.Analysis:
    """The longest is slow to make, and both the words and the plot need it."""
    return sim.sweep([sim.LogSetup.noise], episodes=episodes, seed=seed, walls=walls)[0]


def slope_of(estimate: sim.Fit | sim.Estimate) -> float:
    assert estimate.slope is not None, "every step of the tour has some noise"
    return estimate.slope


def what_the_log_says(values: Values) -> Wording:
    log = analysed(values)
    return Wording(
        "A ball rolls along a floor. Friction slows it, and a wind pushes it. An operator feels the "
        "wind and nudges the ball once, to keep it on course. A log records the nudge and the distance in the next "
        "2 s, but not the wind.",
        f"The line through the log’s {log.setup.episodes:,} balls says that a 1 m/s nudge adds "
        f"{metres(slope_of(log.fits['state']))} of distance. How much does it really add?",
        DISTANCES.options,
        DISTANCES.letter(log.true_effect),
        f"With no friction, 1 m/s for 2 s would add 2 m. Friction cuts that to {metres(log.true_effect)}. "
        f"Yet the log says {metres(slope_of(log.fits['state']))}. "
        "What we see beside a nudge is not what the nudge does.",
    )


def the_hidden_cause(values: Values) -> Wording:
    log = analysed(values)
    overall, within = slope_of(log.fits["state"]), slope_of(log.fits["wind"])
    return Wording(
        "The operator nudges back in a tailwind and forward in a headwind. The log left that wind out. "
        "Suppose that we get it back, and compare only balls that met the same wind.",
        "Among balls in the same wind, how much does a 1 m/s nudge seem to add?",
        DISTANCES.options,
        DISTANCES.letter(within),
        f"In the same wind, a 1 m/s nudge seems to add {metres(within)}. With all winds mixed it seems to add "
        f"{metres(overall)}, because the nudges work against the wind. "
        "A hidden cause of both the nudge and the distance is called a confounder.",
    )


def more_data(values: Values) -> Wording:
    logs = [log_of_size(size, values["seed"], values["walls"]) for size in (FIRST_EPISODES, MOST_EPISODES)]
    gaps = [abs(log.true_effect - slope_of(log.fits["state"])) for log in logs]
    margins = [fine(2 * (log.fits["state"].robust_error or 0)) for log in logs]
    return Wording(
        f"The line’s slope is the distance that a 1 m/s nudge seems to add. With {FIRST_EPISODES:,} balls it missed "
        f"the truth by a gap of {metres(gaps[0])}. The same operator now keeps a far longer log, "
        "still without the wind.",
        f"With {MOST_EPISODES:,} balls, how much of the gap is left?",
        _SHARES.options,
        _SHARES.letter(gaps[1] / gaps[0]),
        f"The gap is still {metres(gaps[1])}. The margin for chance shrinks from {margins[0]} m to {margins[1]} m, "
        "so we are only surer of a wrong answer. Every new ball repeats the same mistake. "
        "An error that more data cannot cut is called bias.",
    )


def watch_longer(values: Values) -> Wording:
    log = analysed(values)
    slope = slope_of(log.fits["belief"])
    return Wording(
        f"Wind changes a ball’s velocity, so we can guess the wind by watching the ball. The “{SERIES['belief'].name}” "
        f"model watches for {log.setup.watched * sim.world.STEP:g} s before the nudge. "
        "Then it compares balls for which its guess was the same.",
        "How much will this model say that a 1 m/s nudge adds?",
        DISTANCES.options,
        DISTANCES.letter(slope),
        f"It says {metres(slope)}. {really(log)} the nudge adds {metres(log.true_effect)}. The guess leaves "
        f"{percent(log.unexplained_belief)} of the wind’s variance hidden, and the operator still acts on that part. "
        "Such a stand-in for a confounder is called a proxy.",
    )


def toss_a_coin(values: Values) -> Wording:
    log = analysed(values)
    return Wording(
        f"We send the operator home. A coin now picks each nudge at random, typically {log.setup.noise:g} m/s either "
        "way. The wind blows as before, and the log still leaves it out.",
        "How much will the coin’s log say that a 1 m/s nudge adds?",
        DISTANCES.options,
        DISTANCES.letter(slope_of(log.fits["state"])),
        f"{words.headline(log)} {words.reason(log)} "
        f"The price: these balls typically end {metres(log.log_cost)} off course.",
    )


def harder_nudges(values: Values) -> Wording:
    log = analysed(values)
    gentle, slope = slope_of(analysed(values, noise=GENTLE_NOISE).fits["state"]), slope_of(log.fits["state"])
    assert log.gap is not None
    return Wording(
        f"With nudges of typically {GENTLE_NOISE:g} m/s, the coin’s log had a slope of {fixed(gentle)}. Now the coin "
        f"nudges harder, typically {log.setup.noise:g} m/s. "
        + ("The floor is 8 m long, and ends in walls." if log.setup.walls else "The floor has no walls."),
        "What do the harder nudges do to the slope?",
        CHANGES.options,
        CHANGES.letter_of_change(gentle, slope),
        f"It goes from {fixed(gentle)} to {fixed(slope)}. {really(log)} the slope is {fixed(log.true_effect)}. "
        + (beside_the_wind(log, log.gap) or "This log is still a randomised trial."),
    )
