"""The ensemble card and its sections, in a browser."""

import re

import pytest
from playwright.sync_api import expect
from support.widget import number, report_for

pytestmark = pytest.mark.plots_on_demand

LAPTOP, PHONE = {"width": 1280, "height": 720}, {"width": 375, "height": 667}
TWO_ROUNDS = "3,-3,2,-2,1.4,1.5,-1.2,2.5"


def test_the_card_fits_a_screen_and_its_planner_follows_the_controls(open_page, either):
    widget = open_page(f"{either}?view=ensemble", viewport=LAPTOP, reduced_motion="no-preference")
    caption = widget.page.locator("[data-roll=caption]")
    assert widget.page.locator("[data-card=ensemble]").bounding_box()["height"] <= 720
    expect(widget.page.locator("[data-courtyard]")).to_have_attribute("data-phase", "nudged")
    widget.press("Pause")
    expect(caption).to_contain_text(re.compile(r"5\.67.*1\.37.*2\.21"))
    assert widget.sentence("ensemble").startswith("No ball in the log reached the wall")
    widget.press("Spend 4 more nudges").press("fill the gaps", "radio")
    expect(caption).to_contain_text("trusts the “fill the gaps” networks")
    assert len(widget.unfold("How to read this").drawn("spread", "lines")["x"]) == 2
    assert "worst_random" not in widget.press("Start over").readouts()


def test_on_a_phone_a_control_and_its_plot_share_the_screen(open_page, served):
    widget = open_page(f"{served}?view=ensemble&rounds=1&question=2&open=own,question", viewport=PHONE)
    for control, plot in ("Log range", "band"), ("Next nudge", "own_band"), ("care about", "question_band"):
        top, below = widget.control("slider", control).bounding_box(), widget.plot(plot).bounding_box()
        assert below["y"] + below["height"] - top["y"] < PHONE["height"] - 30, plot


def test_playing_the_game(open_page, served):
    widget = open_page(f"{served}?view=ensemble").unfold("Choose your own")
    widget.shows(planner_nudge="3.00", planner_promise="5.67", planner_spread="0.17", planner_outcome="2.21")
    assert all("world" not in widget.drawn(plot, "labels")["text"] for plot in ("band", "own_band"))
    expect(widget.page.locator("[data-roll=caption]")).to_contain_text("The ball waits")
    widget.click_plot("own_band", -3, 1).click_plot("own_band", 0, 1).press("Take one back")
    for nudge in (1.5, -1.5, 3):
        widget.slide("Next nudge", nudge).press("Place this nudge")
    assert widget.query()["own"] == "-3,1.5,-1.5,3"
    assert "worst_own" in widget.readouts()
    assert widget.readouts().items() <= report_for(widget.query()).items()
    widget.press("Show the world", "checkbox").press("Hand in")
    assert "world" in widget.drawn("own_band", "labels")["text"]
    assert "own=-3,1.5,-1.5,3" in widget.control("textbox", "Link with your work").input_value()


def test_a_link_opens_at_the_game_which_counts_right_and_has_its_own_restart(open_page, served):
    """It opened far above the game, and its count was wrong with rounds=0 or after a round was taken back."""
    widget = open_page(f"{served}?own={TWO_ROUNDS}&rounds=0", viewport=LAPTOP)
    count = widget.page.locator(".own-place .count span:visible")
    expect(widget.plot("own_band")).to_be_in_viewport(ratio=1)
    expect(count).to_have_text("Round 3 of 3: place 4.")
    assert widget.sentence("own").startswith("After 2 rounds")
    assert widget.press("Take one back").sentence("own").startswith("After 1 round")
    expect(count).to_have_text("Round 2 of 3: place 1 more.")
    assert "own" not in widget.press("Restart the game").query()
    expect(count).to_have_text("Round 1 of 3: place 4.")
    assert widget.press("Undo").query()["own"] == TWO_ROUNDS.rpartition(",")[0]


def test_a_notch_of_the_range_can_be_undone(open_page, served):
    widget = open_page(f"{served}?view=ensemble&own={TWO_ROUNDS}")
    assert "own" not in widget.slide("Log range", 1.2).query()
    assert widget.press("Undo").query()["own"] == TWO_ROUNDS
    widget.shows(worst_first="3.45")


def test_the_question_and_the_study(open_page, served):
    widget = open_page(f"{served}?question=-2&rounds=2&open=question,study", viewport=LAPTOP)
    expect(widget.plot("question_band")).to_be_in_viewport(ratio=1)
    shown = widget.readouts()
    assert {"worst_question", "question_error_question", "study_question_error_question"} <= shown.keys()
    quoted = {"worst_random": 1.97, "worst_disagreement": 0.70, "error_at_limit": 3.38, "spread_at_limit": 0.19}
    assert {name: number(shown[f"study_{name}"]) for name in quoted} == pytest.approx(quoted, abs=0.021)
    assert number(shown["study_wins"]) == pytest.approx(18, abs=1)


def test_slow_work_shows_progress_and_is_overtaken(open_page, served):
    widget = open_page(f"{served}?view=ensemble&seed=77&first_nudges=80&open=own")
    widget.page.locator("summary", has_text="Over 20 logs").click()
    study = widget.page.locator("[data-part=study]")
    expect(study.locator("progress[value]")).to_be_visible()
    expect(study).to_have_attribute("aria-busy", "true")
    widget.type("Nudges in the first log", 4)
    assert widget.readouts().items() <= report_for(widget.query(), "--study").items()


def test_the_promised_ball_lies_beyond_the_wall_and_the_key_names_only_what_is_drawn(open_page, served):
    widget = open_page(f"{served}?view=ensemble", width=375)
    yard, promise, stage = (widget.page.locator(each).bounding_box() for each in (".yard", ".promise", ".stage"))
    assert 8 * (promise["x"] + promise["width"] / 2 - yard["x"]) / yard["width"] == pytest.approx(3.6 + 5.67, abs=0.03)
    assert promise["x"] + promise["width"] < stage["x"] + stage["width"]
    key = widget.page.get_by_text("× got")
    assert key.is_visible() and "x" in widget.drawn("band", "marks")["marker"]
    widget.press("Spend 4 more nudges")
    assert not key.is_visible() and "x" not in widget.drawn("band", "marks")["marker"]
