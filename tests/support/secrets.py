"""Random quizzes, and the numbers that each must keep hidden."""

import random

from nudgelab import sim
from nudgelab.app.lessons.readouts import fixed
from nudgelab.app.settings.lesson import AdjustSettings
from nudgelab.app.settings.parameters import names_of, pick


def random_quiz(seed):
    """Settings for a link, with `answers` or `wind` or both hidden, and some controls fixed."""
    chance = random.Random(seed)
    return {
        "who": chance.choice(["operator", "coin"]),
        "noise": chance.choice([0.1, 0.35, 1.0]),
        "watched": chance.randint(1, 16),
        "rounds": chance.randint(0, 3),
        "episode": chance.randint(0, 23),
        "step": chance.choice([0, 0, 0, 1, 2, 7]),
        "guess": "skip",
        "case": chance.randint(1, 12),
        "choices": "b" * 13,
        "hide": [
            *[["answers"], ["wind"], ["answers", "wind"]][seed % 3],
            *chance.sample(["who", "noise", "rounds"], 2),
        ],
        "seed": chance.randint(0, 99),
        "friction": chance.choice([0.35, 0.7]),
        "own": [-3, 0, 1, 3],
        "question": 2.0,
    }


def answers_at(values):
    """As the page would write them."""
    log = sim.analyse(**pick(values, names_of(AdjustSettings)))
    first = sim.spend(**pick(values, ("log_range", "first_nudges", "seed"))).first
    numbers = [log.true_effect, sim.TRUE_EFFECT, log.fits["state"].do_error, log.fits["wind"].slope, float(first.worst)]
    return {fixed(number) for number in numbers}


def wind_at(values):
    return sim.replay(values["episode"], **pick(values, names_of(AdjustSettings))).wind
