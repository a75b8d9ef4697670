"""The replay's sentences and descriptions."""

import numpy as np
import pytest
from nudgelab import sim
from support.claims import check, figures_in, label
from support.frames import frames
from support.worlds import WORLDS


def dot_of(log, episode):
    inputs = np.column_stack([np.ones_like(log.velocity), log.velocity])
    return tuple((each - inputs @ np.linalg.lstsq(inputs, each)[0])[episode] for each in (log.nudge, log.distance))


def claims(settings, episode, nudge):
    replay, free = (sim.replay(episode, nudge, **settings | more) for more in ({}, {"walls": False}))
    change, difference, log = np.diff(replay.nudges)[0], np.diff(replay.distances)[0], sim.make_log(**settings)
    slope, mean, sd = sim.analyse(**settings).fits["state"].slope, replay.belief_mean, replay.belief_sd
    causes = {
        f"{cause} # and #": lambda *said, row=row: said == tuple(replay.split[row])
        for row, cause in enumerate(("coast", "nudge", "wind", "kicks", "wall"))
    }
    return causes | {
        "Changing the nudge by # m/s changes the distance by # m": lambda *said: said == (change, difference),
        "a bounce off a wall": (replay.distances != free.distances).any(),
        "The “ignores wind” model has no slope to predict with": slope is None,
        "The “ignores wind” model predicts # m": lambda predicted: predicted == slope * change,
        f"Ball # of the {log.setup.who}’s log, at noise # m/s with # steps watched": lambda *said: (
            said == (episode, log.setup.noise, log.setup.watched)
        ),
        "The log’s dots, with ball # marked at an extra nudge of # m/s and an extra distance of # m": lambda *said: (
            said == (episode, *dot_of(log, episode))
        ),
        "The guess of the wind narrows from 0 ± # to # ± # m/s² over # steps": lambda *said: (
            said == (2 * sd[0], mean[-1], 2 * sd[-1], log.setup.watched)
        ),
        "The real wind is #": lambda wind: wind == replay.wind,
        "There is a wind # m/s²": lambda wind: wind == replay.wind,
        "The logged ball crosses the floor, and is nudged at # m by # m/s": lambda *said: (
            said == (log.position[episode], replay.nudges[0])
        ),
        "Its twin, in the same wind, is nudged by # m/s": lambda said: said == nudge,
        "They end at # m and # m": lambda *said: said == tuple(replay.positions[-1]),
        "Each cause’s part of the distance, for the logged ball and its twin. In metres": True,
    }


@pytest.mark.parametrize("world", WORLDS[::2], ids=label)
@pytest.mark.parametrize("log", [{}, {"who": "coin", "noise": 0}, {"noise": 1.5, "watched": 16}], ids=label)
def test_every_sentence(log, world):
    block = frames("replay", episode=29, **log | world)
    for nudge in (-3, 1, 3):
        frame, true_of_it = block[str(nudge)], claims(log | world, 29, nudge)
        for words in (frame.text["verdict"], frame.text["caption"], *frame.about.values()):
            check(words, true_of_it)


def test_an_episode_beyond_the_dots_drawn_has_its_marker():
    (marker,) = frames("replay", episode=2500, episodes=3000)["1"].plots["picker"]["layers"]["marks"]
    assert (marker["x"][0], marker["y"][0]) == pytest.approx(dot_of(sim.make_log(episodes=3000), 2500), abs=1e-6)


@pytest.mark.parametrize("settings", [{}, {"watched": 16}, {"cancel": -0.5}, {"who": "coin", "noise": 0}], ids=label)
def test_the_mean_difference_is_set_beside_free_flight_and_the_model(settings):
    text, log = frames("replay", episode=0, **settings)["1"].text, sim.make_log(**settings)
    effect, slope = (
        (log.replay(1).distance - log.replay(0).distance).mean(),
        sim.analyse(**settings).fits["state"].slope,
    )
    assert figures_in(text["average_effect"]) == [effect]
    assert figures_in(text.get("average_note", "")) == ([sim.TRUE_EFFECT] if effect < 1.43 else [])
    if slope is not None:
        assert figures_in(text["average_miss"]) == [effect - slope]
        assert ("more" in text["average_side"]) == (slope > effect)
