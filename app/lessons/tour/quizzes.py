"""What each step of the tour asks and answers."""

from functools import lru_cache
from typing import Any, NamedTuple

from .... import sim
from ....sim.diagram import Diagram
from ....sim.regression import CONTROLS
from ....sim.spending import AUTOMATIC
from ....sim.strategies import PER_ROUND
from ....sim.study import STUDY_ROUNDS, STUDY_SEEDS
from ...settings.lesson import MOST_EPISODES, AdjustSettings, LogSettings
from ...settings.parameters import Values, names_of, pick
from ..adjusting import adjustment_verdict, instrument_verdict
from ..gap import beside_the_wind, really
from ..log import headline, reason
from ..ranks import automatic
from ..readouts import fine, fixed, listed, metres, percent
from ..series import SERIES

LETTERS = ("a", "b", "c")
FIRST_EPISODES = sim.LogSetup.episodes
GENTLE_NOISE = 0.5
_CANDIDATES = ("belief", "wind", "dice")


class Quiz(NamedTuple):
    """What a step asks and answers, in plain text."""

    story: str  # what one must know to make a reasoned guess
    question: str
    options: tuple[str, ...]  # in the order of LETTERS
    right: str  # the letter that came true
    explanation: str
    also_right: str = ""  # letters that lost only by chance


class Scale(NamedTuple):
    """Three options, which cut the number line at two edges."""

    options: tuple[str, str, str]
    edges: tuple[float, float]

    def letter(self, value: float) -> str:
        """Of the value as it is shown, so that “0.50 m” is never the answer to “less than 0.5 m”."""
        shown = round(value, 2)
        return LETTERS[(shown >= self.edges[0]) + (shown > self.edges[1])]

    def letter_of_change(self, before: float, after: float) -> str:
        return self.letter(round(after, 2) - round(before, 2))


DISTANCES = Scale(("Less than 0.5 m", "From 0.5 to 1 m", "More than 1 m"), (0.5, 1))
CHANGES = Scale(("It falls by more than 0.1", "It stays within 0.1", "It rises by more than 0.1"), (-0.1, 0.1))
_SHARES = Scale(("Less than a tenth", "A tenth to a half", "More than half"), (0.1, 0.5))
_RATIOS = Scale(("Less than twice as large", "Two to five times as large", "More than five times as large"), (2, 5))


def analysed(values: Values, **changes: Any) -> sim.Analysis:
    return sim.analyse(**pick(values, names_of(LogSettings)) | changes)


@lru_cache(maxsize=32)
def log_of_size(episodes: int, seed: int, walls: bool) -> sim.Analysis:
    """The longest is slow to make, and both the words and the plot need it."""
    return sim.sweep([sim.LogSetup.noise], episodes=episodes, seed=seed, walls=walls)[0]


def slope_of(estimate: sim.Fit | sim.Estimate) -> float:
    assert estimate.slope is not None, "every step of the tour has some noise"
    return estimate.slope


def what_the_log_says(values: Values) -> Quiz:
    log = analysed(values)
    return Quiz(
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


def the_hidden_cause(values: Values) -> Quiz:
    log = analysed(values)
    overall, within = slope_of(log.fits["state"]), slope_of(log.fits["wind"])
    return Quiz(
        "The operator nudges back in a tailwind and forward in a headwind. The log left that wind out. "
        "Suppose that we get it back, and compare only balls that met the same wind.",
        "Among balls in the same wind, how much does a 1 m/s nudge seem to add?",
        DISTANCES.options,
        DISTANCES.letter(within),
        f"In the same wind, a 1 m/s nudge seems to add {metres(within)}. With all winds mixed it seems to add "
        f"{metres(overall)}, because the nudges work against the wind. "
        "A hidden cause of both the nudge and the distance is called a confounder.",
    )


def more_data(values: Values) -> Quiz:
    logs = [log_of_size(size, values["seed"], values["walls"]) for size in (FIRST_EPISODES, MOST_EPISODES)]
    gaps = [abs(log.true_effect - slope_of(log.fits["state"])) for log in logs]
    margins = [fine(2 * (log.fits["state"].robust_error or 0)) for log in logs]
    return Quiz(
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


def watch_longer(values: Values) -> Quiz:
    log = analysed(values)
    slope = slope_of(log.fits["belief"])
    return Quiz(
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


def toss_a_coin(values: Values) -> Quiz:
    log = analysed(values)
    return Quiz(
        f"We send the operator home. A coin now picks each nudge at random, typically {log.setup.noise:g} m/s either "
        "way. The wind blows as before, and the log still leaves it out.",
        "How much will the coin’s log say that a 1 m/s nudge adds?",
        DISTANCES.options,
        DISTANCES.letter(slope_of(log.fits["state"])),
        f"{headline(log)} {reason(log)} The price: these balls typically end {metres(log.log_cost)} off course.",
    )


def harder_nudges(values: Values) -> Quiz:
    log = analysed(values)
    gentle, slope = slope_of(analysed(values, noise=GENTLE_NOISE).fits["state"]), slope_of(log.fits["state"])
    assert log.gap is not None
    return Quiz(
        f"With nudges of typically {GENTLE_NOISE:g} m/s, the coin’s log had a slope of {fixed(gentle)}. Now the coin "
        f"nudges harder, typically {log.setup.noise:g} m/s. "
        + ("The floor is 8 m long, and ends in walls." if log.setup.walls else "The floor has no walls."),
        "What do the harder nudges do to the slope?",
        CHANGES.options,
        CHANGES.letter_of_change(gentle, slope),
        f"It goes from {fixed(gentle)} to {fixed(slope)}. {really(log)} the slope is {fixed(log.true_effect)}. "
        + (beside_the_wind(log, log.gap) or "This log is still a randomised trial."),
    )


@lru_cache(maxsize=4)
def study_of(first_nudges: int, seed: int) -> sim.Study:
    return sim.study(AUTOMATIC, first_nudges=first_nudges, seed=seed)


def mean_worst_errors(study: sim.Study) -> dict[str, float]:
    return {name: float(study.after[name].worst.mean()) for name in AUTOMATIC}


def beyond_the_log(values: Values) -> Quiz:
    readouts = automatic(values, 0).readouts()
    error, spread = readouts["error_beyond"] or 0, readouts["spread_beyond"] or 0
    moral = (
        "No nudge in their log reached the wall, so they all miss the bounce. Agreeing is not the same as being right."
        if error > 2 * spread
        else "Here their spread is a fair warning."
    )
    return Quiz(
        f"Now there is no wind, and a wall stands ahead of the ball. Five small neural networks, an ensemble, learn "
        f"the distance from {values['first_nudges']} nudges within ±{values['log_range']:g} m/s. "
        "How much they disagree, their spread, is meant to warn us of error.",
        "Beyond the log’s range, how large is the networks’ real error, compared with their spread?",
        _RATIOS.options,
        _RATIOS.letter(error / spread),
        f"Beyond the log they are off by {fine(error)} m, and their spread is {fine(spread)} m. {moral}",
    )


def _is_within_chance(study: sim.Study, name: str, best: str) -> bool:
    """Within two standard errors. Both start from the same logs, so the differences are paired."""
    differences = study.after[name].worst - study.after[best].worst
    return bool(differences.mean() <= 2 * differences.std(ddof=1) / STUDY_SEEDS**0.5)


def choose_the_experiment(values: Values) -> Quiz:
    study = study_of(values["first_nudges"], values["seed"])
    means = mean_worst_errors(study)
    best, second, _ = sorted(means, key=means.__getitem__)
    moral = {
        "gaps": "It works only because a nudge is one number. An action of many numbers, such as a robot’s, has too "
        "many gaps to fill, and that is where disagreement is used.",
        "disagreement": "Here the networks’ doubts are a useful guide.",
        "random": "Here neither plan beats luck.",
    }[best]
    if tied := [name for name in AUTOMATIC if name != best and _is_within_chance(study, name, best)]:
        names = listed([f"“{SERIES[name].name}”" for name in (best, *tied)])
        moral = f"Chance could explain the difference between {names}, so it is too close to call."
    averages = listed([f"{metres(mean)} for {SERIES[name].name}" for name, mean in means.items()])
    return Quiz(
        f"We may try {STUDY_ROUNDS * PER_ROUND} more nudges, {PER_ROUND} at a time. We can pick them at random, or "
        "where the networks disagree most, or in the widest gaps between those tried. "
        f"One log can be lucky, so we play this from {STUDY_SEEDS} different first logs.",
        "On average, which way leaves the networks’ worst error smallest?",
        tuple(SERIES[name].name.capitalize() for name in AUTOMATIC),
        LETTERS[AUTOMATIC.index(best)],
        f"The worst error averages {averages}. “{SERIES[best].name.capitalize()}” beats “{SERIES[second].name}” "
        f"on {study.wins(best, second)} of the {STUDY_SEEDS} logs. {moral}",
        "".join(LETTERS[AUTOMATIC.index(name)] for name in tied),
    )


def adjusted(values: Values) -> sim.Adjustments:
    return sim.adjustments(**pick(values, names_of(AdjustSettings)))


def _verdict(results: sim.Adjustments) -> str:
    return adjustment_verdict(results, tuple(results.setup.adjust))


def the_back_door(values: Values) -> Quiz:
    results = adjusted(values)
    graph = Diagram.of(results.setup)
    (closes,) = (name for name in _CANDIDATES if not graph.back_doors((*CONTROLS["state"], name)))
    return Quiz(
        "In the operator’s world, an arrow leads from each cause to its effect. A route from nudge to distance "
        "that starts backwards along an arrow is a back door, and misleads us. To close one, we hold a variable on it "
        "fixed, comparing like with like. That is called adjusting.",
        "We already adjust for the velocity. What else would close every back door?",
        ("The belief, our guess at the wind", "The wind", "The noise, the random part of the nudge"),
        LETTERS[_CANDIDATES.index(closes)],
        "Every back door passes through the wind. The belief only guesses at it, and the noise lies on none. "
        f"So we hold the wind fixed. {_verdict(results)}",
    )


def the_mediator(values: Values) -> Quiz:
    results = adjusted(values)
    return Quiz(
        f"The coin’s log said that a 1 m/s nudge adds {metres(slope_of(results[CONTROLS['state']]))}. "
        "Its nudges are all noise. To be thorough, we also adjust for the later velocity, "
        "which is measured one second after the nudge.",
        "With the later velocity held fixed, how much does a 1 m/s nudge seem to add?",
        DISTANCES.options,
        DISTANCES.letter(slope_of(results[values["adjust"]])),
        _verdict(results),
    )


def the_dice(values: Values) -> Quiz:
    results = adjusted(values)
    before = slope_of(results[CONTROLS["state"]])
    return Quiz(
        f"The operator is back. Each nudge has a random part, its noise, of typically {results.setup.noise:g} "
        f"m/s. This log’s slope is {fixed(before)}, and the truth is {fixed(results.true_effect)}. "
        "The noise was written down, so we adjust for it too.",
        "What does adjusting for the noise do to the slope?",
        CHANGES.options,
        CHANGES.letter_of_change(before, slope_of(results[values["adjust"]])),
        _verdict(results),
    )


def the_instrument(values: Values) -> Quiz:
    results = adjusted(values)
    return Quiz(
        f"Here is the very first log again, which said that a 1 m/s nudge adds "
        f"{metres(slope_of(results[CONTROLS['state']]))}. Its wind is lost, but each nudge’s noise was kept. "
        "We ask how much the noise moved the distance, and divide by how much it moved the nudge.",
        "Judged by the noise alone, how much does a 1 m/s nudge add?",
        DISTANCES.options,
        DISTANCES.letter(slope_of(results.instrument)),
        instrument_verdict(results),
    )
