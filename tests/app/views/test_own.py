"""The game of choosing your own nudges."""

import pytest
from nudgelab import sim
from support.claims import check
from support.ensemble_claims import named, spent, worst_errors
from support.frames import frames

TWO_ROUNDS = [3, -3, 2, -2, 1.4, 1.5, -1.2, 2.5]


@pytest.mark.parametrize(
    ("own", "seed"),
    [([0, 0, 0, 0], 0), ([3, -3, 1.5, -1.8, 1], 999_999), (TWO_ROUNDS, 0), ("as disagreement", 0)],
    ids=str,
)
def test_a_students_rank(own, seed):
    if own == "as disagreement":
        own = spent(1, seed=seed).after["disagreement"].nudges[-4:].round(2).tolist()
    rounds = len(own) // 4
    mine = float(sim.spend(["own"], rounds=rounds, own=own, seed=seed).after["own"].worst)
    rivals = {name: round(error, 2) for name, error in worst_errors(spent(rounds, seed=seed)).items()}
    ahead = {name for name in rivals if rivals[name] < round(mine, 2)}
    claims = {
        "level with @": lambda words: named(words) == {name for name in rivals if rivals[name] == round(mine, 2)},
        "behind @": lambda words: named(words.rstrip(", ")) == ahead,
        "You come " + ["first", "second", "third", "last"][len(ahead)]: True,
        f"After {rounds} round{'s' * (rounds > 1)} your worst error is # m": lambda error: error == mine,
    }
    check(frames("own", own=own, seed=seed)[""].text["verdict"], claims)


def test_there_is_no_rank_before_a_whole_round():
    frame = frames("own", own=[1, 2, -3])[""]
    claims = {"The first log leaves a worst error of # m. Try to bring it down": lambda e: e == spent(0).first.worst}
    check(frame.text["verdict"], claims)
    assert "Placed and not yet tried: +1.00 m/s, +2.00 m/s, −3.00 m/s." in frame.about["own_band"].replace("\xa0", " ")


@pytest.mark.parametrize("rounds", range(4))
def test_the_game_plays_every_round_that_was_placed(rounds):
    """Eight nudges with rounds=0 showed as round 1. Where `report` plays fewer, no figure poses as its readout."""
    frame = frames("own", own=TWO_ROUNDS, rounds=rounds)[""]
    assert frame.text["verdict"].startswith("After 2 rounds")
    assert ("data-readout" in frame.html["results"]) == (rounds >= 2)
