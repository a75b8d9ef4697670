"""What the steps about the ensemble ask and answer."""

from functools import lru_cache

from .... import sim
from ....sim.spending import AUTOMATIC
from ....sim.strategies import PER_ROUND
from ....sim.study import STUDY_ROUNDS, STUDY_SEEDS
from ...settings.parameters import Values
from ..ranks import automatic
from ..readouts import fine, listed, metres
from ..series import SERIES
from .step import LETTERS, Scale, Wording

_RATIOS = Scale(("Less than twice as large", "Two to five times as large", "More than five times as large"), (2, 5))


@lru_cache(maxsize=4)
def study_of(first_nudges: int, seed: int) -> sim.Study:
    return sim.study(AUTOMATIC, first_nudges=first_nudges, seed=seed)


def mean_worst_errors(study: sim.Study) -> dict[str, float]:
    return {name: float(study.after[name].worst.mean()) for name in AUTOMATIC}


def beyond_the_log(values: Values) -> Wording:
    readouts = automatic(values, 0).readouts()
    error, spread = readouts["error_beyond"] or 0, readouts["spread_beyond"] or 0
    moral = (
        "No nudge in their log reached the wall, so they all miss the bounce. Agreeing is not the same as being right."
        if error > 2 * spread
        else "Here their spread is a fair warning."
    )
    return Wording(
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


def choose_the_experiment(values: Values) -> Wording:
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
    return Wording(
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
