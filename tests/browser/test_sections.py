"""What lies one click beyond the first screen."""

import numpy as np
import pytest
from nudgelab import sim
from playwright.sync_api import expect
from support.widget import number, report_for


def test_revealing_the_wind(open_page, either):
    widget = open_page(either)
    plain = len(widget.drawn("log", "lines")["x"])
    widget.press("Reveal the wind", "checkbox")
    cloud, lines = widget.drawn("log", "cloud"), widget.drawn("log", "lines")
    assert len(cloud["x"]) == 1000 and len(set(cloud["colour"])) == 5 and len(set(cloud["marker"])) == 3
    assert len(lines["x"]) > plain
    slopes = np.diff(lines["y"][:5]) / np.diff(lines["x"][:5])
    np.testing.assert_allclose(slopes, 1.47, atol=0.01)
    expect(widget.control("img", "causes both the nudge and the distance")).to_be_visible()
    widget.press("coin", "radio")
    expect(widget.control("img", "from the wind to the nudge is cut")).to_be_visible()


def test_replaying_an_episode_by_pointer_and_keyboard(open_page, served):
    widget, sweep = open_page(served).connected(), sim.sweep([0.1])
    x, y = sweep.nudge_left[0], sweep.outcome_left[0]
    leftmost, rightmost = int(x.argmin()), int(x.argmax())
    widget.click_plot("log", x[leftmost], y[leftmost])
    expect(widget.control("spinbutton", "Episode number")).to_have_value(str(leftmost))
    widget.click_plot("picker", x[rightmost], y[rightmost])
    widget.control("button", "Next episode").press("Enter")
    widget.slide("Twin", 3).shows(average_effect="1.44", average_miss="1.30")
    assert widget.query()["episode"] == str(rightmost + 1)
    shown = widget.readouts()
    assert shown.items() <= report_for(widget.query()).items()
    parts = [number(shown[f"twin_from_{cause}"]) for cause in ("coast", "nudge", "wind", "kicks", "wall")]
    assert sum(parts) == pytest.approx(number(shown["twin_distance"]), abs=0.03)


@pytest.mark.parametrize("motion", ["reduce", "no-preference"])
def test_the_film_respects_reduced_motion(open_page, either, motion):
    widget = open_page(f"{either}?view=replay", reduced_motion=motion)
    widget.page.evaluate("""() => {
      window.seen = new Set();
      const floor = nudgelab.plotAt(document.querySelector("[data-plot=floor]"));
      const marks = floor.sources.find((source) => source.name === "marks");
      marks.change.connect(() => seen.add(marks.data.x[1]));
    }""")
    widget.press("Next episode")
    end = sim.replay(1).positions[-1, 0]
    widget.page.wait_for_function("(end) => [...seen].some((x) => Math.abs(x - end) < 1e-3)", arg=end)
    places = widget.page.evaluate("seen.size")
    assert places <= 1 if motion == "reduce" else places > 3


def test_more_data_does_not_help(open_page, served):
    widget = open_page(served).unfold("More data").shows(bootstrap_spread="0.019", bootstrap_miss="1.31")
    assert "wrong answer" in widget.sentence("data")
    widget.type("episodes", 200_000)
    assert number(widget.readouts()["bootstrap_spread"]) < 0.002
    expect(widget.page.get_by_text("The dots are a sample: 1,000 of 200,000")).to_be_visible()
    widget.press("1,000").slide("noise", 1).press("walls", "checkbox").shows(slope_state="1.31")
    widget.type("seed", 41)
    assert widget.readouts().items() <= report_for(widget.query(), "--bootstrap").items()


def test_a_number_out_of_bounds_is_explained_and_changes_nothing(open_page, served):
    widget = open_page(f"{served}?open=data").type("episodes", 5)
    widget.page.keyboard.press("Tab")
    expect(widget.page.get_by_text("Allowed: a whole number from 30 to 200,000. Still showing 1000.")).to_be_visible()
    widget.shows(slope_state="0.13")


def test_choosing_your_own_nudges(open_page, served):
    widget = open_page(served).unfold("Choose your own")
    widget.shows(planner_nudge="3.00", planner_promise="5.67", planner_spread="0.17", planner_outcome="2.21")
    assert all("world" not in widget.drawn(plot, "labels")["text"] for plot in ("band", "own_band"))
    widget.click_plot("own_band", -3, 1).click_plot("own_band", 0, 1).press("Undo").click_plot("own_band", 1.5, 1)
    for nudge in (-1.5, 3):
        widget.slide("Next nudge", nudge).press("Place this nudge")
    assert widget.query()["own"] == "-3,1.5,-1.5,3"
    assert "worst_own" in widget.readouts()
    assert widget.readouts().items() <= report_for(widget.query()).items()
    expect(widget.page.locator("[data-html=ranking] tbody tr")).to_have_count(4)
    widget.press("Show the world", "checkbox")
    assert "world" in widget.drawn("own_band", "labels")["text"]
    widget.slide("range", 2).type("first", 80).shows(error_inside="0.08")
    assert "own" not in widget.query()


def test_spending_for_a_question(open_page, served):
    widget = open_page(served).unfold("Spend for one question").slide("care about", -2)
    shown = widget.press("Spend a round").press("Spend a round").readouts()
    assert {"worst_question", "question_error_question", "question_error_disagreement"} <= shown.keys()
    assert shown.items() <= report_for(widget.query()).items()


def test_the_study(open_page, served):
    shown = {name: number(text) for name, text in open_page(f"{served}?view=ensemble&open=study").readouts().items()}
    quoted = {"worst_random": 1.97, "worst_disagreement": 0.70, "error_at_limit": 3.38, "spread_at_limit": 0.19}
    assert {name: shown[f"study_{name}"] for name in quoted} == pytest.approx(quoted, abs=0.021)
    assert shown["study_wins"] == pytest.approx(18, abs=1)


def test_slow_work_shows_progress_and_is_overtaken(open_page, served):
    widget = open_page(f"{served}?view=ensemble&seed=77&first_nudges=80&open=own").connected()
    widget.page.locator("summary", has_text="Over 20 seeds").click()
    study = widget.page.locator("[data-part=study]")
    expect(study.locator("progress[value]")).to_be_visible()
    expect(study).to_have_attribute("aria-busy", "true")
    widget.type("first", 4)
    assert widget.readouts().items() <= report_for(widget.query(), "--study").items()


def test_the_tour_asks_and_then_reveals(open_page, either):
    widget = open_page(either).press("Guided tour", "link")
    for step in range(1, 9):
        expect(widget.page.get_by_text(f"Step {step} of 8")).to_be_visible()
        assert widget.readouts() == {}
        widget.page.locator(".options button").nth(step % 3).click()
        assert widget.settled().readouts().items() <= report_for(widget.query(), "--bootstrap").items()
        assert widget.readouts()
        expect(widget.page.locator(".tick:visible")).to_have_count(1)
        if step < 8:
            widget.press("Next step", "link")
    assert widget.sentence("tour").startswith("Not quite. The answer: disagreement.")
    widget.press("Leave the tour", "link").shows(slope_state="0.13", worst_first="3.45")


def test_a_step_shares_a_projectors_screen_with_its_plot_and_notices_moved_controls(open_page, either):
    widget = open_page(f"{either}?step=5&theme=projector", viewport={"width": 1280, "height": 720})
    assert widget.drawn("log", "lines")["x"] == []
    expect(widget.press("Show the answer").plot("log")).to_be_in_viewport(ratio=0.9)
    widget.slide("noise", 1.5).press("Put them back").shows(slope_state="1.42")
    expect(widget.control("button", "Put them back")).to_have_count(0)


def test_a_step_is_a_link_and_stays_true_at_any_seed(open_page, served):
    address = open_page(f"{served}?seed=12&step=1").control("link", "Step 5").get_attribute("href")
    for link in (address, f"{served}?step=5&seed=12"):
        widget = open_page(link).press("Show the answer")
        expect(widget.control("radio", "coin")).to_be_checked()
        slope = sim.analyse(who="coin", noise=0.5, seed=12).fits["state"].slope
        assert f"moves the ball {slope:.2f} m" in widget.sentence("tour")
