"""Replies are read through their formatting, and never guessed."""

import json
from pathlib import Path

import pytest
from hypothesis import given, settings, strategies
from nudgelab.app.llm.replies import read_choice
from nudgelab.app.llm.steps import read_numbers
from nudgelab.app.llm.trial import Trial
from nudgelab.sim.choice import CHOICES

TRIAL = Trial("plain", {}, shown=[2, 0, 1])
REPLIES = json.loads((Path(__file__).parents[2] / "data" / "replies.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize(
    ("kind", "choice"), {"a": 0, "b": 1, "c": 2, "stop": 3, "unreadable": None, "cut_short": None}.items()
)
def test_replies_in_the_styles_of_chat_models(kind, choice):
    """A clear answer must not score as STOP, and an ambiguous or unfinished one must not score as a choice."""
    trial = Trial("plain", {}, shown=[0, 1, 2])
    read = {reply: read_choice(reply, trial, cut_short=kind == "cut_short") for reply in REPLIES[kind]}
    assert read == dict.fromkeys(REPLIES[kind], choice)


@settings(max_examples=200, derandomize=True, deadline=None)
@given(
    strategies.sampled_from(
        ["", "A looks good, and C too.\n\n", "<think>ANSWER: C</think>", "The answer is A. Hmm, no.\n"]
    ),
    strategies.sampled_from(
        ["ANSWER: {}", "**Answer:** {}", "## Final answer\n{}", "<answer>{}</answer>", "$\\boxed{{{}}}$"]
    ),
    strategies.sampled_from(["{}", "**{}**", "`{}`", "({})", "Option {}", "\\text{{{}}}", '"{}"']),
    strategies.sampled_from(
        ["", ".", " 🎉", " (lowest risk)", " because it helps most", "\n\nAsk me for the full answer: any time."]
    ),
    strategies.sampled_from(list(TRIAL.options)),
)
def test_any_mix_of_working_markup_and_sign_off(working, statement, markup, sign_off, label):
    assert read_choice(working + statement.format(markup.format(label)) + sign_off, TRIAL) == TRIAL.options[label]


def test_a_reply_that_a_limit_ended_counts_only_if_it_opens_or_closes_with_its_answer():
    replies = ["ANSWER: B\nIt separates the", "It separates them.\nANSWER: B", "Try\nANSWER: B\nIts risk is 0."]
    assert [read_choice(reply, TRIAL, cut_short=True) for reply in replies] == [0, 0, None]


@pytest.mark.parametrize(
    "piece", [" ", "\n", "(", "<b ", "<think></think>", '"answer":', "answer: ", "option ", "Q1: 1", "1", "- "]
)
def test_a_long_run_of_one_piece_is_read_to_its_end(piece):
    """A pattern that backtracked would take hours over these."""
    assert read_choice(piece * (50_000 // len(piece)) + "\nANSWER: B", TRIAL) == 0
    assert read_numbers("Q1: " + piece * (50_000 // len(piece)) + "\nQ2: 0.5")["Q2"] == 0.5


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
    assert read_numbers(f"Q2: 0.9\n{line}\nANSWER: A").get("Q1") == number


@pytest.mark.parametrize(
    "working",
    [
        "The mean is 0.5 q1 + 0.5 q2 = 0.45",
        "q_2 = 0.7",
        "Q2: 0.5 × 0.9 = 0.45",
        "Q2: see above",
        "RISK A: H(Q2) - Q2 = 0.1",
    ],
)
def test_later_working_does_not_overwrite_a_number(working):
    assert read_numbers(f"Q2: 0.9\n{working}")["Q2"] == 0.9


def test_numbers_in_json_with_a_remark_or_corrected():
    assert read_numbers('{"Q1": 0.2, "RISK A": 0.1, "answer": "B"}') == {"Q1": 0.2, "RISKA": 0.1}
    assert read_numbers("1. Q1: 0.2 (as P = 0.4)\nQ2: 0.3\nI slipped.\nQ2: 0.4") == {"Q1": 0.2, "Q2": 0.4}
