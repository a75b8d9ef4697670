"""Settings of the log, drawn at random from all that the page allows."""

import random

from nudgelab.app.settings.lesson import LogSettings
from nudgelab.app.settings.text import every_value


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
