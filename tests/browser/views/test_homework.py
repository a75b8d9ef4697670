"""From the teacher's roster to her marks, by way of a student at the page."""

import csv
import json

import numpy as np
import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect
from support.servers import nudgelab

pytestmark = pytest.mark.plots_on_demand


def slope(log, nudge, *controls):
    inputs = np.column_stack([nudge, *(log[name] for name in controls), np.ones(len(log))])
    return np.linalg.lstsq(inputs, log["distance"])[0][0]


def test_a_student_downloads_fits_types_and_hands_in(open_page, served, tmp_path):
    (tmp_path / "roster.csv").write_text("student\ns03\n")
    nudgelab("assign", "roster.csv", "out.csv", "--url", f"{served}?course=7", cwd=tmp_path)
    (_, link) = list(csv.reader((tmp_path / "out.csv").read_text(encoding="utf-8-sig").splitlines()))[1]
    widget = open_page(link)
    with widget.page.expect_download() as download:
        widget.press("Download your log")
    log = np.genfromtxt(download.value.path(), delimiter=",", names=True)
    assert log.dtype.names == ("episode", "velocity", "belief", "nudge", "distance", "dice")

    first_stage = np.column_stack([log["dice"], log["velocity"], np.ones(len(log))])
    fitted = first_stage @ np.linalg.lstsq(first_stage, log["nudge"])[0]
    typed = {
        "From the velocity alone": f"{slope(log, log['nudge'], 'velocity'):.4f}".replace("-", "−"),
        "With a guess at the wind": f"{slope(log, log['nudge'], 'velocity', 'belief'):.2f}".replace(".", ","),
        "With the noise": f"{slope(log, fitted, 'velocity'):.3f} ± 0.1",
    }
    for name, text in typed.items():
        widget.control("textbox", name).press_sequentially(f"{text}9")
        widget.page.keyboard.press("Backspace")
    widget.press("Hand in")
    expect(widget.page.locator(".typed-slip:visible, .homework-unfinished:visible, [data-undo]:visible")).to_have_count(
        0
    )
    handed = widget.control("textbox", "Link with your work").input_value()

    (tmp_path / "in.csv").write_text(f'student,link\ns03,"{handed}"\n')
    marked = nudgelab("mark", "in.csv", "--assigned", "out.csv", "--json", cwd=tmp_path)
    (entry,) = json.loads(marked.stdout)["students"]
    assert (entry["status"], entry["homework"]["right"], entry["notes"]) == ("marked", 3, [])
    assert "?handed_in=" in handed
    again = open_page(f"{handed}&utm_source=mail")
    expect(again.control("textbox", "With the noise")).to_have_value(typed["With the noise"])
    expect(again.page.locator("[data-notice]")).to_have_count(0)
    assert "handed_in" not in again.query() and again.query()["utm_source"] == "mail"
    assert again.press("Hand in").control("textbox", "Link with your work").input_value().count("handed_in") == 1
    again.page.goto(handed.partition("&instrument_slope")[0])
    expect(again.page.locator("[data-notice]")).to_contain_text("cut short")


def test_a_typo_is_kept_and_pointed_out_on_a_phone(open_page, served):
    widget = open_page(f"{served}?view=homework&theme=dark", width=320)
    widget.control("textbox", "With the noise").fill("1.3.7")
    widget.press("Hand in")
    expect(widget.page.locator(".typed-slip:visible")).to_have_count(1)
    expect(widget.page.locator(".homework-unfinished:visible")).to_contain_text(
        "2 of your 3 slopes are blank. 1 of your 3 slopes is not a number."
    )
    assert widget.query()["instrument_slope"] == "1.3.7"
    assert Axe().run(widget.page).response["violations"] == []
    assert widget.page.evaluate("document.documentElement.scrollWidth") <= 320
