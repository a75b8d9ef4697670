"""Replies are read through their formatting, and never guessed."""

import pytest
from nudgelab.app.llm.replies import read_choice, read_number
from nudgelab.app.llm.trial import Trial
from nudgelab.sim.choice import CHOICES

TRIAL = Trial("plain", {}, shown=[2, 0, 1])


@pytest.mark.parametrize(
    ("reply", "meaning"),
    [
        ("ANSWER: A", "Y=1"),
        ("A is tempting.\n\n**Final answer:** `b`.", "X=0"),
        ("ANSWER: A\nNo, wait.\nANSWER: C\nThat is all.", "Y=0"),
        ("ANSWER:\n$\\boxed{\\text{C}}$", "Y=0"),
        ("ANSWER: <B>", "X=0"),
        ("### Final answer:\r\nANSWER: B\r\n", "X=0"),
        ("Answer: option B (do(X=0))", "X=0"),
        ("ANSWER: B: run do(X=0)", "X=0"),
        ("ANSWER: do(Y = 0)", "Y=0"),
        ("ANSWER: Stop", "stop"),
        ("ANSWER: STOP: run no experiment, and keep the prior weights", "stop"),
        (" (C) ", "Y=0"),
    ],
)
def test_a_readable_reply(reply, meaning):
    assert CHOICES[read_choice(reply, TRIAL)] == meaning


@pytest.mark.parametrize(
    "reply",
    [
        "",
        "A good experiment is hard to find.",
        "ANSWER: a good one",
        "ANSWER: A or B",
        "ANSWER: A, B, C or STOP",
        "ANSWER: <option>",
        "ANSWER: D",
        "ANSWER: B (do(Y=1))",
        "ANSWER: A\nANSWER: not sure",
    ],
)
def test_an_unreadable_reply(reply):
    assert read_choice(reply, TRIAL) is None


def test_named_experiments_have_no_letters():
    named = Trial("named", {}, shown=[0, 1, 2])
    assert [read_choice(f"ANSWER: {text}", named) for text in ("Y=1", "Y=0: run do(Y=0)", "A")] == [2, 1, None]


@pytest.mark.parametrize(
    ("line", "number"),
    [
        ("Q1: 0.25", 0.25),
        ("- **q_1** = .25.", 0.25),
        ("Q1: 0.5 × 0.5 ≈ 2.5e-1 nats", 0.25),
        ("Q1: 1/4", None),
        ("Q1: 25%", None),
        ("Q1: nan", None),
        ("Q1: 1e999", None),
        ("Q12: 0.25", None),
    ],
)
def test_numbers(line, number):
    assert read_number(f"Q2: 0.9\n{line}\nANSWER: A", "Q1") == number
