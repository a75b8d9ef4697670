"""“Be the operator” for a whole class: each phone's own ten balls, and all of them in one plot."""

from functools import lru_cache

import numpy as np

from ...sim import play
from ...sim.arrays import no_progress
from ..page.schema import DEFAULTS
from ..render.frame import Frame, pack
from ..render.readouts import fixed, metres
from ..views.play.frames import coin_verdict, own_verdict, play_block, rolled_scene
from .lecture import MOST_VOTERS, ClassGame

_ENOUGH_FOR_A_LINE = play.BALLS


def seed_of(player: str) -> int:
    return int(player[:8], 16)


@lru_cache(2 * MOST_VOTERS)
def player_block(player: str, nudges: tuple[float, ...]) -> str:
    """The floor and the last ball's result, and none of the plots or verdicts that the lesson's own block holds."""
    frame = play_block(DEFAULTS | {"seed": seed_of(player), "rolls": list(nudges)}, no_progress)["false"]
    aloud = ""  # for a screen reader, which cannot see the wind's arrow
    if len(nudges) < play.BALLS:
        wind = play.winds(seed_of(player))[len(nudges)]
        aloud = (
            f"The wind for ball {len(nudges) + 1} is {fixed(abs(wind))} m/s² to the {'right' if wind > 0 else 'left'}."
        )
    return pack({"false": Frame({**frame.text, "next": aloud}, data=frame.data)})


@lru_cache(2 * MOST_VOTERS)
def _played(player: str, nudges: tuple[float, ...]) -> play.Game:
    return play.operate(nudges, seed_of(player))


def pooled(game: ClassGame) -> play.Game:
    games = [play.operate([]), *(_played(player, tuple(nudges)) for player, nudges in game.rolls.items())]
    fields = ("winds", "nudges", "positions")
    return play.Game(
        games[0].world, *(np.concatenate([getattr(each, name) for each in games], axis=-1) for name in fields)
    )


def _coin_for(own: play.Game) -> play.Game:
    """The coin rolls as many balls as the class did, unless those are too few for a good line."""
    return play.coin_game(count=max(play.COIN_BALLS, len(own.nudges)))


def verdicts(game: ClassGame) -> list[tuple[str, str]]:
    """A headline and a reason for the class's log, and then for the coin's once it has had its turn."""
    own = pooled(game)
    fit = play.fit_line(own.nudges, own.distances) if len(own.nudges) >= _ENOUGH_FOR_A_LINE else None
    if not fit:
        return []
    headline = f"The class’s log says a 1\N{NO-BREAK SPACE}m/s nudge adds {metres(fit[0])}."
    return [(headline, own_verdict(own)[1]), coin_verdict(own, _coin_for(own))] if game.tossed else [(headline, "")]


def class_block(game: ClassGame) -> str:
    own = pooled(game)
    logs = {"the class": own} | ({"the coin": _coin_for(own)} if game.tossed else {})
    scene = rolled_scene(
        {name: (log.nudges, log.distances) for name, log in logs.items()},
        with_lines=game.tossed or len(own.nudges) >= _ENOUGH_FOR_A_LINE,
        truth=own.world if game.tossed else None,
    )
    return pack({"": Frame(plots={"rolled": scene})})
