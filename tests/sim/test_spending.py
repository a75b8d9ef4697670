import numpy as np
import pytest
from nudgelab import sim
from nudgelab.sim import ensemble, strategies
from nudgelab.sim.spending import spend_more
from numpy.testing import assert_array_equal
from pytest import approx

OWN = [3, -3, 2, -2, 1.4, 1.5, -1.5, 2.5]


@pytest.mark.parametrize("first_nudges", [4, 62])
def test_an_ensemble_is_bit_identical_alone_and_in_a_batch(first_nudges, monkeypatch):
    monkeypatch.setattr(ensemble, "_ROWS_AT_ONCE", 4 * (first_nudges + 4))  # so that the batch is cut unevenly
    monkeypatch.setattr(ensemble, "_ROWS_FOR_A_CORE", 1)
    settings = {"rounds": 1, "first_nudges": first_nudges, "question": 2, "own": OWN}
    batched = sim.spend_each([5, 0, 999_999], **settings)[1]
    assert tuple(batched.after) == sim.STRATEGIES
    for name in sim.STRATEGIES:
        assert_array_equal(sim.spend([name], **settings).after[name].members, batched.after[name].members)


def test_each_round_extends_the_strategys_own_log_using_its_own_model():
    before, after = (sim.spend(rounds=rounds, seed=3, question=-2, own=OWN) for rounds in (1, 2))
    stacked = {name: sim.Ensemble(*(array[None] for array in vars(e).values())) for name, e in before.after.items()}
    picks = {
        "random": strategies.at_random(np.array([5]), 1),
        "disagreement": strategies.by_disagreement(stacked["disagreement"]),
        "gaps": strategies.filling_gaps(stacked["gaps"].nudges),
        "own": OWN[4:],
        "question": strategies.for_question(stacked["question"], -2),
    }
    for name, new in picks.items():
        assert_array_equal(after.after[name].nudges, np.append(before.after[name].nudges, new))
        assert_array_equal(after.after[name].nudges[:12], after.first.nudges)
        assert_array_equal(after.after[name].outcomes, sim.calm_outcome(after.after[name].nudges))


@pytest.mark.parametrize("played", [0, 1])
def test_a_game_that_is_taken_up_again_is_bit_identical_to_one_played_at_once(played):
    settings = {"seed": 7, "question": 2, "own": OWN}
    resumed = spend_more(sim.spend(rounds=played, **settings), sim.STRATEGIES, rounds=2)
    at_once = sim.spend(rounds=2, **settings)
    assert resumed.setup == at_once.setup and resumed.readouts() == at_once.readouts()
    for name in sim.STRATEGIES:
        assert_array_equal(resumed.after[name].members, at_once.after[name].members)


def test_a_student_who_copies_a_strategy_ties_with_it():
    rival = sim.spend(["disagreement"], rounds=2).after["disagreement"]
    assert sim.spend(["own"], rounds=2, own=rival.nudges[12:]).after["own"].worst == rival.worst


@pytest.mark.parametrize(("placed", "rounds", "tried"), [(3, 1, None), (7, 2, 16), (8, 1, 16), (8, 0, None)])
def test_a_student_plays_only_whole_rounds(placed, rounds, tried):
    own = sim.spend(own=OWN[:placed], rounds=rounds).after.get("own")
    assert (own and len(own.nudges)) == tried


def test_readouts_follow_their_definitions():
    spending = sim.spend(log_range=1.2, rounds=1, question=1.5, own=OWN)
    readouts, members, inside = spending.readouts(), spending.after["own"].members, slice(36, 85)
    miss = members.mean(axis=0) - sim.calm_outcome(sim.GRID)
    assert readouts["error_inside_own"] == approx(np.sqrt(np.mean(miss[inside] ** 2)))
    assert readouts["spread_beyond_own"] == approx(np.delete(members.std(axis=0), inside).mean())
    assert (readouts["worst_own"], readouts["question_error_own"]) == approx((np.abs(miss).max(), abs(miss[90])))
    assert readouts["planner_promise"] == members.mean(axis=0).max()
    assert readouts["planner_outcome"] == approx(sim.calm_outcome(readouts["planner_nudge"]))


def test_no_seeds_give_no_results():
    assert sim.spend_each([]) == []


def test_the_study_is_two_rounds_at_twenty_seeds():
    settings = {"names": ["random", "question"], "log_range": 1.6, "first_nudges": 5, "question": -1}
    study, singles = sim.study(seed=1, **settings), sim.spend_each(range(19, 39), rounds=2, **settings)
    rows, readouts = [single.readouts() for single in singles], study.readouts()
    assert study.after["question"].worst.tolist() == [row["worst_question"] for row in rows]
    for name in "worst_random", "question_error_first", "question_error_question":
        assert readouts[f"study_{name}"] == approx(np.mean([row[name] for row in rows]))
    assert readouts["study_wins_question_over_random"] == sum(r["worst_question"] < r["worst_random"] for r in rows)
