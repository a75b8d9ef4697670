"""Settings of the log, drawn at random from all that the page allows."""

import random

from nudgelab.app.settings.lesson import LogSettings
from nudgelab.app.settings.text import every_value

WORLDS = [{}, {"walls": False}, {"seed": 999_999}, {"episodes": 30, "seed": 5}, {"episodes": 30, "seed": 7}]
WORLDS += [{"cancel": 0.5}, {"cancel": -0.5, "friction": 0.7}, {"cancel": 0.0, "gust": 0.05}]
WORLDS += [{"cancel": 1.8, "gust": 0.6, "friction": 0.2, "seed": 4}]


def random_worlds(count, seed=0):
    draw = random.Random(seed)
    sliders = {
        name: every_value(LogSettings.param[name]) for name in ("noise", "watched", "cancel", "gust", "friction")
    }
    others = {
        "who": ["operator"] * 4 + ["coin"],
        "episodes": [30, 200, 1000, 1000, 3000],
        "walls": [True, True, False],
        "seed": range(1000),
    }
    return [{name: draw.choice(values) for name, values in (sliders | others).items()} for _ in range(count)]
