"""Words that a step can quote by name: its settings, and sentences that depend on more than one number."""

from collections.abc import Callable

from ... import sim
from ...sim.calm import POSITION, TRUTH, WALL_NUDGE, grid_index
from ...sim.study import STUDY_SEEDS
from ...sim.world import FAR_WALL
from ..settings.lesson import MOST_EPISODES
from ..settings.parameters import Values
from .adjusting import adjustment_verdict, instrument_verdict
from .exam import exam_headline, exam_reason
from .figures import (
    FIRST_EPISODES,
    adjusted,
    analysed,
    best_strategies,
    figure,
    graded,
    mean_worst_errors,
    studied,
    swept,
)
from .gap import beside_the_wind, really
from .log import headline, reason
from .ranks import automatic
from .readouts import fine, listed, metres
from .series import SERIES
from .trust import FARTHER, attempts, trust_headline

_LET_DOWN = 0.1  # m short of the promise
_MORALS = {
    "gaps": "Filling the gaps works only because a nudge is one number. An action of many numbers, such as a "
    "robot’s, has too many gaps to fill, and that is where disagreement is used.",
    "disagreement": "Here the networks’ doubts are a useful guide.",
    "random": "Here neither plan beats luck.",
}


def _verdict(values: Values) -> str:
    if values.get("instrument"):
        return instrument_verdict(adjusted(values))
    return adjustment_verdict(adjusted(values), tuple(values["adjust"]))


def _margin(episodes: int, values: Values) -> str:
    return fine(2 * (swept(values | {"episodes": episodes}).fits["state"].robust_error or 0))


def _walls_and_chance(values: Values) -> str:
    log = analysed(values)
    said = beside_the_wind(log, log.gap) if log.gap else ""
    return said or ("" if log.setup.is_confounded else "This log is still a randomised trial.")


def _spread_verdict(values: Values) -> str:
    if (figure("error_over_spread", values) or 0) <= 2:
        return "Here their spread is a fair warning."
    moral = "Agreeing is not the same as being right."
    if (automatic(values, 0).first.nudges > WALL_NUDGE).any():
        return moral
    return f"No nudge in their log reached the wall, so they all miss the bounce. {moral}"


def _study_verdict(values: Values) -> str:
    study, leaders = studied(values), best_strategies(values)
    means = mean_worst_errors(study)
    best, second, _ = sorted(means, key=means.__getitem__)
    moral = _MORALS[best]
    if len(leaders) > 1:
        names = listed([f"“{SERIES[name].name}”" for name in leaders])
        moral = f"Chance could explain the difference between {names}, so it is too close to call."
    averages = listed([f"{metres(mean)} for {SERIES[name].name}" for name, mean in means.items()])
    return (
        f"The worst error averages {averages}. “{SERIES[best].name.capitalize()}” beats “{SERIES[second].name}” "
        f"on {study.wins(best, second)} of the {STUDY_SEEDS} logs. {moral}"
    )


def promise_and_outcome(ensemble: sim.Ensemble, nudge: float) -> str:
    promise, distance = float(ensemble.mean[grid_index(nudge)]), float(TRUTH[grid_index(nudge)])
    joint = "but" if promise - distance > _LET_DOWN else "and"
    ending = "bounces, and gets" if nudge > WALL_NUDGE else "goes"
    past_wall = POSITION + promise - FAR_WALL
    beyond = f", which is {metres(past_wall)} beyond the wall" if past_wall > _LET_DOWN else ""
    return f"They promise {metres(promise)}{beyond}, {joint} the ball {ending} {metres(distance)}."


def _planner_verdict(values: Values) -> str:
    first = automatic(values, 0).first
    return promise_and_outcome(first, first.plan()["planner_nudge"])


def _exam_verdict(values: Values) -> str:
    grade = graded(values.get("model", "state"), values)
    return f"{exam_headline(grade)} {exam_reason(grade)}"


def _trust_verdict(values: Values) -> str:
    wish = values.get("farther", FARTHER)
    return trust_headline(attempts(swept(values), wish), wish)


def _setting(name: str) -> Callable[[Values], str]:
    return lambda values: f"{values[name]:,g}"


_SETTINGS = ("episodes", "noise", "watched", "cancel", "gust", "friction", "log_range", "first_nudges", "rounds")
SETTING_PHRASES: dict[str, Callable[[Values], str]] = {name: _setting(name) for name in _SETTINGS} | {
    "seconds_watched": lambda values: f"{values['watched'] * sim.world.STEP:g}",
    "farther": lambda values: f"{values.get('farther', FARTHER):g}",
    "floor": lambda values: (
        "The floor is 8 m long, and ends in walls." if values["walls"] else "The floor has no walls."
    ),
}
PHRASES: dict[str, Callable[[Values], str]] = SETTING_PHRASES | {
    "headline": lambda values: headline(analysed(values)),
    "reason": lambda values: reason(analysed(values)),
    "really": lambda values: really(analysed(values)),
    "walls_and_chance": _walls_and_chance,
    "first_margin": lambda values: _margin(FIRST_EPISODES, values),
    "last_margin": lambda values: _margin(MOST_EPISODES, values),
    "verdict": _verdict,
    "spread_verdict": _spread_verdict,
    "study_verdict": _study_verdict,
    "planner_verdict": _planner_verdict,
    "exam_verdict": _exam_verdict,
    "trust_verdict": _trust_verdict,
}
