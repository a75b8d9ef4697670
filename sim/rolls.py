"""A few episodes followed sub-step by sub-step, for drawing them in motion."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from .arrays import Floats, Frozen
from .checks import as_numbers, refuse, require_list, require_whole
from .episodes import LAUNCH_POSITION, Episodes, make_episodes
from .outcomes import undisturbed_distance
from .setup import LogSetup, noise_levels
from .world import SUBSTEP


@dataclass(frozen=True, eq=False)
class Rolls(Frozen):
    """Each episode under each level of nudges."""

    wind: Floats  # (episodes,)
    position: Floats  # (episodes,), just before the nudge
    velocity: Floats  # (episodes,), just before the nudge
    dice: Floats  # (episodes,), the random part of the logged nudge
    nudges: Floats  # (levels, episodes)
    times: Floats  # (instants,), in seconds from the nudge
    positions: Floats  # (instants, levels, episodes), from the launch on
    distances: Floats  # (levels, episodes)
    calm_end: Floats  # (episodes,), where the ball would end with no nudge and, from then on, no wind


def roll_out(seen: Episodes, nudges: Floats) -> Rolls:
    world, walls, levels = seen.setup.world, seen.setup.walls, len(nudges)
    before = world.path(LAUNCH_POSITION, seen.launch_velocity, seen.wind, seen.kicks_before, walls)
    before = np.vstack([np.full_like(seen.wind, LAUNCH_POSITION), before])
    position, wind, kicks = (np.tile(each, levels) for each in (seen.position, seen.wind, seen.kicks_after))
    after = world.path(position, (seen.velocity + nudges).ravel(), wind, kicks, walls).reshape(-1, *nudges.shape)
    return Rolls(
        wind=seen.wind,
        position=seen.position,
        velocity=seen.velocity,
        dice=seen.dice,
        nudges=nudges,
        times=np.arange(1 - len(before), len(after) + 1) * SUBSTEP,
        positions=np.concatenate([before[:, None].repeat(levels, axis=1), after]),
        distances=after[-1] - seen.position,
        calm_end=seen.position + undisturbed_distance(seen),
    )


def rolls(numbers: Any, nudges: ArrayLike | None = None, *, noises: ArrayLike | None = None, **settings: Any) -> Rolls:
    """Roll the log's episodes with these numbers, under `nudges` of shape (levels, episodes).

    Without `nudges` they get the logged ones: one level for each of `noises`, or one at the settings' noise.
    """
    setup = LogSetup(**settings)
    require_list("numbers", numbers, 0)
    if not len(numbers):
        refuse("numbers", "a list of one or more episodes", numbers)
    for number in numbers:
        require_whole("each of numbers", number, 0, setup.episodes - 1)
    seen = make_episodes(setup, np.array(list(numbers), dtype=np.int64))
    if nudges is None:
        nudges = seen.logged_nudges(setup.noise if noises is None else noise_levels(noises))
    elif noises is not None:
        refuse("noises", "left out when nudges are given", noises)
    chosen = np.atleast_2d(as_numbers("nudges", nudges))
    if chosen.ndim > 2 or not chosen.size or chosen.shape[1] not in (1, len(numbers)):
        raise ValueError(f"nudges must have shape (levels, {len(numbers)}), not {chosen.shape}")
    return roll_out(seen, np.broadcast_to(chosen, (len(chosen), len(numbers))))
