"""Flights that may meet a wall.

Free flight is linear in the nudge. So the sub-step of a first bounce is found by bisection, and what the bounce changes
follows in closed form. Only a ball that might bounce again is stepped through its flight.
"""

from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from .arrays import Flags, Floats, Integers
from .episodes import Episodes
from .world import BOUNCE, FAR_WALL, HORIZON, LATER, NEAR_WALL, SUBSTEPS, World

_INSTANTS = HORIZON * SUBSTEPS
_LATER = LATER * SUBSTEPS


class Bounces(NamedTuple):
    """What walls add to free flight. Every field is 0 for a flight that meets none."""

    distance: Floats
    later_velocity: Floats
    met_wall: Flags


def stepped(episodes: Episodes, ball: Integers, nudges: Floats) -> Bounces:
    """Simulate episode ball[i] under nudges[i], whatever walls it meets."""
    world, start, causes = episodes.setup.world, episodes.position[ball], episodes.causes.take(ball, axis=1)
    causes[0] += nudges
    velocity, wind, kicks = causes[0], causes[1], causes[2:]
    half = world.landing(start, velocity, wind, kicks[:LATER], walls=True)
    end = world.landing(half.position, half.velocity, wind, kicks[LATER:], walls=True)
    met_wall = half.met_wall | end.met_wall
    distance = end.position - start - world.response[0, -1] @ causes
    return Bounces(met_wall * distance, met_wall * (half.velocity - world.response[1, _LATER - 1] @ causes), met_wall)


def _first_below(thresholds: Floats, ball: Integers, nudges: Floats) -> Integers:
    """For each nudge, the flat index of the first threshold below it in its ball's falling column, or of the last."""
    rows, width = thresholds.shape
    place = np.broadcast_to(ball, nudges.shape).copy()
    while rows > 1:
        half, rows = rows // 2, rows - rows // 2
        place += (thresholds[half - 1 :].take(place, mode="clip") >= nudges) * (half * width)
    return place


@lru_cache(maxsize=16)
def _tables(world: World) -> tuple[Floats, Floats, Floats]:
    """What a bounce at each sub-step needs of the world's response. A last row of zeros stands for no bounce."""
    moved, velocity = world.response
    to_threshold = np.hstack([np.ones((_INSTANTS, 1)), -moved]) / moved[:, :1]
    # The velocity at the wall comes from the sub-step's own move, since a kick follows the bounce.
    to_arrival = np.diff(moved, axis=0, prepend=0) * velocity[0, 0] / moved[0, 0]
    rest_of_flight = np.vstack([moved[-2::-1, :2], [0, 0]])
    until_later = np.concatenate([velocity[_LATER - 2 :: -1, 0], [1], np.zeros(_INSTANTS - _LATER)])
    gains = np.column_stack([moved[:, 0], to_arrival[:, 0], rest_of_flight, until_later])
    to_threshold, to_arrival, gains = (np.pad(each, ((0, 1), (0, 0))) for each in (to_threshold, to_arrival, gains))
    return to_threshold, to_arrival, gains.T.copy()


def at_one_wall(episodes: Episodes, side: int, ball: Integers, nudges: Floats) -> tuple[Bounces, Flags]:
    """A single bounce off the far wall (side 1) or the near one (−1), and the flights for which it may not be the last.

    Episode ball[i] gets nudges[:, i], and `ball` is sorted. All is mirrored by `side`, so that the wall lies ahead.
    """
    is_new = np.diff(ball, prepend=-1) > 0
    used, ball = ball[is_new], np.cumsum(is_new) - 1
    causes, nudges = side * episodes.causes.take(used, axis=1), side * nudges
    room = side * ((FAR_WALL if side > 0 else NEAR_WALL) - episodes.position[used])
    to_threshold, to_arrival, gains = _tables(episodes.setup.world)

    # The least nudge that has taken the ball past the wall by each sub-step
    thresholds = to_threshold @ np.vstack([room, causes])
    for earlier, later in pairwise(thresholds[:-1]):
        np.minimum(earlier, later, out=later)
    place = _first_below(thresholds, ball, nudges)
    instant = place // len(used)
    moved_per_nudge, speed_per_nudge, glide, blown, fading = (gain.take(instant, mode="clip") for gain in gains)
    overshoot = moved_per_nudge * (nudges - thresholds.take(place, mode="clip"))
    speed = (to_arrival @ causes).take(place, mode="clip") + speed_per_nudge * nudges
    change = -side * (1 + BOUNCE) * speed
    bounces = Bounces(change * glide - 2 * side * overshoot, change * fading, instant < _INSTANTS)

    # Were every kick to push one way, could the ball come back to this wall, or reach the other?
    wind, kicked = causes[1][ball], np.abs(causes[2:]).sum(axis=0)[ball] * glide
    retreat = BOUNCE * speed * glide
    returns = kicked + np.maximum(wind, 0) * blown > retreat
    crosses = overshoot + retreat + kicked + np.maximum(-wind, 0) * blown > FAR_WALL - NEAR_WALL
    return bounces, returns | crosses
