"""The guided tour. Each step sets the controls, asks for a prediction, and works out which option is right."""

from bisect import bisect
from collections.abc import Callable
from typing import NamedTuple

from .... import sim
from ....sim.arrays import Progress
from ....sim.spending import AUTOMATIC
from ...render.frame import Block, Frame
from ...render.readouts import fine, fixed, metres, percent
from ...render.series import SERIES
from ...settings.lesson import MOST_EPISODES, LessonSettings, LogSettings
from ...settings.parameters import Values, defaults_of, names_of, pick
from ..ensemble.frames import automatic, first_verdict, spending_verdict
from ..log import words

DEFAULTS = defaults_of(LessonSettings)
GUESSES = {"none": "_", "a": "a", "b": "b", "c": "c", "skip": "s"}
LETTERS = ("a", "b", "c")
_DISTANCES = ("Less than 0.5 m", "From 0.5 to 1 m", "More than 1 m")
_DISTANCE_EDGES = (0.5, 1.0)


class Quiz(NamedTuple):
    prompt: str
    options: tuple[str, ...]
    right: int
    answer: str


def _analyse(values: Values, **changes: object) -> sim.Analysis:
    return sim.analyse(**pick(values, names_of(LogSettings)) | changes)


def _slope(analysis: sim.Analysis, model: str = "state") -> float:
    slope = analysis.fits[model].slope
    assert slope is not None, "every step of the tour has some noise"
    return slope


def _what_the_log_says(values: Values) -> Quiz:
    log = _analyse(values)
    prompt = (
        f"An operator nudged the ball in {log.setup.episodes:,} episodes. The purple line through that log says that "
        f"a 1 m/s nudge moves the ball {metres(_slope(log))}. How far does such a nudge really move it?"
    )
    return Quiz(prompt, _DISTANCES, bisect(_DISTANCE_EDGES, log.true_effect), words.verdict(log))


def _the_hidden_cause(values: Values) -> Quiz:
    log = _analyse(values)
    prompt = (
        "The dots are now coloured by a wind that the operator felt and the log left out. Follow one colour. "
        "Among balls that met the same wind, how far does a 1 m/s nudge seem to move the ball?"
    )
    answer = f"{words.wind_note(log)} A hidden cause of both the nudge and the distance is a confounder."
    return Quiz(prompt, _DISTANCES, bisect(_DISTANCE_EDGES, _slope(log, "wind")), answer)


def _more_data(values: Values) -> Quiz:
    small, large = (_analyse(values, episodes=count) for count in (DEFAULTS["episodes"], MOST_EPISODES))
    gaps = [abs(log.true_effect - _slope(log)) for log in (small, large)]
    prompt = (
        f"With {small.setup.episodes:,} episodes the slope missed the truth by {metres(gaps[0])}. "
        f"The operator now logs {MOST_EPISODES:,}. How much of that gap is left?"
    )
    errors = [fine(log.fits["state"].standard_error) for log in (small, large)]
    answer = (
        f"The slope goes from {fixed(_slope(small))} to {fixed(_slope(large))}, which leaves a gap of "
        f"{metres(gaps[1])}, while its standard error goes from {errors[0]} to {errors[1]}. "
        "More data cuts chance error, not bias."
    )
    options = ("Less than a tenth", "A tenth to a half", "More than half")
    return Quiz(prompt, options, bisect((0.1, 0.5), gaps[1] / gaps[0]), answer)


def _watch_longer(values: Values) -> Quiz:
    log = _analyse(values)
    prompt = (
        f"The + belief model estimates the wind from the ball’s motion, and now watches it for {log.setup.watched} "
        "steps before the nudge. How far will it say that a 1 m/s nudge moves the ball?"
    )
    answer = (
        f"It says {metres(_slope(log, 'belief'))}, against the true {metres(log.true_effect)}. Its belief leaves "
        f"{percent(log.unexplained_belief)} of the wind’s variance hidden, and the operator still acts on that part."
    )
    return Quiz(prompt, _DISTANCES, bisect(_DISTANCE_EDGES, _slope(log, "belief")), answer)


def _toss_a_coin(values: Values) -> Quiz:
    log = _analyse(values)
    fit = log.fits["state"]
    prompt = (
        f"A coin now sets each nudge, with a noise of {log.setup.noise:g} m/s and no regard for the wind, which "
        "the model still cannot see. How far will this log say that a 1 m/s nudge moves the ball?"
    )
    answer = (
        f"{words.verdict(log)} Its see-error is {metres(fit.see_error)} and its do-error {metres(fit.do_error)}. "
        f"Randomising has a price: these balls end {metres(log.log_cost)} off course."
    )
    return Quiz(prompt, _DISTANCES, bisect(_DISTANCE_EDGES, _slope(log)), answer)


def _too_much_noise(values: Values) -> Quiz:
    gentle, wild = _analyse(values | STEPS[4].controls), _analyse(values)
    prompt = (
        f"At a noise of {gentle.setup.noise:g} m/s the coin’s log gave a slope of {fixed(_slope(gentle))}. "
        f"The noise is now {wild.setup.noise:g} m/s. What happens to the slope?"
    )
    options = ("It falls by more than 0.1", "It stays within 0.1", "It rises by more than 0.1")
    return Quiz(prompt, options, bisect((-0.1, 0.1), _slope(wild) - _slope(gentle)), words.verdict(wild))


def _beyond_the_log(values: Values) -> Quiz:
    spending = automatic(values, 0)
    figures = spending.figures(spending.first)
    prompt = (
        f"In a calm world, five networks learn from nudges within ±{values['log_range']:g} m/s, and their spread "
        "is meant to warn of error. Beyond that range, how does their real error compare with their spread?"
    )
    options = ("Less than twice as large", "Two to five times as large", "More than five times as large")
    right = bisect((2, 5), figures["error_beyond"] / figures["spread_beyond"])
    return Quiz(prompt, options, right, first_verdict(spending))


def _choose_the_experiment(values: Values) -> Quiz:
    spending, earlier = (automatic(values, values["rounds"] - back) for back in (0, 1))
    worst = [float(spending.after[name].worst) for name in AUTOMATIC]
    prompt = (
        f"Three strategies each get {values['rounds']} rounds of new nudges: at random, where the networks disagree "
        "most, or in the widest gaps. Which one ends with the smallest worst error?"
    )
    options = tuple(SERIES[name].name.capitalize() for name in AUTOMATIC)
    return Quiz(prompt, options, worst.index(min(worst)), spending_verdict(spending, earlier))


class Step(NamedTuple):
    title: str
    card: str
    controls: Values  # where they differ from the lesson's defaults
    quiz: Callable[[Values], Quiz]


STEPS = (
    Step("What the log says", "log", {}, _what_the_log_says),
    Step("The hidden cause", "log", {"wind": True}, _the_hidden_cause),
    Step("More data", "log", {"episodes": MOST_EPISODES, "open": ["data"]}, _more_data),
    Step("Watch longer", "log", {"watched": 12}, _watch_longer),
    Step("Toss a coin", "log", {"who": "coin", "noise": 0.5}, _toss_a_coin),
    Step("Too much noise", "log", {"who": "coin", "noise": 1.5}, _too_much_noise),
    Step("Beyond the log", "ensemble", {}, _beyond_the_log),
    Step("Choose the experiment", "ensemble", {"rounds": 2}, _choose_the_experiment),
)
_RESET = pick(DEFAULTS, ("who", "noise", "watched", "log_range", "rounds")) | {
    "cancel": 1.0,
    "gust": 0.3,
    "friction": 0.35,
}


def preset(step: int) -> Values:
    """The controls that a step (from 1) sets."""
    return _RESET | STEPS[step - 1].controls


def tour_block(values: Values, progress: Progress) -> Block:
    if not values["step"]:
        return {}
    step = STEPS[values["step"] - 1]
    quiz = step.quiz(values | preset(values["step"]))
    text = {"count": f"Step {values['step']} of {len(STEPS)}", "title": step.title, "prompt": quiz.prompt}
    text |= {f"option_{letter}": option for letter, option in zip(LETTERS, quiz.options, strict=True)}
    right, option = LETTERS[quiz.right], quiz.options[quiz.right].lower()

    def frame(guess: str) -> Frame:
        if guess == "none":
            return Frame(text)
        outcome = {right: "Right", "skip": "The answer"}.get(guess, "Not quite. The answer")
        return Frame(text | {"outcome": f"{outcome}: {option}.", "verdict": quiz.answer}, flags=[f"right={right}"])

    return {guess: frame(guess) for guess in GUESSES}
