"""What the ensemble's verdicts may claim, each with its check against a fresh run of the library."""

import re
from functools import cache

import numpy as np
from nudgelab import sim
from nudgelab.app.render.series import SERIES
from nudgelab.sim.calm import calm_path

NAMES = {SERIES[name].name: name for name in ("first", *sim.STRATEGIES)}


def named(words):
    return {NAMES[each] for each in re.split(", | and ", words.strip())}


@cache
def spent(rounds, **settings):
    return sim.spend(rounds=rounds, **settings)


def worst_errors(spending):
    return {name: float(spending.after.get(name, spending.first).worst) for name in sim.STRATEGIES[:3]}


def bounces(nudges):
    """Does each ball, which starts off to the right, turn back?"""
    moves = np.diff(calm_path(nudges), axis=0)
    return (moves[0] > 0) & (moves.min(axis=0) < 0)


def ensemble_claims(rounds, **settings):
    if not rounds:
        figures, nudges = spent(0, **settings).readouts(), spent(0, **settings).first.nudges
        ratio = figures["error_beyond"] / figures["spread_beyond"]
        return {
            "No ball in the log reached the wall, so no network knows of it": not bounces(nudges).any(),
            "The networks know of the wall from just # of the log’s # balls": lambda *said: (
                said == (bounces(nudges).sum(), len(nudges))
            ),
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
