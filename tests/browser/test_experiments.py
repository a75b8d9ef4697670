"""The page on choosing an experiment."""

import json

import pytest
from nudgelab.sim.choice import standard_cases
from playwright.sync_api import expect
from support.servers import ROOT, nudgelab, nudgelab_server
from support.widget import number

PUBLISHED = ROOT / "tests/data/published-cases.json"


def choices_table(widget):
    rows = widget.page.locator("[data-html=choices] tbody tr").all()
    return [[number(text) for text in row.locator("td").all_inner_texts()] for row in rows]


def score(widget, name):
    return number(widget.page.locator(f"[data-score={name}]").inner_text())


def test_it_opens_with_the_two_bits(open_page, either):
    widget = open_page(either).press("Which experiment?", "link")
    expect(widget.page.locator("[data-view=experiments]")).to_be_visible()
    expect(widget.page.locator("[data-html=choices]")).to_have_count(0)
    see_v, glimpse_u, stop = choices_table(widget.press("See V exactly"))
    assert (see_v, glimpse_u, stop) == ([0.6931, 0, 0.6931], [0.5004, 0.1927, 0.1927], [0.6931, 0, 0])
    assert "A teaches most about the world, yet B" in widget.sentence("case")
    expect(widget.page.locator("[data-html=weights] tbody tr")).to_have_count(4)


def test_the_running_score_follows_the_choices_and_the_link(open_page, either):
    widget, deck = open_page(f"{either}?view=experiments"), standard_cases()
    for name in ("Set X to 0", "Set Y to 1", "Stop"):
        widget.press("Next case").press(name)
    widget.press("Set Y to 0")  # A choice stands once it is made.
    yours, chance = deck.choice_risks[[0, 1, 2], [0, 2, 3]].mean(), deck.risks[:3].mean()
    for shown in (widget, open_page(widget.link())):
        assert score(shown, "answered") == 3
        assert score(shown, "score") == pytest.approx(yours - chance, abs=5.1e-5)
        assert score(shown, "best") == pytest.approx(deck.risks[:3].min(axis=1).mean(), abs=5.1e-5)
    assert score(widget.press("Clear my choices"), "answered") == 0


def test_a_teachers_own_cases_are_served_and_exported(open_page, tmp_path):
    risks = json.loads(PUBLISHED.read_text())["episodes"][299]["diagnostics"]["action_risks"]
    assert nudgelab("export", "--view", "experiments", "--cases", PUBLISHED, tmp_path / "deck.html").returncode == 0
    with nudgelab_server("--cases", PUBLISHED) as server:
        for address in ((tmp_path / "deck.html").as_uri(), server.url):
            widget = open_page(f"{address}?view=experiments&case=300").press("Set Y to 0")
            assert [row[0] for row in choices_table(widget)[:3]] == pytest.approx(risks, abs=5.1e-5)
            expect(widget.control("button", "Next case")).to_be_disabled()
            widget.page.close()
