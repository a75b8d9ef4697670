"""What the --hide flag hides is in nothing that the browser receives, whatever the link says."""

import re
from itertools import pairwise

import numpy as np
import pytest
from nudgelab.app.errors import UserError
from nudgelab.app.lessons.readouts import fixed
from nudgelab.app.page.config import PageConfig
from nudgelab.app.page.first_screen import first_screen
from nudgelab.app.page.links import read_link
from nudgelab.app.page.requests import checked_request, first_requests, request_for
from nudgelab.app.page.schema import opened
from nudgelab.app.settings.text import as_text
from support.everything import BUSY
from support.frames import frames, unpack
from support.secrets import answers_at, random_quiz, wind_at


def leaves(value, path=()):
    """Every string, number and array in a frame, with the keys that lead to it."""
    if isinstance(value, dict | list):
        for key, each in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(each, (*path, key))
    else:
        yield path, value


def received(flag, values):
    """All of each part's frame for these settings, whether it shows or not."""
    config = PageConfig(opened({"hide": flag}))
    for name, part in config.parts.items():
        if name == "study":  # It is slow, knows no wind, and is not offered without the answers.
            assert "answers" not in flag
            continue
        block = unpack(request_for(config, name, values).make())
        yield from leaves(block[as_text(values[part.axis]) if part.axis else ""], (name,))


def numbers_in(text):
    return set(re.findall(r"(?<![\d.,])−?\d+\.\d+", re.sub("<[^>]*>", " ", text)))


@pytest.mark.parametrize("seed", [0, 3])
def test_no_answer_is_sent(seed):
    values = opened(random_quiz(seed), BUSY)
    secrets, everything = answers_at(values), list(received(["answers"], values))
    assert len(everything) > 500
    for path, value in everything:
        assert not [key for before, key in pairwise(path) if before == "when" and "answers" in key.split()], path
        assert not {"verdict", "headline", "scores", "sweep", "slope_state", "worst_first"} & set(path), path
        if isinstance(value, str) and not {"rolls", "winds", "last"} & set(
            path
        ):  # A ball's own numbers may agree by chance.
            assert not numbers_in(value) & secrets and value not in ("truth", "world"), (path, value)


@pytest.mark.parametrize("seed", [1, 4])
def test_no_wind_is_sent(seed):
    values = opened(random_quiz(seed) | {"step": 2, "hide": ["wind"]}, BUSY)
    wind = wind_at(values)
    for path, value in received(["wind"], values):
        if path[0] == "play" or "explored" in path or path == ("homework_log", "data", "dice"):  # for its task
            continue
        assert not {"wind", "winds", "dice", "replay_wind", "replay_from_wind", "replay_from_kicks", "cloud"} & set(
            path
        ), path
        if path[0] == "replay" and isinstance(value, str):
            assert not re.search(rf"wind\D*{fixed(abs(wind))}", value), (path, value)
        assert not (isinstance(value, float) and np.isclose(value, wind, rtol=0, atol=1e-7)), path


def test_the_checks_would_notice():
    values = opened(random_quiz(0), BUSY)
    everything = list(received([], values))
    assert any(numbers_in(value) & answers_at(values) for _, value in everything if isinstance(value, str))
    assert any(isinstance(value, float) and value == wind_at(values) for _, value in everything)


def test_no_link_brings_back_the_tour_or_the_wind():
    config = PageConfig(opened({"hide": ["wind", "answers"]}))
    values, refused = read_link(
        [("step", "1"), ("wind", "true"), ("hide", ""), ("open", "study")], config.defaults, config.specs
    )
    assert (values, refused) == (config.defaults, ["step", "wind", "open"])
    with pytest.raises(UserError, match="no such view"):
        checked_request(config, request_for(PageConfig(), "tour", BUSY).key)


@pytest.mark.parametrize("flag", [[], ["answers"]])
def test_the_first_screen_of_a_quiz_holds_no_answer(flag):
    config, values = PageConfig(opened({"hide": flag})), opened({"hide": ["answers"]})
    html, _ = first_screen(config, values, {each.key: each.make() for each in first_requests(config, values)})
    assert "one dot each" in html and not numbers_in(str(html)) & answers_at(values)


def test_a_quiz_draws_neither_the_coins_line_nor_the_twin():
    quiz = {"hide": ["answers"], "rolls": BUSY["rolls"], "episode": 3}
    lines = frames("play", **quiz)["true"].plots["rolled"]["layers"]["lines"]
    floor = frames("replay", **quiz)["1"].plots["floor"]["layers"]
    assert [line["colour"] for line in lines] == ["purple"]
    assert "pink" not in {piece["colour"] for pieces in floor.values() for piece in pieces}
