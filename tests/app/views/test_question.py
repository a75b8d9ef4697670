"""Spending for one question."""

import re

import pytest
from nudgelab import sim
from nudgelab.app.lessons.series import SERIES
from support.claims import Shown, check
from support.ensemble_claims import named, spent
from support.frames import frames


def is_near(nudges, question):
    return any(round(abs(nudge - question), 6) < 0.4 for nudge in nudges)


@pytest.mark.parametrize(("seed", "rounds"), [(0, 0), (0, 2), (999_999, 1)])
@pytest.mark.parametrize("question", [-3.0, 0.0, 1.5, 2.0])
def test_the_verdict_agrees_with_the_table_and_credits_no_rival_that_tried_too_near(question, seed, rounds):
    """It said "which none beats" above a row that beat it, and ranked rivals that had broken the rule."""
    frame = frames("question", question=question, seed=seed, rounds=rounds)[""]
    focused = sim.spend(["question"], rounds=rounds, seed=seed, question=question)
    after, asked = spent(rounds, seed=seed).after | focused.after, round(20 * (question + 3))
    allowed = [step / 10 for step in range(-30, 31) if step != round(10 * question)]
    spaced = [nudge for nudge in allowed if round(10 * (nudge - question)) % 4 == 0]
    nearest = sorted(spaced, key=lambda nudge: round(abs(nudge - question), 6))[:4]
    control = sim.spend(["own"], rounds=rounds, seed=seed, own=nearest * rounds).after.get("own")
    barred = {name for name in after if is_near(after[name].nudges[12:], question)}
    table = {name: Shown(frame.text[f"question_error_{name}"]) for name in after}
    better = {SERIES[name].name for name in after.keys() - barred if table[name] < table["question"]}
    if control:
        assert Shown(frame.text["nearest_error"]) == control.error[asked]
        assert Shown(frame.text["nearest_worst"]) == control.worst
        if Shown(frame.text["nearest_error"]) < table["question"]:
            better.add("nearest allowed")
    worst, before = {name: after[name].worst for name in after}, focused.first.error[asked]
    claims = {
        "At # m/s the first ensemble is off by # m": lambda *said: said == (question, before),
        "Spend some nudges, and see what that does": not rounds,
        "The first log has already tried a nudge near it": is_near(focused.first.nudges, question),
        "Spending for the question @ the error at # m/s from # m to # m": lambda verb, *said: (
            said == (question, before, after["question"].error[asked]) and ("raises" in verb) == (said[2] > said[1])
        ),
        "We leave out @, for trying too near it": lambda words: named(words) == barred,
        "None of the other rivals does better there": barred and not better,
        "None of the rivals does better there": not barred and not better,
        "Of the @, @ does better there": lambda _, words: {words} == better,
        "Of the @, @ do better there": lambda *words: set(re.split(", | and ", ", ".join(words))[1:]) == better,
        "Over all nudges the new strategy does worse": lambda: worst["question"] > worst["disagreement"],
        "Over all nudges the new strategy does no worse": lambda: worst["question"] < worst["disagreement"] + 0.01,
        "its worst error is # m, and disagreement’s is # m": lambda *s: s == (worst["question"], worst["disagreement"]),
    }
    check(re.sub("[“”]", "", frame.text["verdict"]), claims)
    assert "question" not in barred
    assert ("leave out" in frame.text["verdict"], "better there" in frame.text["verdict"]) == (
        bool(barred),
        bool(rounds),
    )
    assert frame.html["errors"].count("tried too near") == len(barred)
    assert all(table[name] == after[name].error[asked] for name in after)
