"""Be the operator: what it tells each kind of player."""

import numpy as np
import pytest
from nudgelab import sim
from nudgelab.sim import play
from support.claims import check
from support.frames import frames

PLAYERS = {  # each one's nudge in a wind, and words of her verdict
    "careful": (lambda wind: -1.125 * wind, "just felt"),
    "timid": (lambda wind: -0.5 * wind, "just felt"),
    "contrary": (lambda wind: wind, "too much"),
    "idle": (lambda wind: 0 * wind, "same nudge"),
    "careless": (lambda wind: np.abs(wind) - 0.4, "did not follow"),
}


def claims(own, coin):
    slopes = [
        None if np.ptp(each.nudges) == 0 else np.polyfit(each.nudges, each.distances, 1)[0] for each in (own, coin)
    ]
    together, last = np.cov(own.nudges, own.winds)[0, 1], own.misses[-1]
    return {
        "Ball 10 ended right at the flag": abs(last) < 0.1,
        "Ball 10 ended # m past the flag": lambda miss: miss == last,
        "Ball 10 ended # m short of the flag": lambda miss: miss == -last,
        "Your log cannot say what a nudge does. You gave every ball the same nudge, so there is nothing to compare": (
            slopes[0] is None
        ),
        "Your log says a 1 m/s nudge adds # m": lambda said: said == slopes[0],
        "Yet you have just felt a nudge push the ball along. "
        "You nudged against the wind, so the two worked against each other, "
        "and the log shows only what was left": lambda: together < 0 and slopes[0] < sim.TRUE_EFFECT,
        "That is too much. You nudged with the wind, so your nudges get the credit for its push": lambda: (
            together > 0 and slopes[0] > sim.TRUE_EFFECT
        ),
        "Your nudges did not follow the wind closely. Start again, aim for the flag, and see what changes": (
            abs(together) < 0.02
        ),
        "The coin’s log says # m. Really a 1 m/s nudge adds # m": lambda *said: said == (slopes[1], sim.TRUE_EFFECT),
        "The coin typically misses the flag by # m, and you by # m": lambda *said: (
            said == tuple(np.sqrt(np.mean(each.misses**2)) for each in (coin, own))
        ),
        "But the coin ignores the wind, so only chance can lead its line astray": True,
        "Distance against nudge for # balls": lambda count: count in (10, 70),
        "you #": lambda said: said == slopes[0],
        "the coin #": lambda said: said == slopes[1],
        "Slopes": True,
    }


@pytest.mark.parametrize("seed", [0, 3, 999_999])
@pytest.mark.parametrize("player", PLAYERS)
def test_every_sentence(player, seed):
    policy, moral = PLAYERS[player]
    nudges = (np.round(20 * policy(play.winds(seed))) / 20).tolist()
    block, true_of_it = (
        frames("play", rolls=nudges, seed=seed),
        claims(play.operate(nudges, seed), play.coin_game(seed)),
    )
    assert moral in block["false"].text["reason"]
    for frame in block.values():
        check(" ".join(frame.text.get(name, "") for name in ("last", "headline", "reason")), true_of_it)
        check(frame.about["rolled"], true_of_it)


def test_a_careful_operator_learns_that_nudging_does_almost_nothing_and_the_coin_does_not():
    own, coin = play.operate(-1.125 * play.winds()), play.coin_game()
    assert abs(play.fit_line(own.nudges, own.distances)[0]) < 0.2
    assert play.fit_line(coin.nudges, coin.distances)[0] == pytest.approx(sim.TRUE_EFFECT, abs=0.15)


def test_the_game_obeys_the_worlds_formula_and_earlier_balls_never_change():
    world, game = sim.World(), play.coin_game(seed=2, count=2000)
    kicks = game.distances - world.nudge_gain * (play.SPEED + game.nudges) - world.wind_gain * game.winds
    assert abs(kicks.mean()) < 0.01 and 0.1 < kicks.std() < 0.14
    assert np.array_equal(play.operate(game.nudges[:3], seed=2).distances, game.distances[:3])


def test_the_next_ball_waits_with_its_wind_showing():
    data = frames("play", rolls=[0.5])["false"].data
    assert ["path" in roll for roll in data["rolls"]] == [True, False]
    assert [np.sign(wind["places"]["gust"]) for wind in data["winds"]] == np.sign(play.winds()[:2]).tolist()
