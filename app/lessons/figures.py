"""Every figure that a step can quote or ask for, by name: the readouts of `report`, and a few that compare two logs."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import lru_cache
from typing import TypeVar

from ... import sim
from ...sim.regression import CONTROLS
from ...sim.replay import average_readouts
from ...sim.spending import AUTOMATIC
from ...sim.study import STUDY_ROUNDS
from ..settings.lesson import MOST_EPISODES, AdjustSettings, EnsembleSettings, LessonSettings
from ..settings.parameters import Values, defaults_of, names_of, pick
from .exam import Grade
from .lesson import WORLD
from .ranks import automatic
from .trust import FARTHER, attempts

GENTLE_NOISE = 0.5
FIRST_EPISODES = sim.LogSetup.episodes
_LOG, _ENSEMBLE = names_of(AdjustSettings), names_of(EnsembleSettings)
_STUDY = [name for name in _ENSEMBLE if name != "rounds"]
_SHORTEST = defaults_of(LessonSettings) | {"episodes": 30, "episode": 0, "twin": 1.0}

Readouts = Mapping[str, float | None]
Result = TypeVar("Result")


def _cached_by(*names: str) -> Callable[[Callable[[Values], Result]], Callable[[Values], Result]]:
    """Keeps the results of a function of settings, which is given only these."""

    def decorate(function: Callable[[Values], Result]) -> Callable[[Values], Result]:
        @lru_cache(maxsize=128)
        def cached(*items: object) -> Result:
            return function(dict(zip(names, items, strict=True)))

        return lambda values: cached(
            *(tuple(each) if isinstance(each, list) else each for each in map(values.get, names))
        )

    return decorate


@_cached_by(*_LOG)
def analysed(values: Values) -> sim.Analysis:
    return sim.analyse(**values)


@_cached_by(*_LOG)
def adjusted(values: Values) -> sim.Adjustments:
    return sim.adjustments(**values)


@_cached_by(*WORLD)
def swept(values: Values) -> sim.Analysis:
    """Without the adjustments, which a very long log is quicker without."""
    return sim.sweep([values["noise"]], **values)[0]


@_cached_by(*_STUDY)
def studied(values: Values) -> sim.Study:
    return sim.study(**values)


@_cached_by(*WORLD)
def _homework_slopes(values: Values) -> Readouts:
    """They need no exams, which would take most of the time of marking a class."""
    fits = sim.adjustments(sets=[CONTROLS["state"], CONTROLS["belief"]], **values)
    slopes = {f"slope_{model}": fits[CONTROLS[model]].slope for model in ("state", "belief")}
    return slopes | {"slope_instrument": fits.instrument.slope}


def log_readouts(values: Values) -> Readouts:
    return analysed(values).readouts()


@_cached_by(*_LOG, "episode", "twin")
def replay_readouts(values: Values) -> Readouts:
    settings, slope = pick(values, _LOG), analysed(values).fits["state"].slope
    replay = sim.replay(values["episode"], values["twin"], **settings)
    return replay.readouts(slope) | average_readouts(sim.average_effect(**settings), slope)


@_cached_by(*WORLD)
def bootstrap_readouts(values: Values) -> Readouts:
    return sim.bootstrap(sim.make_log(**values)).readouts()


@_cached_by(*_ENSEMBLE)
def _spending_readouts(values: Values) -> Readouts:
    if values["own"] or values["question"] is not None:
        return sim.spend(**values).readouts()
    return automatic(values, values["rounds"]).readouts()


def _study_readouts(values: Values) -> Readouts:
    return studied(values).readouts()


def gap_with(episodes: int, values: Values) -> float | None:
    log = swept(values | {"episodes": episodes})
    return log.gap and abs(log.gap.total)


def _change(before: float | None, after: float | None) -> float | None:
    """Between two figures as they are shown."""
    return None if before is None or after is None else round(after, 2) - round(before, 2)


def _growth(values: Values) -> Readouts:
    first, last = gap_with(FIRST_EPISODES, values), gap_with(MOST_EPISODES, values)
    return {"first_gap": first, "last_gap": last, "share_of_gap_left": last / first if first and last else None}


def _harder_nudges(values: Values) -> Readouts:
    gentle = analysed(values | {"noise": GENTLE_NOISE}).fits["state"].slope
    return {"gentle_slope": gentle, "change_from_gentle": _change(gentle, analysed(values).fits["state"].slope)}


def _adjusting(values: Values) -> Readouts:
    readouts = log_readouts(values)
    return {"change_by_adjusting": _change(readouts["slope_state"], readouts["slope_adjusted"])}


def _warning(values: Values) -> Readouts:
    first = automatic(values, 0)
    sizes = first.error_and_spread(first.first)
    return {"error_over_spread": sizes["error_beyond"] / sizes["spread_beyond"]}


def graded(model: str, values: Values) -> Grade:
    return Grade(model, swept(values), swept(values | {"walls": False}))


def _exam_ratios(values: Values) -> Readouts:
    return {f"exam_ratio_{model}": graded(model, values).ratio for model in sim.MODELS}


_OF_TRUST = tuple(f"trust_{figure}_{model}" for figure in ("nudge", "adds", "miss") for model in sim.MODELS)


def _trusting(values: Values) -> Readouts:
    readouts: dict[str, float | None] = dict.fromkeys(_OF_TRUST)
    for model, attempt in attempts(swept(values), values.get("farther", FARTHER)).items():
        readouts[f"trust_nudge_{model}"], readouts[f"trust_adds_{model}"] = attempt.nudge, attempt.adds
        readouts[f"trust_miss_{model}"] = abs(attempt.adds - attempt.wish)
    return readouts


_Source = Callable[[Values], Readouts]
_COMPARISONS: dict[_Source, tuple[str, ...]] = {
    _homework_slopes: ("slope_state", "slope_belief", "slope_instrument"),
    _growth: ("first_gap", "last_gap", "share_of_gap_left"),
    _harder_nudges: ("gentle_slope", "change_from_gentle"),
    _adjusting: ("change_by_adjusting",),
    _warning: ("error_over_spread",),
    _exam_ratios: tuple(f"exam_ratio_{model}" for model in sim.MODELS),
    _trusting: _OF_TRUST,
}


@lru_cache(maxsize=1)
def _of_any_log() -> dict[str, _Source]:
    sources = {name: source for source in (log_readouts, bootstrap_readouts) for name in source(_SHORTEST)}
    return sources | {name: source for source, names in _COMPARISONS.items() for name in names}


@_cached_by("rounds", "own", "question")
def _of_spending(values: Values) -> dict[str, _Source]:
    """One ensemble stands in for every strategy's, since only the names are wanted."""
    setup, stand_in = sim.SpendSetup(**values), automatic(_SHORTEST, 0).first
    played = replace(setup, rounds=setup.own_rounds or setup.rounds).strategies if setup.rounds else ()
    spending = sim.Spending(setup, stand_in, dict.fromkeys(played, stand_in)).readouts()
    in_study = replace(setup, rounds=STUDY_ROUNDS)
    study = sim.Study(in_study, stand_in[None], dict.fromkeys(in_study.strategies, stand_in[None])).readouts()
    sources: dict[str, _Source] = {name: _spending_readouts for name, value in spending.items() if value is not None}
    return sources | dict.fromkeys(study, _study_readouts)


def sources_at(values: Values) -> dict[str, _Source]:
    """Each figure that these settings have, and what works it out. Finding them fits nothing long."""
    sources = _of_any_log() | _of_spending(values)
    if values.get("episode") is not None:
        sources |= dict.fromkeys(replay_readouts(_SHORTEST), replay_readouts)
    return sources


def figure(name: str, values: Values) -> float | None:
    source = _of_any_log().get(name) or sources_at(values)[name]
    return source(values)[name]


def mean_worst_errors(study: sim.Study) -> dict[str, float]:
    return {name: float(study.after[name].worst.mean()) for name in AUTOMATIC}


def best_strategies(values: Values) -> list[str]:
    """The lowest on average, and then any within two standard errors. The differences are paired by log."""
    study = studied(values)
    means = mean_worst_errors(study)
    best, tied = min(means, key=means.__getitem__), []
    for name in AUTOMATIC:
        differences = study.after[name].worst - study.after[best].worst
        if name != best and differences.mean() <= 2 * differences.std(ddof=1) / len(differences) ** 0.5:
            tied.append(name)
    return [best, *tied]
