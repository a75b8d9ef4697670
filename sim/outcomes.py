"""What follows the nudge, for many nudges of many episodes at once.

Free flight is linear, so it is one matrix product. Only the flights that come near a wall are stepped through.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np

from .arrays import Floats
from .episodes import Episodes
from .world import FAR_WALL, LATER, NEAR_WALL, STEP, SUBSTEPS

MARGINAL_STEP = 0.05
"""The marginal effect compares nudges this far, in m/s, to either side of the logged one."""


class Outcomes:
    """The results of `nudges`, which have shape (levels, episodes). `marginal` asks for `marginal_effects` too."""

    def __init__(self, episodes: Episodes, nudges: Floats, marginal: bool = False) -> None:
        world, causes = episodes.setup.world, np.vstack([episodes.velocity, episodes.wind, episodes.kicks_after])
        self._nudges, self._causes, self._world = nudges, causes, world
        response = world.response[0, SUBSTEPS - 1 :: SUBSTEPS]
        drift = response @ causes
        self.free_distance = drift[-1] + world.nudge_gain * nudges
        """The distance had there been no walls."""
        self._level = self._episode = np.empty(0, dtype=np.int64)
        offsets = np.array([[0], [MARGINAL_STEP], [-MARGINAL_STEP]][: 3 if marginal else 1])
        self._stepped = np.empty((3, len(offsets), 0))
        if not episodes.setup.walls:
            return
        position = episodes.position
        margin = np.abs(episodes.wind) * STEP**2
        low, high = NEAR_WALL + margin - position, FAR_WALL - margin - position
        least = ((low - drift) / response[:, :1]).max(axis=0) + offsets.max()
        most = ((high - drift) / response[:, :1]).min(axis=0) - offsets.max()
        self._level, self._episode = ((nudges < least) | (nudges > most) | (low > 0) | (high < 0)).nonzero()
        if self._episode.size:
            ball = np.tile(self._episode, len(offsets))
            velocity = episodes.velocity[ball] + (nudges[self._level, self._episode] + offsets).ravel()
            start, wind, kicks = position[ball], episodes.wind[ball], episodes.kicks_after.take(ball, axis=1)
            half = world.landing(start, velocity, wind, kicks[:LATER], True)
            end = world.landing(half.position, half.velocity, wind, kicks[LATER:], True)
            stepped = [end.position - start, half.velocity, half.met_wall | end.met_wall]
            self._stepped = np.reshape(stepped, (3, len(offsets), -1))

    def _with_walls(self, free: Floats, field: int) -> Floats:
        free[self._level, self._episode] = self._stepped[field, 0]
        return free

    @cached_property
    def distance(self) -> Floats:
        return self._with_walls(self.free_distance.copy(), 0)

    @property
    def later_velocity(self) -> Floats:
        response = self._world.response[1, LATER * SUBSTEPS - 1]
        return self._with_walls(response @ self._causes + response[0] * self._nudges, 1)

    @property
    def wall_counts(self) -> Floats:
        """How many balls meet a wall, at each level."""
        return np.bincount(self._level, self._stepped[2, 0], len(self._nudges))

    @property
    def marginal_losses(self) -> Floats:
        """By how much the episodes' marginal effects fall short of B, summed at each level."""
        _, above, below = self._stepped[0]
        losses = self._world.nudge_gain - (above - below) / (2 * MARGINAL_STEP)
        return np.bincount(self._level, losses, len(self._nudges))


def undisturbed_distance(episodes: Episodes) -> Floats:
    """The distance from the same state and kicks with no nudge and no wind, which is what the operator aims at."""
    nothing = np.zeros_like(episodes.wind)
    return Outcomes(replace(episodes, wind=nothing), nothing[None]).distance[0]
