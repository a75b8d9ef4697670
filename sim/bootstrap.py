"""The bootstrap: how far the `state` slope moves when the same log is resampled."""

from dataclasses import dataclass

import numpy as np

from .arrays import Floats, Frozen, Progress, chunks, no_progress, or_none
from .checks import refuse
from .log import Log
from .regression import POSITIVITY_FLOOR
from .streams import index_below, stream_at_seed

REFITS = 200
_STREAM = 77
_DRAWS_AT_ONCE = 50_000


@dataclass(frozen=True, eq=False)
class Bootstrap(Frozen):
    slopes: Floats  # (REFITS,), NaN where positivity fails
    true_effect: float

    def readouts(self) -> dict[str, float | None]:
        mean = self.slopes.mean()
        values = {"mean": mean, "spread": self.slopes.std(), "miss": self.true_effect - mean}
        return {f"bootstrap_{name}": or_none(value) for name, value in values.items()}


def bootstrap(log: Log, progress: Progress = no_progress) -> Bootstrap:
    """Refit the `state` slope on REFITS resamples of the log."""
    if not isinstance(log, Log):
        refuse("log", "what make_log returns", log)
    count, stream = log.setup.episodes, stream_at_seed(_STREAM, log.setup.seed)
    v, a, y = (column - column.mean() for column in (log.velocity, log.nudge, log.distance))
    products = np.array([v, a, y, v * v, v * a, v * y, a * a, a * y]) / count
    means = np.empty((len(products), REFITS))
    draws = np.arange(1, count + 1, dtype=np.uint32)
    for refits in chunks(REFITS, max(1, _DRAWS_AT_ONCE // count), progress):
        rows = index_below(count, stream, count * refits[:, None].astype("u4") + draws)
        rows += count * np.arange(len(refits))[:, None]
        # Weighting each row by how often it was drawn is much quicker than gathering the rows.
        times_drawn = np.bincount(rows.ravel(), minlength=rows.size).reshape(rows.shape)
        means[:, refits] = products @ times_drawn.astype(float).T

    v, a, y, vv, va, vy, aa, ay = means
    nudge_on_velocity = (va - v * a) / (vv - v * v)
    nudge_left = aa - a * a - nudge_on_velocity * (va - v * a)
    nudge_left[nudge_left < POSITIVITY_FLOOR] = np.nan
    return Bootstrap((ay - a * y - nudge_on_velocity * (vy - v * y)) / nudge_left, log.setup.world.nudge_gain)
