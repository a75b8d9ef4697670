"""What follows the nudge, for many nudges of many episodes at once.

Free flight is linear, so it is one matrix product. Only the flights that come near a wall need more.
"""

from dataclasses import replace
from functools import cached_property

import numpy as np

from .arrays import Flags, Floats, Integers
from .bounces import Bounces, at_one_wall, stepped
from .episodes import Episodes
from .world import FAR_WALL, LATER, NEAR_WALL, STEP, SUBSTEPS

MARGINAL_STEP = 0.05
"""The marginal effect compares nudges this far, in m/s, to either side of the logged one."""
_NUDGES_AT_ONCE = 5000  # More would fall out of the processor's cache.
_FEW_FLIGHTS = 2000  # So few are stepped through in less time than it takes to prepare the closed form.


def _safe_nudges(episodes: Episodes) -> tuple[Floats, Floats]:
    """For each episode, the least and the greatest nudge that surely keep the ball off the walls."""
    moved = episodes.setup.world.response[0, SUBSTEPS - 1 :: SUBSTEPS]
    drift = (moved / moved[:, :1]) @ episodes.causes
    # Only the ends of steps are checked. A ball that turns round within a step passes them by less than this.
    margin = np.abs(episodes.wind) * STEP**2
    behind, ahead = NEAR_WALL + margin - episodes.position, FAR_WALL - margin - episodes.position
    least, most = (behind / moved[:, :1] - drift).max(axis=0), (ahead / moved[:, :1] - drift).min(axis=0)
    return np.where(behind > 0, np.inf, least), np.where(ahead < 0, -np.inf, most)


def _bounces(episodes: Episodes, ball: Integers, nudges: Floats, sides: Integers) -> Bounces:
    """Episode ball[i] under nudges[:, i], which can reach the far wall (side 1), the near one (−1) or both (0)."""
    result = Bounces(np.zeros(nudges.shape), np.zeros(nudges.shape), np.zeros(nudges.shape, dtype=bool))
    unsure = np.ones(nudges.shape, dtype=bool)
    for side in 1, -1:
        if (at_this_wall := np.flatnonzero(sides == side)).size * len(nudges) <= _FEW_FLIGHTS:
            continue
        for flights in np.array_split(at_this_wall, 1 + len(at_this_wall) // _NUDGES_AT_ONCE):
            solved, again = at_one_wall(episodes, side, ball[flights], nudges.take(flights, axis=1))
            for whole, part in zip((*result, unsure), (*solved, again), strict=True):
                for row, values in zip(whole, part, strict=True):  # Row by row is several times quicker.
                    row[flights] = values
    if (flights := np.flatnonzero(unsure)).size:
        for whole, part in zip(result, stepped(episodes, ball[flights % len(ball)], nudges.take(flights)), strict=True):
            whole.put(flights, part)
    return result


class Outcomes:
    """The results of `nudges`, which have shape (levels, episodes). `marginal` makes `marginal_changes` available."""

    def __init__(self, episodes: Episodes, nudges: Floats, marginal: bool = False) -> None:
        self._episodes, self._nudges, self._response = episodes, nudges, episodes.setup.world.response
        self.free_distance = self._free(self._response[0, -1])
        """The distance had there been no walls."""
        offsets = np.array([[0], [MARGINAL_STEP], [-MARGINAL_STEP]][: 3 if marginal else 1])
        least, most = _safe_nudges(episodes) if episodes.setup.walls else (-np.inf, np.inf)
        near, far = nudges < least + offsets.max(), nudges > most - offsets.max()
        ball, self._level = np.divmod(np.flatnonzero((near | far).T), len(nudges))
        self._flights = flights = self._level * nudges.shape[1] + ball
        sides = far.take(flights) * 1 - near.take(flights)
        self._bounces = _bounces(episodes, ball, nudges.take(flights) + offsets, sides)

    def _free(self, response: Floats) -> Floats:
        return np.ascontiguousarray(response @ self._episodes.causes + response[0] * self._nudges)

    def _with_walls(self, free: Floats, added: Floats) -> Floats:
        free.ravel()[self._flights] += added[0]
        return free

    def _by_level(self, values: Floats | Flags) -> Floats:
        return np.bincount(self._level, values, len(self._nudges)).astype(float)

    @cached_property
    def distance(self) -> Floats:
        return self._with_walls(self.free_distance.copy(), self._bounces.distance)

    @property
    def later_velocity(self) -> Floats:
        return self._with_walls(self._free(self._response[1, LATER * SUBSTEPS - 1]), self._bounces.later_velocity)

    @property
    def wall_counts(self) -> Floats:
        """How many balls meet a wall, at each level."""
        return self._by_level(self._bounces.met_wall[0])

    @property
    def marginal_changes(self) -> Floats:
        """What walls add to the episodes' marginal effects, summed at each level."""
        _, above, below = self._bounces.distance
        return self._by_level(above - below) / (2 * MARGINAL_STEP)


def undisturbed_distance(episodes: Episodes) -> Floats:
    """The distance from the same state and kicks with no nudge and no wind, which is what the operator aims at."""
    nothing = np.zeros_like(episodes.wind)
    return Outcomes(replace(episodes, wind=nothing), nothing[None]).distance[0]
