"""Be the operator: a student nudges ten balls against the wind, and then a coin nudges for her."""

from typing import Any

import numpy as np
import param

from ....sim import play
from ....sim.arrays import Progress, rms
from ....sim.play import BALLS, HARDEST
from ....sim.world import FAR_WALL, NEAR_WALL, STEP, SUBSTEPS, World, cached_world
from ...lessons.gap import NOTABLE, amount, shifts
from ...lessons.readouts import counted, fixed, metres
from ...render.courtyard import Roll, roll, waiting, wind_of_roll
from ...render.frame import Block, Frame
from ...render.scene import End, covering, end_labels, line, marks, scene
from ...render.section import Part, PlotLayout, Section, Work
from ...settings.parameters import Nudges, Role, Stepped, Values, about
from ...settings.rules import Reset
from ..log.scenes import series_end, series_line

_X_SPAN, _Y_SPAN = (-1.3, 1.3), (0.0, 6.0)
_COIN_BALLS_SHOWN = 6
_FOLLOWS_THE_WIND = 0.5  # correlation
_HARDLY_VARIED = 0.05  # m/s, as a standard deviation
_WORLD = ("seed", "gust", "friction", "walls")


def _result(game: play.Game, ball: int) -> str:
    miss = float(game.misses[ball])
    return (
        "right at the flag" if abs(miss) < 0.1 else f"{metres(abs(miss))} {'past' if miss > 0 else 'short of'} the flag"
    )


def _rolled(game: play.Game, ball: int, caption: str) -> Roll:
    path, nudge = game.positions[::SUBSTEPS, ball], float(game.nudges[ball])
    return roll(path, STEP, play.START, path[-1], nudge, caption, flag=game.flag) | {
        "dot": [nudge, path[-1] - play.START]
    }


def _on_the_floor(balls: list[Roll], winds: Any, world: World, loop: bool = False) -> dict[str, Any]:
    return {"rolls": balls, "winds": [wind_of_roll(float(wind), world) for wind in winds], "loop": loop}


def _own_turn(game: play.Game, seed: int) -> dict[str, Any]:
    """The ball just nudged, and then the next, waiting."""
    done, winds = len(game.nudges), play.winds(seed, world=game.world)
    balls = [_rolled(game, done - 1, f"Ball {done} of {play.BALLS}.")] if done else []
    if done < play.BALLS:
        caption = f"Ball {done + 1} of {play.BALLS}. The wind blows {'right' if winds[done] > 0 else 'left'}."
        last = {"last": play.START + float(game.distances[-1])} if done else {}
        balls.append(waiting(play.START, caption, flag=game.flag, **last) | {"follows": "push"})
    return _on_the_floor(balls, winds[max(0, done - 1) : done + 1], game.world)


def rolled_scene(
    games: dict[str, tuple[Any, Any]], with_lines: bool = True, truth: World | None = None
) -> dict[str, Any]:
    """`games` maps a label to nudges and distances: first the operators', and then perhaps the coin's."""
    pieces, ends, slopes = [], [], []
    # The coin's line is the answer, and the operator's is the puzzle.
    styles = [("purple", "circle", "solid", ""), ("cyan", "square", "dotdash", "answers")]
    for (name, (x, y)), (colour, marker, dash, when) in zip(games.items(), styles, strict=False):
        many = len(x) > 2 * play.BALLS
        pieces.append(marks(x, y, colour, marker=marker, size=6 if many else 11, alpha=0.35 if many else 0.8))
        if with_lines and (fit := play.fit_line(x, y)):
            pieces.append(line(_X_SPAN, np.polyval(fit, _X_SPAN), colour, width=3, dash=dash, when=when))
            ends.append(End(float(np.polyval(fit, _X_SPAN[1])), name, colour, when))
            slopes.append(f"{name} {fixed(fit[0])}")
    if truth:
        calm = truth.nudge_gain * (play.SPEED + np.array(_X_SPAN))
        pieces.append(series_line("truth", _X_SPAN, calm, when="answers"))
        ends.append(series_end("truth", calm[1], "answers"))
    about = f"Distance against nudge for {counted(sum(len(x) for x, _ in games.values()), 'ball')}."
    more = {"answers": f"Slopes: {', '.join(slopes)}." if slopes else ""}
    y_span = covering(_Y_SPAN, *(distances for _, distances in games.values()), step=1)
    return scene(_X_SPAN, y_span, pieces + end_labels(ends, _X_SPAN[1], y_span), about, more)


def own_verdict(game: play.Game) -> tuple[str, str]:
    if (fit := play.fit_line(game.nudges, game.distances)) is None:
        return (
            "Your log cannot say what a nudge does.",
            "You gave every ball the same nudge, so there is nothing to compare.",
        )
    headline = f"Your log says a 1\N{NO-BREAK SPACE}m/s nudge adds {metres(fit[0])}."
    together = np.corrcoef(game.nudges, game.winds)[0, 1]
    if together < -_FOLLOWS_THE_WIND:
        return headline, (
            "Yet you have just felt a nudge push the ball along. "
            "You nudged against the wind, so the two worked against each other, "
            "and the log shows only what was left."
        )
    if together > _FOLLOWS_THE_WIND:
        credit = f"your nudges get the credit for {amount(game.wind_bias)} of its push"
        return headline, f"You nudged with the wind, so {credit}."
    if game.nudges.std() < _HARDLY_VARIED:
        return headline, "But your nudges hardly varied, so the wind and the kicks drown out what they did."
    reason = "Your nudges did not follow the wind closely."
    if abs(game.wind_bias) >= NOTABLE:
        reason += f" Even so, {shifts(game.wind_bias, 'the wind')}."
    return headline, f"{reason} Start again, aim for the flag, and see what changes."


def _can_reach_a_wall(game: play.Game) -> bool:
    """Under the hardest nudge in the strongest wind, either way."""
    reach = game.world.nudge_gain * play.HARDEST + game.world.wind_gain * np.abs(game.winds).max()
    return game.flag + reach > FAR_WALL or game.flag - reach < NEAR_WALL


def coin_verdict(own: play.Game, coin: play.Game, walls: bool = True) -> tuple[str, str]:
    slope, _ = play.fit_line(coin.nudges, coin.distances) or (None, None)
    really, astray = "Really", "chance"
    if walls and _can_reach_a_wall(coin):
        really, astray = "Away from the walls", "chance and bounces"
    truth = f"{really} a 1\N{NO-BREAK SPACE}m/s nudge adds {metres(coin.world.nudge_gain)}."
    return (
        f"The coin’s log says {metres(slope)}. {truth}",
        f"The coin typically misses the flag by {metres(float(rms(coin.misses)))}, and you by "
        f"{metres(float(rms(own.misses)))}. The coin ignores the wind, so only {astray} can lead its line astray.",
    )


def play_block(values: Values, progress: Progress) -> Block:
    seed, world, walls = values["seed"], cached_world(values["friction"], values["gust"]), values["walls"]
    own = play.operate(values["rolls"], seed, world, walls)
    done, games = len(own.nudges), {"you": (own.nudges, own.distances)}
    text = {"last": f"Ball {done} ended {_result(own, done - 1)}." if done else ""}
    if done < play.BALLS:
        frame = Frame(text, {"rolled": rolled_scene(games, with_lines=False)}, data=_own_turn(own, seed))
        return {"false": frame, "true": frame}

    def verdict(words: tuple[str, str]) -> dict[str, Frame]:
        return {"answers": Frame(dict(zip(("headline", "reason"), words, strict=True)))}

    coin, shown = play.coin_game(seed, world=world, walls=walls), range(_COIN_BALLS_SHOWN)
    both = rolled_scene(games | {"the coin": (coin.nudges, coin.distances)}, truth=world)
    tosses = [_rolled(coin, ball, "The coin takes no notice of the wind.") for ball in shown]
    floor = _on_the_floor(tosses, coin.winds[shown], world, loop=True)
    return {
        "false": Frame(
            text, {"rolled": rolled_scene(games)}, data=_own_turn(own, seed), when=verdict(own_verdict(own))
        ),
        "true": Frame({}, {"rolled": both}, data=floor, when=verdict(coin_verdict(own, coin, walls))),
    }


class Settings(param.Parameterized):
    rolls = Nudges(
        most=BALLS,
        limit=HARDEST,
        label="Your balls",
        doc="The nudges that a student gave as the operator",
        metadata=about(Role.WORK | Role.NEEDS_FIT),
    )
    push = Stepped(
        0.0,
        bounds=(-HARDEST, HARDEST),
        step=0.05,
        unit="m/s",
        label="Your nudge",
        doc="Her nudge for the next ball",
        metadata=about(Role.SOLUTION),
    )
    tossed = param.Boolean(
        default=False, label="The coin’s turn", doc="Whether the coin has nudged for her", metadata=about(Role.SOLUTION)
    )


SECTION = Section(
    "play",
    "Be the operator",
    position=11,
    card="log",
    views=("play",),
    height=900,
    needs_python=True,
    settings=Settings,
    work={"rolls": Work("ball", _WORLD)},
    rules=[*(Reset(name, {"rolls": []}) for name in _WORLD), Reset("rolls", {"push": 0.0, "tossed": False})],
    flags={"all-rolled": [f"rolls.length={BALLS}"]},
    opened_by=("rolls", []),
    parts={"play": Part(play_block, (*_WORLD, "rolls"), "tossed")},
    inner_plots={"rolled": PlotLayout("Your log", "nudge (m/s)", "distance in 2 s (m)", "lines marks labels")},
    facts={"balls": BALLS},
)
