"""The settings of a log."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats
from .checks import MOST_SEED, as_numbers, refuse, require_among, require_names, require_number, require_whole
from .world import World, cached_world

VARIABLES = ("velocity", "belief", "wind", "dice", "later_velocity")
"""What a model can adjust for."""
MOST_NOISE = 1e6
_MOST_EPISODES = 500_000_000  # Soon after this the random stream repeats.


@dataclass(frozen=True)
class LogSetup:
    """How a log is made. The library's log functions take these fields as keywords."""

    who: str = "operator"
    noise: float = 0.1
    watched: int = 4
    episodes: int = 1000
    walls: bool = True
    seed: int = 0
    cancel: float = 1.0
    gust: float = World.gust
    friction: float = World.friction
    adjust: Sequence[str] = ("velocity",)

    def __post_init__(self) -> None:
        require_among("who", self.who, ("operator", "coin"))
        require_number("noise", self.noise, 0, MOST_NOISE)
        require_whole("watched", self.watched, 1, 10_000)
        require_whole("episodes", self.episodes, 5, _MOST_EPISODES)  # One more than the `wind` model has coefficients.
        if not isinstance(self.walls, bool | np.bool_):
            raise ValueError(f"walls must be True or False, not {self.walls!r}")
        require_whole("seed", self.seed, 0, MOST_SEED)
        require_number("cancel", self.cancel, -10, 10)
        require_number("gust", self.gust, 0.01, 5)
        require_number("friction", self.friction, 0.01, 10)
        object.__setattr__(self, "adjust", in_order(self.adjust))

    @property
    def world(self) -> World:
        return cached_world(float(self.friction), float(self.gust))

    @property
    def compensation(self) -> float:
        """κ: how hard the nudger pushes against the wind. At `cancel` 1 the operator cancels it exactly."""
        return 0.0 if self.who == "coin" else self.cancel * self.world.wind_gain / self.world.nudge_gain

    @property
    def is_confounded(self) -> bool:
        """Whether the wind has a say in the nudges. If it has none, a log with any noise is a randomised trial."""
        return self.compensation != 0


def in_order(adjust: Sequence[str]) -> tuple[str, ...]:
    """Each variable once and in the order of VARIABLES, so that equal sets compare equal."""
    require_names("adjust", adjust, VARIABLES)
    return tuple(name for name in VARIABLES if name in adjust)


def noise_levels(noises: ArrayLike) -> Floats:
    levels = np.atleast_1d(as_numbers("noises", noises, 0, MOST_NOISE))
    if levels.ndim > 1 or not levels.size:
        refuse("noises", "a list of one or more numbers", noises)
    return levels
