"""No slip loses a student's work or records the wrong thing, and a long run of random actions ends where it should."""

import random
from pathlib import Path

import pytest
from playwright.sync_api import expect
from support.servers import nudgelab_server
from support.widget import report_for

pytestmark = pytest.mark.plots_on_demand

OWN = "-3,1,2,3,0"


def test_a_notch_of_the_range_can_be_undone(open_page, served):
    widget = open_page(f"{served}?view=ensemble&own={OWN}").slide("Log range", 1.2).slide("Log range", 2)
    assert "own" not in widget.query()
    expect(widget.page.locator("[data-undo]")).to_contain_text("5 nudges")
    assert widget.press("Undo").query() == {"view": "ensemble", "own": OWN, "rounds": "1", "open": "own"}
    expect(widget.page.locator("[data-undo]")).to_be_hidden()


def test_an_offer_to_undo_is_beside_its_cause_and_ends_with_new_work(open_page, served):
    widget = open_page(f"{served}?step=2&guesses=ab")
    undo, clear = widget.control("button", "Undo"), widget.control("button", "Clear predictions")
    clear.press("Enter")
    for control in widget.page.locator("[data-card=tour] :is(a, button):visible").all():
        control.click(trial=True)  # Nothing covers it.
    widget.control("link", "Leave the tour").press("Tab")
    expect(undo).to_be_focused()
    undo.press("Enter")
    expect(clear).to_be_focused()
    assert widget.query() == {"step": "2", "guesses": "ab"}
    clear.press("Enter")
    widget.settled().control("button", "More than 1").press("Enter")
    expect(undo).to_be_hidden()


def test_games_belong_to_their_world_and_can_take_one_move_back(open_page, served):
    widget = open_page(f"{served}?rolls=0.5,-0.5,0.2&own={OWN}&open=play,data,question&question=2")
    widget.page.locator("[data-section=play]").get_by_text("Take one back").click()
    widget.page.locator("[data-section=question]").get_by_text("Start over").click()
    assert (widget.query()["rolls"], widget.query()["own"]) == ("0.5,-0.5", OWN)
    seed = widget.control("spinbutton", "Seed")
    assert not widget.type("Seed", 3).query().keys() & {"rolls", "own"}
    undo = widget.control("button", "Undo")
    assert 0 < undo.bounding_box()["y"] - seed.bounding_box()["y"] < 120
    query = widget.type("Seed", 4).press("Undo").query()
    assert (query.get("seed"), query["rolls"], query["own"]) == (None, "0.5,-0.5", OWN)


@pytest.mark.plots
def test_a_quick_second_press_spends_no_ball_and_locks_in_no_prediction(open_page, served):
    widget = open_page(f"{served}?view=play").slide("Your nudge", 0.5)
    assert widget.page.evaluate(SECOND_PRESS) == [0.5]
    widget.page.wait_for_function(
        "document.querySelector('[data-action=nudge]').click(), nudgelab.state.rolls[1] === 0"
    )

    widget = open_page(f"{served}?step=1")
    assert widget.page.evaluate(SECOND_TAP) == ["", "_a"]


SECOND_PRESS = """() => new Promise((resolve) => {
  const nudge = document.querySelector("[data-action=nudge]");
  nudge.click();
  nudgelab.addEventListener("render", () => {
    if (!nudgelab.partOf(nudge).isCurrent || nudgelab.pressedAgain) return;
    nudgelab.pressedAgain = true;
    nudge.click();
    resolve(nudgelab.state.rolls);
  });
})"""
SECOND_TAP = """async () => {
  const tap = (selector, timeStamp) => {
    const event = new MouseEvent("click", { bubbles: true, cancelable: true, detail: 1, clientX: 200, clientY: 600 });
    document.querySelector(selector).dispatchEvent(Object.defineProperty(event, "timeStamp", { value: timeStamp }));
    return nudgelab.state.guesses;
  };
  tap("[data-action=move][data-name=step]", 0);
  while (document.querySelector("[data-part=tour]").ariaBusy === "true") await new Promise(requestAnimationFrame);
  return [600, 2000].map((time) => tap("[data-action=respond][data-letter=a]", time));
}"""


def test_clicks_on_her_own_plot_count_while_it_is_out_of_date(open_page, served):
    widget = open_page(f"{served}?plot=own_band")
    place = widget.pixel("own_band", 1, 2)
    widget.page.evaluate("void (nudgelab.store.source = () => new Promise(() => {}))")  # No reply ever comes.
    for _ in range(4):
        widget.plot("own_band").click(position=place)
    assert widget.page.evaluate("nudgelab.state.own") == [1, 1, 1, 1]


def test_a_choice_can_be_cleared_when_the_case_is_fixed(open_page, served):
    widget = open_page(f"{served}?view=experiments&case=2&choices=__a&hide=answers,case")
    assert widget.press("Clear my choices").query() == {"view": "experiments", "case": "2", "hide": "case,answers"}


def test_exploring_leaves_the_later_slides_as_they_were(open_page, served):
    widget = open_page(f"{served}?step=12&guess=skip")
    last = widget.sentence("tour")
    widget.press("Step 2", "link").press("Show the answer").press("Explore this", "link")
    widget.unfold("More data").type("Balls in the log", 30).press("Guided tour", "link")
    assert widget.sentence("tour") == last == open_page(widget.link()).sentence("tour")
    widget.press("Explore this", "link").shows(slope_instrument="1.38")
    assert not widget.query().keys() & {"episodes", "tour_episodes"}


def test_back_and_forward_change_the_place_and_keep_the_work_and_the_theme(open_page, served):
    widget = open_page(f"{served}?own={OWN}&open=").press("Guided tour", "link").press("Which experiment?", "link")
    widget.page.locator("[data-action=choose][data-letter=a]").click()
    widget.control("combobox", "Theme").select_option("dark")
    kept = {"own": OWN, "choices": "a", "theme": "dark"}
    for move, place in [("back", {"step": "1"}), ("back", {}), ("forward", {"step": "1"})]:
        getattr(widget.page, f"go_{move}")()
        query = widget.settled().query()
        assert {name: query[name] for name in query.keys() & {*kept, "step", "view"}} == kept | place


def test_a_number_field_waits_until_it_is_left_and_keeps_its_value_when_refused(open_page, served):
    widget = open_page(f"{served}?view=log&open=data,replay&episode=700")
    episodes, seed = widget.control("spinbutton", "Balls in the log"), widget.control("spinbutton", "Seed")
    for field, text in (episodes, "5000"), (episodes, "500000"), (seed, "20241234"), (seed, "1e"):
        field.select_text()
        field.press_sequentially(text)
        field.press("Enter")
    assert {name: widget.query().get(name) for name in ("episodes", "episode", "seed")} == {
        "episodes": "5000",
        "episode": "700",
        "seed": None,
    }
    expect(episodes).to_have_value("5000")
    expect(
        complaint := widget.page.get_by_text("Allowed: a whole number from 30 to 200,000. Kept 5,000.")
    ).to_be_visible()
    widget.press("1,000")
    expect(episodes).to_have_value("1000")
    expect(complaint).to_have_count(0)


@pytest.mark.plots
def test_a_double_click_counts_once(open_page, either):
    widget, saved = open_page(f"{either}?open=download"), []
    widget.page.on("download", lambda download: saved.append(download.suggested_filename))
    for name in ("Spend 4", "Download CSV", "Download picture: The log"):
        widget.control("button", name).first.dblclick(delay=30)
    assert widget.query()["rounds"] == "1"
    assert sorted(saved) == ["nudgelab-log.csv", "nudgelab-log.png"]


@pytest.mark.plots
def test_a_picture_is_of_the_settings_on_show_and_is_named_after_them(open_page, served):
    widget, saved = open_page(f"{served}?view=log&noise=0.5&seed=8&open=data"), []
    widget.page.on("download", lambda download: saved.append(download.suggested_filename))
    widget.page.evaluate("""() => {
      nudgelab.act({ episodes: 20000 });
      document.querySelector("[data-action=picture]").click();
    }""")
    with widget.page.expect_download():
        widget.settled().press("Download picture: The log")
    assert saved == ["nudgelab-log-seed=8-episodes=20000-noise=0.5.png"]


RANDOM_ACTION = Path(__file__).with_name("random-action.js").read_text(encoding="utf-8")
KINDS = ["once"] * 14 + ["twice"] * 3 + ["back"] * 2 + ["forward"]
STARTS = [
    ("experiments", ""),
    ("log", "who,seed"),
    ("lesson", "own,watched"),
]


@pytest.mark.plots
def test_random_actions_lose_nothing_and_end_on_the_reports_numbers(open_page):
    chance = random.Random(5)
    with nudgelab_server() as server:
        widget = open_page(server.url)
        for view, hide in STARTS:
            carried = widget.query() | {"view": view, "step": "0", "hide": hide, "open": ""}
            widget.page.goto(f"{server.url}?{'&'.join(map('='.join, carried.items()))}")
            for _ in range(3):
                actions = [[chance.random(), chance.random(), chance.choice(KINDS)] for _ in range(14)]
                assert not widget.settled().page.evaluate(RANDOM_ACTION, actions)
            expect(widget.page.locator("[data-notice], [data-status=failed]:visible")).to_have_count(0)
            widget.page.evaluate("nudgelab.act({ view: 'lesson', step: 0, open: ['replay', 'data', 'question'] })")
            widget.settled()
            expected = report_for(
                widget.query() | {"own": "", "rounds": widget.query().get("rounds", "0")}, "--bootstrap"
            )
            shown = widget.settled().readouts()
            assert shown and shown == {name: expected.get(name) for name in shown}, widget.query()
        widget.page.close()
        assert server.output.count("\n") == 1, server.output
