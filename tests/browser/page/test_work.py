"""No slip loses a student's work or records the wrong thing, and a long run of random actions ends where it should."""

import random
from pathlib import Path

from playwright.sync_api import expect
from support.servers import nudgelab_server
from support.widget import report_for

OWN = "-3,1,2,3,0"


def test_a_notch_of_the_range_can_be_undone(open_page, served):
    widget = open_page(f"{served}?view=ensemble&own={OWN}").slide("Log range", 1.2).slide("Log range", 2)
    assert "own" not in widget.query()
    expect(widget.page.locator("[data-undo]")).to_contain_text("Your nudges: 5 removed")
    assert widget.press("Undo").query() == {"view": "ensemble", "own": OWN, "rounds": "1", "open": "own"}
    expect(widget.page.locator("[data-undo]")).to_be_hidden()


def test_back_and_forward_change_the_place_and_keep_the_work_and_the_theme(open_page, served):
    widget = open_page(f"{served}?own={OWN}&open=").press("Guided tour", "link").press("Which experiment?", "link")
    widget.page.locator("[data-letter=a]").click()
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
        complaint := widget.page.get_by_text("Allowed: a whole number from 30 to 200,000. Kept 5000.")
    ).to_be_visible()
    widget.press("1,000")
    expect(episodes).to_have_value("1000")
    expect(complaint).to_have_count(0)


def test_a_double_click_counts_once(open_page, either):
    widget, saved = open_page(f"{either}?open=download"), []
    widget.page.on("download", lambda download: saved.append(download.suggested_filename))
    for name in ("Spend 4", "Download CSV", "Download picture: The log"):
        widget.control("button", name).first.dblclick(delay=30)
    assert widget.query()["rounds"] == "1"
    assert sorted(saved) == ["nudgelab-log.csv", "nudgelab-log.png"]


def test_a_picture_is_of_the_settings_on_show_and_is_named_after_them(open_page, served):
    widget, saved = open_page(f"{served}?view=log&noise=0.5&seed=8&open=data").connected(), []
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
    ("play", ""),
    ("replay", "noise"),
    ("log", "who,seed"),
    ("ensemble", "rounds"),
    ("lesson", "own,watched"),
]


def test_five_hundred_random_actions_lose_nothing_and_end_on_the_reports_numbers(open_page):
    chance = random.Random(5)
    with nudgelab_server() as server:
        widget = open_page(server.url)
        for view, hide in STARTS:
            carried = widget.query() | {"view": view, "step": "0", "hide": hide, "open": ""}
            widget.page.goto(f"{server.url}?{'&'.join(map('='.join, carried.items()))}")
            for _ in range(6):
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
