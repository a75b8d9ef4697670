import json

import pytest
from nudgelab.app.errors import UserError
from nudgelab.app.page.schema import DEFAULTS, SPECS, PageSettings, parse
from nudgelab.app.settings.text import as_text, every_value


@pytest.mark.parametrize(
    ("name", "text"), [("who", "<b>"), ("episodes", "9" * 5000), ("own", "1e999"), ("choices", "a\nb")]
)
def test_bad_text_gets_one_short_line_that_says_what_is_allowed(name, text):
    with pytest.raises(UserError) as refusal:
        parse(name, text)
    assert str(refusal.value) == f"allows {SPECS[name]['allows']}, not {text[:40]!r}"


@pytest.mark.parametrize("name", SPECS)
def test_every_default_survives_a_link(name):
    assert parse(name, as_text(DEFAULTS[name])) == DEFAULTS[name]


@pytest.mark.parametrize(
    ("name", "count"),
    [("who", 2), ("noise", 31), ("watched", 16), ("log_range", 5), ("question", 121), ("cancel", 31), ("friction", 81)],
)
def test_every_position_of_a_control_survives_a_link(name, count):
    values = every_value(PageSettings.param[name])
    assert len(set(values)) == count
    assert [parse(name, as_text(value)) for value in values] == values


def test_values_are_written_briefly():
    assert " ".join(map(as_text, [0.1 + 0.2, 1.0, -0.0, True, None, [1.5, -2.0]])) == "0.3 1 0 true  1.5,-2"


def test_the_table_can_be_handed_to_the_browser():
    assert json.loads(json.dumps(SPECS, allow_nan=False)) == SPECS
