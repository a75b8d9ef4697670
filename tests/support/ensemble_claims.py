"""What the ensemble's verdicts may claim, each with its check against a fresh run of the library."""

import re
from functools import cache

import numpy as np
from nudgelab import sim
from nudgelab.app.lessons.series import SERIES
from nudgelab.sim.calm import VELOCITY, calm_outcome

NAMES = {SERIES[name].name: name for name in ("first", *sim.STRATEGIES)}


def named(words):
    return {NAMES[each] for each in re.split(", | and ", words.strip())}


@cache
def spent(rounds, **settings):
    return sim.spend(rounds=rounds, **settings)


def worst_errors(spending):
    return {name: float(spending.after.get(name, spending.first).worst) for name in sim.STRATEGIES[:3]}


def bounces(nudges):
    """Does each ball end short of where it would on a floor with no walls?"""
    return calm_outcome(nudges) < sim.TRUE_EFFECT * (VELOCITY + np.asarray(nudges)) - 1e-9


def ensemble_claims(rounds, **settings):
    if not rounds:
        figures, nudges = spent(0, **settings).readouts(), spent(0, **settings).first.nudges
        curves = spent(0, **settings).first.members
        turning = sum(curve[-1] < curve.max() - 0.1 for curve in curves)
        ratio = figures["error_beyond"] / figures["spread_beyond"]
        return {
            "No ball in the log reached the wall, so no network knows of it": not bounces(nudges).any(),
            "# of the log’s # balls reached the wall": lambda *said: said == (bounces(nudges).sum(), len(nudges)),
            "no network has learned that a harder nudge can fall shorter": not turning,
            "# of the 5 networks @ learned that a harder nudge can fall shorter": lambda said, _: said == turning > 0,
            "Beyond the log, the networks’ error is # times their spread: agreeing is not knowing": lambda times: (
                times == ratio > 2
            ),
            "Beyond the log, the networks’ error is at most twice their spread: here it is a fair warning": ratio <= 2,
        }
    before, now = (worst_errors(spent(done, **settings)) for done in (rounds - 1, rounds))
    random, disagreement, gaps = now.values()
    return {
        "Trying where the networks disagree beats trying at random": disagreement < random,
        "Trying where the networks disagree loses to trying at random": random < disagreement,
        "Trying where the networks disagree ties with trying at random": abs(random - disagreement) < 0.01,
        "After # more nudges, its worst error is # m against # m": lambda *s: s == (4 * rounds, disagreement, random),
        "Simply filling the gaps does best, at # m": lambda error: error == gaps == min(now.values()),
        "This round made things worse for @": lambda words: all(now[name] > before[name] for name in named(words)),
    }
