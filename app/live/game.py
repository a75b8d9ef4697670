"""“Be the operator” for a whole class: each phone's own ten balls, and all of them in one plot."""

from dataclasses import asdict
from functools import lru_cache

import numpy as np

from ...sim import play
from ...sim.arrays import no_progress
from ...sim.world import cached_world
from ..lessons.readouts import fixed, metres
from ..render.frame import Frame, pack
from ..settings.parameters import Values
from ..views.play import coin_verdict, own_verdict, play_block, rolled_scene
from .lecture import MOST_VOTERS, ClassGame, WorldSettings

_ENOUGH_FOR_A_LINE = play.BALLS


def world_in(values: Values) -> WorldSettings:
    return WorldSettings(values["friction"], values["gust"], values["walls"])


def seed_of(player: str) -> int:
    return int(player[:8], 16)


@lru_cache(2 * MOST_VOTERS)
def player_block(player: str, nudges: tuple[float, ...], world: WorldSettings) -> str:
    """The floor and the last ball's result, and none of the plots or verdicts that the lesson's own block holds."""
    frame = play_block(asdict(world) | {"seed": seed_of(player), "rolls": list(nudges)}, no_progress)["false"]
    aloud = ""  # for a screen reader, which cannot see the wind's arrow
    if len(nudges) < play.BALLS:
        wind = play.winds(seed_of(player), world=cached_world(world.friction, world.gust))[len(nudges)]
        aloud = (
            f"The wind for ball {len(nudges) + 1} is {fixed(abs(wind))} m/s² to the {'right' if wind > 0 else 'left'}."
        )
    return pack({"false": Frame({**frame.text, "next": aloud}, data=frame.data)})


@lru_cache(2 * MOST_VOTERS)
def _played(seed: int, nudges: tuple[float, ...], world: WorldSettings) -> play.Game:
    return play.operate(nudges, seed, cached_world(world.friction, world.gust), world.walls)


def pooled(game: ClassGame) -> play.Game:
    no_balls = _played(0, (), game.world)
    games = [no_balls, *(_played(seed_of(player), tuple(nudges), game.world) for player, nudges in game.rolls.items())]
    fields = ("winds", "nudges", "positions")
    return play.Game(no_balls.world, *(np.concatenate([getattr(each, name) for each in games], -1) for name in fields))


def _coin_for(own: play.Game, walls: bool) -> play.Game:
    """The coin rolls as many balls as the class did, unless those are too few for a good line."""
    return play.coin_game(count=max(play.COIN_BALLS, len(own.nudges)), world=own.world, walls=walls)


def verdicts(game: ClassGame) -> list[tuple[str, str]]:
    """A headline and a reason for the class's log, and then for the coin's once it has had its turn."""
    own = pooled(game)
    fit = play.fit_line(own.nudges, own.distances) if len(own.nudges) >= _ENOUGH_FOR_A_LINE else None
    if not fit:
        return []
    headline = f"The class’s log says a 1\N{NO-BREAK SPACE}m/s nudge adds {metres(fit[0])}."
    if not game.tossed:
        return [(headline, "")]
    walls = game.world.walls
    return [(headline, own_verdict(own)[1]), coin_verdict(own, _coin_for(own, walls), walls)]


def class_block(game: ClassGame) -> str:
    own = pooled(game)
    logs = {"the class": own}
    if game.tossed:
        logs["the coin"] = _coin_for(own, game.world.walls)
    scene = rolled_scene(
        {name: (log.nudges, log.distances) for name, log in logs.items()},
        with_lines=game.tossed or len(own.nudges) >= _ENOUGH_FOR_A_LINE,
        truth=own.world if game.tossed else None,
    )
    return pack({"": Frame(plots={"rolled": scene})})
