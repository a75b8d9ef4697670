"""The two cards, moved to each setting that course pages quote."""

import numpy as np
import pytest
from nudgelab import sim
from playwright.sync_api import expect
from support.widget import number, report_for

pytestmark = pytest.mark.plots_on_demand


def test_the_log_card_shows_the_lessons_figures(open_page, either):
    widget = open_page(either).unfold("About these models")
    expect(widget.page.locator("[data-view=lesson]")).to_be_visible()
    widget.shows(slope_state="0.13", slope_belief="0.43", slope_wind="1.47", true_effect="1.44", log_cost="0.15")
    widget.shows(closed_form_state="0.13", unexplained_state="86 %", unexplained_belief="21 %")
    widget.shows(see_error_state="0.18", do_error_state="0.92", do_error_wind="0.12")
    widget.slide("watched", 1).shows(unexplained_belief="51 %")
    widget.slide("watched", 12).shows(slope_state="0.30", slope_belief="0.76")
    widget.shows(unexplained_state="34 %", unexplained_belief="8 %").slide("watched", 4)
    widget.slide("noise", 0).shows(slope_state="-0.02", slope_wind="none")
    expect(widget.page.get_by_text("has no slope")).to_contain_text("positivity")
    widget.slide("noise", 0.35).shows(slope_state="0.81", closed_form_state="0.80", log_cost="0.52")
    widget.slide("noise", 1).shows(slope_state="1.28", closed_form_state="1.31", log_cost="1.45", wall_share="1.8 %")
    widget.press("coin", "radio").slide("noise", 0.5)
    widget.shows(slope_state="1.42", see_error_state="0.49", do_error_state="0.48", log_cost="0.88")
    widget.slide("noise", 1.5).shows(slope_state="1.15")
    assert "randomised trial" in widget.sentence("log")
    widget.shows(marginal_effect="1.16", robust_error_state="0.028", standard_error_state="0.016")


def test_the_ensemble_card_shows_the_lessons_figures(open_page, either):
    widget = open_page(either)
    widget.shows(error_inside="0.016", error_beyond="1.25", spread_inside="0.012", spread_beyond="0.086")
    widget.shows(worst_first="3.45", wall_nudge="1.39", outcome_at_limit="2.21")
    spend = widget.control("button", "Spend 4 more nudges")
    expect(spend).to_contain_text("12 left", use_inner_text=True)
    widget.press("Spend 4").press("Spend 4").shows(worst_random="2.44", worst_disagreement="0.81")
    expect(spend).to_contain_text("4 left", use_inner_text=True)
    assert len(widget.drawn("band", "marks")["x"]) == 12 + 8 + 8
    widget.press("Spend 4")
    expect(spend).to_be_disabled()
    widget.page.keyboard.press("Enter")  # One press too many loses nothing.
    widget.shows(worst_random="2.69").page.keyboard.press("Tab")
    expect(widget.control("button", "Start over")).to_be_focused()
    widget.slide("range", 2).shows(worst_first="1.90", error_inside="0.22")
    expect(spend).to_contain_text("12 left", use_inner_text=True)
    assert "worst_random" not in widget.press("Spend 4").press("Start over").readouts()


@pytest.mark.parametrize(
    "query",
    [
        {"who": "coin", "noise": "1.5", "watched": "16", "log_range": "1.2", "rounds": "1"},
        {"who": "coin", "noise": "0", "watched": "1", "log_range": "0.4", "rounds": "3"},
    ],
)
def test_every_readout_is_the_reports(open_page, either, query):
    shown = open_page(f"{either}?{'&'.join(map('='.join, query.items()))}").unfold("About these").readouts()
    assert len(shown) > 30
    assert shown.items() <= report_for(query).items()


def test_the_plot_holds_the_dots_that_the_readout_was_fitted_to(open_page, either):
    widget = open_page(either).slide("noise", 0.85).slide("watched", 9)
    dots, sweep = widget.drawn("log", "dots"), sim.sweep([0.85], watched=9)
    np.testing.assert_allclose([dots["x"], dots["y"]], [sweep.nudge_left[0], sweep.outcome_left[0]], atol=5.1e-3)
    assert np.polyfit(dots["x"], dots["y"], 1)[0] == pytest.approx(number(widget.readouts()["slope_state"]), abs=0.006)
    assert widget.drawn("sweep", "cursor")["x"] == [[0.85, 0.85]]


def test_a_fast_drag_ends_on_its_last_frame(open_page, either):
    widget = open_page(either)
    for name, keys in {
        "watched": ["End", *["ArrowLeft"] * 13, *["ArrowRight"] * 9],
        "noise": ["ArrowRight"] * 9,
    }.items():
        widget.control("slider", name).focus()
        for key in keys:
            widget.page.keyboard.press(key)
    assert widget.settled().readouts().items() <= report_for({"watched": "12", "noise": "0.55"}).items()


def test_closed_sections_cost_nothing(open_page, served):
    widget = open_page(served)
    assert widget.page.locator("[data-part]").evaluate_all("(all) => all.map((e) => e.dataset.part)") == [
        "log",
        "ensemble",
    ]
    assert widget.page.locator("[data-plot]").count() == 4
