"""Be the operator: what it tells each kind of player."""

import numpy as np
import pytest
from nudgelab import sim
from nudgelab.sim import play
from support.claims import figures_in, label
from support.frames import frames

PLAYERS = {  # each one's nudge in a wind
    "careful": lambda wind: -1.125 * wind,
    "contrary": lambda wind: wind,
    "idle": lambda wind: 0 * wind,
    "careless": lambda wind: np.abs(wind) - 0.4,
}
WORLDS = [
    {},
    {"seed": 999_999, "friction": 0.7},
    {"seed": 3, "gust": 0.5, "friction": 0.2},
    {"gust": 0.6, "walls": False},
]


@pytest.mark.parametrize("settings", WORLDS, ids=label)
@pytest.mark.parametrize("player", PLAYERS)
def test_what_is_said_of_a_game_holds_in_its_world(player, settings):
    setup = sim.LogSetup(**settings)
    world, seed = setup.world, setup.seed
    nudges = np.clip(np.round(20 * PLAYERS[player](play.winds(seed, world=world))) / 20, -1.2, 1.2)
    own, coin = play.operate(nudges, seed, world, setup.walls), play.coin_game(seed, world=world, walls=setup.walls)
    block = frames("play", rolls=nudges.tolist(), **settings)
    mine, tossed = block["false"].text, block["true"].text

    together = np.cov(own.nudges, own.winds)[0, 1]
    assert ("against the wind" in mine["reason"]) == (player == "careful") == (together < -0.02)
    assert ("with the wind" in mine["reason"]) == (player == "contrary") == (together > 0.02)
    if player != "idle":
        assert figures_in(mine["headline"]) == [1, np.polyfit(own.nudges, own.distances, 1)[0]]

    walls = setup.walls and "Really" in tossed["headline"]
    gains = (
        play.operate(np.ones(60), seed, world, walls).distances - play.operate([0] * 60, seed, world, walls).distances
    )
    assert figures_in(tossed["headline"]) == [np.polyfit(coin.nudges, coin.distances, 1)[0], 1, gains.mean()]
    assert gains.mean() == pytest.approx(sim.analyse(**settings).true_effect, abs=0.005)
    assert figures_in(tossed["reason"]) == [np.sqrt(np.mean(each.misses**2)) for each in (coin, own)]


def test_the_winds_part_is_told_even_if_the_nudges_follow_it_loosely():
    settings = {"seed": 528246, "gust": 0.55, "friction": 0.3}
    nudges, world = [-0.55, -0.1, -0.75, 1.2, 0.9, 0.65, 0.65, 0.6, 0.2, -0.65], sim.LogSetup(**settings).world
    windy, calm = (play.operate(nudges, 528246, each, walls=False) for each in (world, sim.World(friction=0.3, gust=0)))
    reason = frames("play", rolls=nudges, **settings)["false"].text["reason"]
    assert "raises" in reason and figures_in(reason) == [np.polyfit(nudges, windy.distances - calm.distances, 1)[0]]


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
