import json

import pytest
from nudgelab.app.errors import UserError
from nudgelab.app.page.schema import DEFAULTS
from nudgelab.app.page.schema import SPECS
from nudgelab.app.settings.text import as_text
from nudgelab.app.settings.text import every_value
from nudgelab.app.page.schema import parse


@pytest.mark.parametrize(
    ("name", "text", "value"),
    [
        ("who", " Coin ", "coin"),
        ("noise", ".35", 0.35),
        ("noise", "0.15000000000000002", 0.15),
        ("noise", "-0", 0.0),
        ("episodes", "2e5", 200_000),
        ("watched", "12.0", 12),
        ("walls", "OFF", False),
        ("question", "−1.5", -1.5),
        ("question", "none", None),
        ("episode", "", None),
        ("episode", "0", 0),
        ("own", "-3, +1.23,,3", [-3.0, 1.23, 3.0]),
        ("hide", "noise,answers,noise", ["noise", "answers"]),
    ],
)
def test_text_gives_a_clean_value(name, text, value):
    assert repr(parse(name, text)) == repr(value)


BAD = {
    "who": ["", "dice", "<b>"],
    "noise": ["", "999", "-0.05", "0.33", "0,35", "nan", "inf", "1e999", "0.5?watched=2", "²", "١", "1_0"],
    "watched": ["0", "17", "2.5", "true"],
    "episodes": ["29", "200001", "9" * 5000],
    "walls": ["maybe"],
    "log_range": ["1", "0"],
    "seed": ["-1", "1000000"],
    "own": ["3.01", "1;2", "nan", "1e999", ",".join("1" * 13)],
    "question": ["0.01", "3.05"],
    "hide": ["noise,everything"],
    "choices": ["abx", "a\nb"],
}


@pytest.mark.parametrize(("name", "text"), [(n, text) for n in BAD for text in BAD[n]], ids=lambda text: text[:20])
def test_bad_text_gets_one_short_line_that_says_what_is_allowed(name, text):
    with pytest.raises(UserError) as refusal:
        parse(name, text)
    assert str(refusal.value) == f"allows {SPECS[name]['allows']}, not {text[:40]!r}"


@pytest.mark.parametrize("name", SPECS)
def test_every_default_survives_a_link(name):
    assert parse(name, as_text(DEFAULTS[name])) == DEFAULTS[name]


@pytest.mark.parametrize(
    ("name", "count"), [("who", 2), ("noise", 31), ("watched", 16), ("log_range", 5), ("rounds", 4), ("question", 121)]
)
def test_every_position_of_a_control_survives_a_link(name, count):
    values = every_value(name)
    assert len(set(values)) == count
    assert [parse(name, as_text(value)) for value in values] == values


def test_values_are_written_briefly():
    assert list(map(as_text, [0.1 + 0.2, 1.0, -0.0, True, None, [1.5, -2.0]])) == [
        "0.3",
        "1",
        "0",
        "true",
        "",
        "1.5,-2",
    ]


def test_the_table_can_be_handed_to_the_browser():
    assert json.loads(json.dumps(SPECS, allow_nan=False)) == SPECS


@pytest.mark.parametrize(
    ("given", "rounds"),
    [({}, None), ({"own": []}, None), ({"own": [1] * 9}, 2), ({"own": [1] * 9, "rounds": 0}, 0)],
)
def test_own_nudges_set_the_rounds_unless_they_are_given(given, rounds):
    assert with_implied_rounds(given).get("rounds") == rounds
