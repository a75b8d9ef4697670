"""Whatever the page says, at any settings: one word for each thing, and no figure where it makes no sense."""

import re
from html import unescape

import pytest
from nudgelab.app.page.config import PageConfig
from nudgelab.app.page.first_screen import first_screen
from nudgelab.app.page.markup import markup_of
from nudgelab.app.page.requests import first_requests
from nudgelab.app.page.schema import opened
from nudgelab.app.page.tree import Tree
from support.claims import label
from support.everything import BUSY
from support.frames import frames

PAGE = PageConfig()
SECOND_WORDS = re.compile(r"\b(episodes?|speed|dice)\b", re.IGNORECASE)


def words_in(markup):
    """Its text and what a screen reader is told, less the names of a file's columns."""
    spoken = re.findall(r'(?:aria-label|title)="([^"]*)"', markup)
    return unescape(" ".join([re.sub(r"<code>.*?</code>|<[^>]*>", "", markup), *spoken]))


def test_the_page_says_ball_velocity_and_noise():
    said = [words_in(str(markup_of(PAGE).root))]
    places = [(part, BUSY) for part in PAGE.parts if part not in ("tour", "study")]
    places += [("tour", {"step": step}) for step in (1, 2, 4, 5, 6, 9, 10, 11, 12)]
    for part, settings in places:
        for frame in frames(part, **settings).values():
            said += [*frame.text.values(), *frame.about.values(), *map(words_in, frame.html.values())]
            said += [each["text"] for plot in frame.plots.values() for each in plot["layers"].get("labels", [])]
    assert not [each for each in said if SECOND_WORDS.search(each)]


def shown(element):
    if isinstance(element, str):
        return element
    if element.tag == "template" or "hidden" in element.attributes:
        return ""
    return "".join(map(shown, element.children))


@pytest.mark.parametrize("settings", [{"cancel": -0.5}, {"who": "coin", "noise": 0}, {"noise": 0}], ids=label)
def test_nothing_falls_short_by_a_negative_or_a_missing_amount(settings):
    values = opened(settings | {"open": ["replay", "data", "maths", "worlds", "adjust"]})
    blocks = {request.key: request.make() for request in first_requests(PAGE, values)}
    text = " ".join(shown(Tree(first_screen(PAGE, values, blocks)[0]).root).split())
    assert "This is the mean difference" in text
    assert not re.findall(r"none m\b|(?:short|lowers|raises|hides)[^.]{0,30} −\d", text)
