"""The lesson's own figures, which course pages quote beside the widget."""

import json
from pathlib import Path

import numpy as np
import pytest
from nudgelab import sim
from nudgelab.sim import calm, network, streams
from nudgelab.sim.episodes import make_episodes
from nudgelab.sim.outcomes import Outcomes
from nudgelab.sim.world import LESSON_WORLD
from pytest import approx

LESSON = json.loads((Path(__file__).parents[1] / "data/lesson-readouts.json").read_text())
STEPS = LESSON["intermediate"]
# Training amplifies rounding, so a figure after spending can differ by hundredths between processors.
DRIFT = 0.05


def name_of(row):
    return "-".join(map(str, row["settings"].values()))


def shown(figure):
    """Matches whatever rounds to this figure."""
    return approx(float(figure), abs=0.5 * 10 ** -len(figure.partition(".")[2]))


@pytest.mark.parametrize("row", LESSON["log"], ids=name_of)
def test_log_rows(row):
    readouts = sim.analyse(**row["settings"]).readouts()
    assert {name: readouts[name] for name in row["readouts"]} == approx(row["readouts"], abs=1e-8)


@pytest.mark.parametrize("row", LESSON["ensemble"], ids=name_of)
def test_ensemble_rows(row):
    readouts = sim.spend(["random", "disagreement"], **row["settings"]).readouts()
    assert {name: readouts[name] for name in row["readouts"]} == approx(row["readouts"], abs=0.005)


def test_first_draws_and_gains():
    assert streams.uniform(7, np.arange(1, 5)).tolist() == STEPS["stream_7_first_uniforms"]
    gains = {
        "B": sim.TRUE_EFFECT,
        "C": LESSON_WORLD.wind_gain,
        "kappa": sim.LogSetup().compensation,
        "c": LESSON_WORLD.wind_per_step,
    }
    assert gains == approx(STEPS["gains"], abs=1e-12)


def test_first_episode():
    seen = make_episodes(sim.LogSetup(), np.array([0]))
    moved = Outcomes(seen, np.array([[0.0], [4.0]])).distance
    values = {name: getattr(seen, name) for name in ("launch_velocity", "wind", "fiat_nudge")} | {
        "habit": seen.unit_dice
    }
    values |= {"x_after_4_steps": seen.position, "v_after_4_steps": seen.velocity, "belief_after_4_steps": seen.belief}
    values |= {"moved_with_nudge_0": moved[0], "moved_with_nudge_4": moved[1]}
    assert {name: value.item() for name, value in values.items()} == approx(STEPS["first_episode_of_log_7"], abs=1e-12)


def test_first_ensemble_step_by_step():
    expected, spending = STEPS["ensemble_seed_2_range_0.8"], sim.spend(["disagreement"], rounds=2)
    untrained = 4 * network.predict(network.initial(np.array([21])), np.array([1.0])).item()
    assert spending.first.nudges == approx(expected["first_nudges"], abs=1e-12)
    assert streams.index_below(12, 200, np.arange(1, 13)).tolist() == expected["member_0_rows"]
    assert untrained == approx(expected["member_0_untrained_distance_at_3"], abs=1e-12)
    assert spending.first.members[:, -1] == approx(expected["members_distance_at_3"], abs=0.005)
    assert spending.after["disagreement"].nudges[12:] == approx(expected["disagreement_picks_two_rounds"], abs=1e-12)


@pytest.mark.parametrize(
    ("settings", "figures"),
    [
        ({}, {"slope_state": "0.13", "slope_belief": "0.43", "slope_wind": "1.47", "closed_form_state": "0.13"}),
        ({}, {"unexplained_state": "0.86", "unexplained_belief": "0.21", "log_cost": "0.15", "true_effect": "1.44"}),
        ({}, {"see_error_state": "0.18", "do_error_state": "0.92", "do_error_wind": "0.12"}),
        ({"noise": 0}, {"slope_state": "-0.02", "slope_wind": None}),
        ({"noise": 0.35}, {"slope_state": "0.81", "closed_form_state": "0.80", "log_cost": "0.52"}),
        ({"noise": 1}, {"slope_state": "1.28", "closed_form_state": "1.31", "log_cost": "1.45", "wall_share": "0.018"}),
        ({"noise": 1, "walls": False}, {"slope_state": "1.31"}),
        ({"who": "coin", "noise": 0.5}, {"slope_state": "1.42", "log_cost": "0.88"}),
        ({"who": "coin", "noise": 0.5}, {"see_error_state": "0.49", "do_error_state": "0.48"}),
        ({"watched": 1}, {"unexplained_belief": "0.51"}),
        ({"watched": 12}, {"slope_state": "0.30", "slope_belief": "0.76"}),
        ({"watched": 12}, {"unexplained_state": "0.34", "unexplained_belief": "0.08"}),
    ],
)
def test_quoted_log_figures(settings, figures):
    readouts = sim.analyse(**settings).readouts()
    assert {name: readouts[name] for name in figures} == {name: text and shown(text) for name, text in figures.items()}


@pytest.mark.parametrize(
    ("settings", "figures"),
    [
        ({}, {"wall_nudge": "1.39", "outcome_at_limit": "2.21", "worst_first": "3.45"}),
        ({}, {"error_inside": "0.016", "error_beyond": "1.25", "spread_inside": "0.012", "spread_beyond": "0.086"}),
        ({}, {"planner_nudge": "3.00", "planner_promise": "5.67", "planner_spread": "0.17", "planner_outcome": "2.21"}),
        ({"log_range": 2.0}, {"worst_first": "1.90", "error_inside": "0.22"}),
        ({"log_range": 2.0, "first_nudges": 80}, {"error_inside": "0.08"}),
        ({"rounds": 2}, {"worst_random": "2.44", "worst_disagreement": "0.81"}),
    ],
)
def test_quoted_ensemble_figures(settings, figures):
    readouts = sim.spend(**settings).readouts()
    assert {name: readouts[name] for name in figures} == {name: shown(text) for name, text in figures.items()}


def test_quoted_replays_and_bootstrap():
    effect, refits = sim.average_effect(), sim.bootstrap(sim.make_log()).readouts()
    assert effect == shown("1.44")
    assert effect - sim.analyse().fits["state"].slope == shown("1.30")
    assert refits["bootstrap_spread"] == shown("0.019")
    assert sim.TRUE_EFFECT - refits["bootstrap_mean"] == shown("1.31")


def test_quoted_study():
    readouts = sim.study(["random", "disagreement"]).readouts()
    expected = {"worst_random": 1.97, "worst_disagreement": 0.70, "error_at_limit": 3.38, "spread_at_limit": 0.19}
    assert {name: readouts[f"study_{name}"] for name in expected} == approx(expected, abs=0.02)
    assert readouts["study_wins"] == approx(18, abs=1)


def test_the_calm_ball_turns_back_at_the_wall_nudge():
    assert sim.calm_outcome(calm.WALL_NUDGE) == approx(7.9 - 3.6)
    assert (sim.calm_outcome(calm.WALL_NUDGE + np.array([-0.01, 0.01])) < 7.9 - 3.6 - 0.01).all()


@pytest.mark.parametrize(("watched", "slope"), [(4, "1.15"), (16, "0.87")])
def test_walls_lower_the_coins_slope_and_raise_no_sign_of_confounding(watched, slope):
    fit = sim.analyse(who="coin", noise=1.5, watched=watched).fits["state"]
    assert fit.slope == shown(slope)
    assert fit.do_error < 1.25 * fit.see_error


def test_no_noise_level_takes_the_operator_past_89_percent_of_the_truth():
    assert sim.sweep().slopes("state").max() / sim.TRUE_EFFECT == shown("0.89")


def test_spending_can_make_things_worse():
    worst = [sim.spend(["random"], rounds=rounds).after["random"].worst for rounds in (1, 2, 3)]
    assert worst == approx([2.04, 2.44, 2.69], abs=DRIFT)
    after = sim.spend(log_range=1.2, rounds=1).after
    assert after["disagreement"].worst > after["random"].worst


def test_filling_the_gaps_beats_disagreement():
    studies = [sim.study(["disagreement", "gaps"], seed=seed) for seed in range(3)]
    means = [np.mean([study.after[name].worst for study in studies]) for name in ("gaps", "disagreement")]
    assert sum(study.wins("gaps", "disagreement") for study in studies) == approx(52, abs=2)
    assert means == approx([0.49, 0.75], abs=0.02)
