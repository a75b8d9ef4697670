"""A log as data: its columns, a policy of the user's own, other nudges, and the notebook."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from nudgelab import sim
from nudgelab.sim.episodes import SEE_EXAM, make_episodes
from nudgelab.sim.log import EPISODES_AT_ONCE, make_logs
from nudgelab.sim.outcomes import Outcomes
from numpy.testing import assert_allclose
from pytest import approx

WORLD = {"friction": 0.25, "gust": 0.5, "cancel": 0.6, "noise": 0.9, "seed": 3}


def test_logs_that_share_their_episodes_are_those_made_alone():
    noises, settings = [0, 0.4, 1.5], WORLD | {"episodes": EPISODES_AT_ONCE + 5}
    for noise, log in zip(noises, make_logs(noises, **settings), strict=True):
        alone = sim.make_log(**settings | {"noise": noise})
        assert log.setup == alone.setup
        assert_allclose(list(log.columns().values()), list(alone.columns().values()), rtol=0, atol=1e-11)


def test_the_columns_make_a_data_frame():
    log = sim.make_log(**WORLD)
    frame = pd.DataFrame(log.columns())
    assert list(frame) == ["position", "velocity", "belief", "wind", "nudge", "distance", "dice", "later_velocity"]
    assert_allclose(frame.nudge, frame.dice - log.setup.compensation * frame.wind, atol=1e-12)
    frame.loc[0, "nudge"] = 99
    assert log.nudge[0] != 99


def test_the_operator_written_as_a_policy_gives_the_operators_results_without_the_formulas():
    compensation = sim.LogSetup(**WORLD).compensation
    own = sim.analyse(policy=lambda seen: seen.dice - compensation * seen.wind, who="coin", **WORLD).readouts()
    formulas = dict.fromkeys(
        ["free_share", "gap_wind", "gap_walls", "gap_chance", *(f"closed_form_{model}" for model in sim.MODELS)]
    )
    assert own == approx(sim.analyse(**WORLD).readouts() | formulas, abs=1e-8)


def test_a_policy_nudges_the_log_and_the_see_exam_exactly_as_it_says():
    def policy(seen):
        return np.where(seen.belief + seen.dice > 0, -1.0, 2 - seen.position)

    log, fit = sim.make_log(policy=policy, **WORLD), sim.analyse(policy=policy, **WORLD).fits["state"]
    assert_allclose(log.nudge, policy(log))
    line = np.linalg.lstsq(np.column_stack([np.ones(1000), log.velocity, log.nudge]), log.distance)[0]
    exam = make_episodes(log.setup, np.arange(400), SEE_EXAM)
    misses = Outcomes(exam, policy(exam)[None]).distance - line @ [np.ones(400), exam.velocity, policy(exam)]
    assert (fit.slope, fit.see_error) == approx((line[-1], np.sqrt(np.mean(misses**2))))


def test_a_policy_that_never_varies_has_no_slope():
    assert sim.analyse(policy=lambda seen: 0.5).fits["state"].slope is None


def test_a_whole_log_replays_under_other_nudges():
    settings = WORLD | {"episodes": EPISODES_AT_ONCE + 50}
    log = sim.make_log(**settings)
    assert_allclose([*log.replay(log.nudge).columns().values()], [*log.columns().values()])
    assert np.mean(log.replay(1).distance - log.replay(0).distance) == approx(sim.average_effect(**settings))
    by_policy, by_array = log.replay(lambda seen: 3 * seen.wind), log.replay(3 * log.wind)
    assert_allclose(by_policy.distance, by_array.distance)
    last = len(log.wind) - 1
    assert by_array.distance[last] == approx(sim.replay(last, 3 * log.wind[last], **settings).distances[1])


@pytest.mark.parametrize("walls", [True, False])
def test_rolls_are_the_logs_episodes_in_motion(walls):
    settings, numbers = WORLD | {"walls": walls, "watched": 16}, [7, 0, 999, *range(20, 40)]
    log, rolls = sim.make_log(**settings), sim.rolls(numbers, **settings)
    for name in "wind", "position", "velocity", "dice":
        assert_allclose(getattr(rolls, name), getattr(log, name)[numbers])
    assert_allclose([rolls.nudges[0], rolls.distances[0]], [log.nudge[numbers], log.distance[numbers]], atol=1e-11)
    assert rolls.positions.shape == (181, 1, len(numbers))
    assert_allclose(rolls.times, np.linspace(-1.6, 2, 181), atol=1e-12)
    assert_allclose(rolls.positions[[0, 80], 0], [np.full(len(numbers), 0.5), rolls.position])
    assert (rolls.positions.max() <= 7.9) == walls


def test_rolls_take_levels_of_nudges_or_of_noise():
    log, nudges = sim.make_log(**WORLD), np.array([[-3, 0.5], [4, 1]])
    expected = [[log.replay(nudge).distance[episode] for episode, nudge in enumerate(row)] for row in nudges]
    assert_allclose(sim.rolls([0, 1], nudges, **WORLD).distances, expected)
    assert_allclose(sim.rolls([0, 1], noises=[0, 0.9], **WORLD).nudges, [(log.nudge - log.dice)[:2], log.nudge[:2]])


def test_a_perfect_operator_ends_where_a_calm_ball_would_and_the_miss_is_the_logs_cost():
    perfect, noisy = (sim.rolls(range(50), noise=noise, episodes=50, friction=0.5) for noise in (0, 1.5))
    assert_allclose(perfect.positions[-1, 0], perfect.calm_end)
    miss = noisy.positions[-1, 0] - noisy.calm_end
    assert np.sqrt(np.mean(miss**2)) == approx(sim.analyse(noise=1.5, episodes=50, friction=0.5).log_cost)


def test_the_calm_path_reaches_the_wall_and_ends_at_the_calm_outcome():
    path = sim.calm_path([0, 3])
    assert path.shape == (101, 2)
    assert path[:, 0] == approx(3.6 + 1.6 * (1 - np.exp(-0.35 * np.linspace(0, 2, 101))) / 0.35)
    assert (path[:, 1].max(), path[-1, 1]) == approx((7.9, 3.6 + 2.21), abs=0.04)
    assert sim.calm_path(3).shape == (101,)


def test_the_notebook_runs_and_bears_out_what_it_says():
    notebook, found = json.loads((Path(__file__).parents[2] / "docs/notebook.ipynb").read_text(encoding="utf-8")), {}
    for cell in notebook["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), found)
    truth, readouts = found["truth"], sim.analyse(**found["settings"]).readouts()
    assert (found["plain"], found["instrumented"]) == approx((readouts["slope_state"], readouts["slope_instrument"]))
    assert found["plain"] < truth - 0.15
    assert (found["instrumented"], found["weighted"], found["replayed"]) == approx((truth,) * 3, abs=0.03)
    assert found["quiet_weighted"] < truth / 2
    assert found["effective_share"](found["weights"]) > 0.5 > 0.1 > found["effective_share"](found["quiet_weights"])
