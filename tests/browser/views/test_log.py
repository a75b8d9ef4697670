"""The log card's Courtyard, its wind, and the sections at its foot."""

import numpy as np
import pytest
from nudgelab import sim
from nudgelab.sim import play
from nudgelab.sim.replay import CAUSES
from playwright.sync_api import expect
from support.widget import number, report_for

MOVING = "document.querySelector('[data-courtyard]').getAnimations({ subtree: true }).length"


def test_a_ball_rolls_and_its_dot_lights_up(open_page, either):
    widget = open_page(f"{either}?view=log", reduced_motion="no-preference")
    widget.page.wait_for_function(MOVING)
    expect(widget.page.get_by_text("so the operator nudges")).to_be_visible()
    widget.press("Pause").press("Next ball")
    assert widget.page.evaluate(MOVING) == 0
    rolls = widget.page.evaluate("nudgelab.partOf(document.querySelector('.stage')).frame.data.rolls")
    widget.page.evaluate("new Promise(requestAnimationFrame)")
    yard, ball, lit = (widget.page.locator(each).bounding_box() for each in (".yard", ".ball", ".lit-dot"))
    at = 8 * (ball["x"] + ball["width"] / 2 - yard["x"]) / yard["width"]
    (shown,) = (each for each in rolls if abs(each["places"]["to"] - at) < 0.01)
    place, plot = (
        widget.plot("log").evaluate("(host, dot) => nudgelab.plotAt(host).pixelAt(...dot)", shown["dot"]),
        widget.plot("log").bounding_box(),
    )
    assert lit["x"] + lit["width"] / 2 - plot["x"] == pytest.approx(place["x"], abs=1)
    expect(
        widget.press("coin", "radio")
        .page.get_by_text("The coin takes no notice")
        .or_(widget.page.get_by_text("coin hardly"))
    ).to_be_visible()


def test_it_is_still_off_the_screen_and_for_reduced_motion(open_page, served):
    widget = open_page(served, reduced_motion="no-preference")
    widget.page.wait_for_function(MOVING)
    widget.page.locator("footer").scroll_into_view_if_needed()
    widget.page.wait_for_function(f"{MOVING} === 0")
    calm = open_page(served, reduced_motion="reduce")
    assert calm.page.evaluate("document.getAnimations().length") == 0
    calm.control("button", "Play").first.click()
    calm.page.wait_for_function(MOVING)


def test_revealing_the_wind(open_page, either):
    widget = open_page(either).press("Reveal the wind", "checkbox")
    cloud, lines = widget.drawn("log", "cloud"), widget.drawn("log", "lines")
    assert len(cloud["x"]) == 1000 and len(set(cloud["colour"])) == 5 and len(set(cloud["marker"])) == 3
    np.testing.assert_allclose(np.diff(lines["y"][:5]) / np.diff(lines["x"][:5]), 1.47, atol=0.01)
    expect(widget.control("img", "causes both the nudge and the distance")).to_be_visible()
    expect(widget.press("coin", "radio").control("img", "from the wind to the nudge is cut")).to_be_visible()


def test_replaying_an_episode_by_touch_pointer_and_keyboard(open_page, served):
    widget, sweep = open_page(served, has_touch=True), sim.sweep([0.1])
    x, y = sweep.nudge_left[0], sweep.outcome_left[0]
    leftmost, rightmost = int(x.argmin()), int(x.argmax())
    expect(widget.page.get_by_text("Pick one to replay")).to_be_visible()
    widget.plot("log").tap(position=widget.pixel("log", x[leftmost], y[leftmost]))
    expect(widget.settled().control("spinbutton", "Ball number")).to_have_value(str(leftmost))
    widget.click_plot("picker", x[rightmost], y[rightmost]).control("button", "Higher ball number").press("Enter")
    shown = widget.slide("Twin", 3).shows(average_effect="1.44", average_miss="1.30").readouts()
    assert widget.query()["episode"] == str(rightmost + 1)
    assert shown.items() <= report_for(widget.query()).items()
    parts = [number(shown[f"twin_from_{cause}"]) for cause in CAUSES]
    assert sum(parts) == pytest.approx(number(shown["twin_distance"]), abs=0.03)


@pytest.mark.parametrize("motion", ["reduce", "no-preference"])
def test_the_replay_respects_reduced_motion(open_page, exported, motion):
    widget = open_page(f"{exported}?view=replay", reduced_motion=motion)
    widget.page.evaluate("""() => {
      window.seen = new Set();
      const floor = nudgelab.plotAt(document.querySelector("[data-plot=floor]"));
      const marks = floor.sources.find((source) => source.name === "marks");
      marks.change.connect(() => seen.add(marks.data.x[1]));
    }""")
    end = sim.replay(1).positions[-1, 0]
    widget.press("Higher ball number").page.wait_for_function(
        "(end) => [...seen].some((x) => Math.abs(x - end) < 1e-3)", arg=end
    )
    places = widget.page.evaluate("seen.size")
    assert places <= 1 if motion == "reduce" else places > 3


def test_more_data_does_not_help(open_page, served):
    widget = open_page(served).unfold("More data").shows(bootstrap_spread="0.019", bootstrap_miss="1.31")
    assert "bias" in widget.sentence("data")
    assert number(widget.type("Balls in the log", 200_000).readouts()["bootstrap_spread"]) < 0.002
    expect(widget.page.get_by_text("The dots are a sample: 1,000 of 200,000")).to_be_visible()
    widget.press("1,000").slide("noise", 1).press("walls", "checkbox").shows(slope_state="1.31").type("seed", 41)
    assert widget.readouts().items() <= report_for(widget.query(), "--bootstrap").items()


def test_being_the_operator_by_touch_and_keyboard_leads_to_the_tour(open_page, served):
    widget = open_page(
        f"{served}?view=play", viewport={"width": 375, "height": 667}, has_touch=True, reduced_motion="reduce"
    )
    nudges = np.round(-1.125 * 20 * play.winds()) / 20
    yard = widget.page.locator(".yard").bounding_box()
    widget.page.touchscreen.tap(yard["x"] + yard["width"] * (play.START + 1.5 * nudges[0]) / 8, yard["y"] + 40)
    expect(widget.control("button", "Nudge")).to_be_in_viewport()
    widget.control("button", "Nudge").tap()
    for nudge in nudges[1:]:
        widget.settled().slide("Your nudge", nudge).control("slider", "Your nudge").press("Enter")
    assert widget.settled().query()["rolls"] == ",".join(f"{nudge:g}" for nudge in nudges)
    slope = np.polyfit(nudges, play.operate(nudges).distances, 1)[0]
    again = open_page(widget.link())
    assert f"adds {slope:.2f} m" in again.sentence("play").replace("−", "-")
    assert "Really" in again.press("Let a coin nudge").sentence("play")
    assert again.press("Next: the guided tour", "link").query()["step"] == "1"
