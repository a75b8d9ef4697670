"""What is really so in a world, found by long logs, replays and plain least squares, and not by the page's own sums."""

import numpy as np
from nudgelab import sim
from nudgelab.app.lessons.lesson import WORLD

LONG = 8000  # episodes
_ANOTHER_SEED = 123_456


def fit(log, controls=("velocity",)):
    """The nudge's least-squares slope and its HC0 error."""
    inputs = np.column_stack([np.ones_like(log.nudge), *(getattr(log, name) for name in controls)])
    both = np.column_stack([log.nudge, log.distance])
    nudge, distance = (both - inputs @ np.linalg.lstsq(inputs.T @ inputs, inputs.T @ both)[0]).T
    slope = nudge @ distance / (nudge @ nudge)
    return slope, np.linalg.norm(nudge * (distance - slope * nudge)) / (nudge @ nudge)


class Truth:
    def __init__(self, settings):
        self.setup = sim.LogSetup(**settings)
        self._settings = settings
        self.effect = (1 - np.exp(-2 * self.setup.friction)) / self.setup.friction

    def log(self, **changes):
        return sim.make_log(**self._settings | changes)

    def long_log(self, **changes):
        return self.log(episodes=LONG, seed=_ANOTHER_SEED, **changes)

    @staticmethod
    def average_effect(log):
        """Of the log's own nudges, by replaying each a little harder and a little softer."""
        return (log.replay(log.nudge + 0.05).distance - log.replay(log.nudge - 0.05).distance).mean() / 0.1

    @staticmethod
    def effect_of_one(log):
        return (log.replay(1).distance - log.replay(0).distance).mean()


def homework_key(world):
    readouts = sim.analyse(**{name: world[name] for name in WORLD}).readouts()
    return {name: readouts[f"slope_{name}"] for name in ("state", "belief", "instrument")}
