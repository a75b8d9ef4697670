"""The exported file, beyond what it shares with the served page."""

from html import escape

import numpy as np
import pytest
from nudgelab import sim
from nudgelab.app.page.config import PageConfig
from nudgelab.app.page.requests import request_for
from nudgelab.app.views import SECTIONS
from playwright.sync_api import expect
from support.servers import nudgelab, static_host
from support.widget import report_for


def test_it_is_small_and_works_from_a_static_host(open_page, export_file):
    assert export_file.stat().st_size <= 5_500_000
    with static_host(export_file.parent) as host:
        widget = open_page(f"{host}{export_file.name}?noise=1").shows(slope_state="1.28")
        assert widget.page.evaluate("performance.getEntriesByType('resource').length") == 0


def test_it_holds_a_block_for_every_setting(export_file):
    page, config = export_file.read_text(encoding="utf-8"), PageConfig(host="file")
    logs = [{"who": who, "watched": watched} for who in ("operator", "coin") for watched in range(1, 17)]
    ensembles = [{"log_range": size, "rounds": rounds} for size in (0.4, 0.8, 1.2, 1.6, 2.0) for rounds in range(4)]
    for part, choices in ("log", logs), ("table", logs), ("ensemble", ensembles):
        keys = [request_for(config, part, config.defaults | each).key for each in choices]
        assert [key for key in keys if escape(key) not in page and key.replace("&", r"\u0026") not in page] == []


def test_what_needs_a_fit_is_left_out_and_a_link_to_it_gets_a_note(open_page, exported):
    widget = open_page(f"{exported}?seed=4&own=1,2&question=1&open=study&episode=500&noise=1")
    expect(widget.page.locator("[data-notice] li")).to_have_count(5)
    widget.shows(slope_state="1.28")
    sections = widget.page.locator("[data-section]").evaluate_all("(all) => all.map((each) => each.dataset.section)")
    assert {"replay", "download"} <= set(sections) and not any(SECTIONS[name].needs_python for name in sections)


def test_each_download_is_its_own_log_under_its_own_name(open_page, either):
    """CSV files of different settings shared a name."""
    widget, names = open_page(f"{either}?view=log&open=download"), set()
    widget.press("Include the hidden wind", "checkbox")
    for who, watched, noise in [("operator", 4, 0.05), ("operator", 16, 1.5), ("coin", 16, 1.5), ("coin", 16, 0)]:
        settings = {"who": who, "watched": watched, "noise": noise}
        widget.page.evaluate("(settings) => nudgelab.act(settings)", settings)
        with widget.page.expect_download() as download:
            widget.press("Download CSV")
        names.add(download.value.suggested_filename)
        table, log = np.genfromtxt(download.value.path(), delimiter=",", names=True), sim.make_log(**settings)
        for column in ("velocity", "belief", "nudge", "distance", "wind"):
            assert table[column] == pytest.approx(getattr(log, column), abs=1.01e-6, rel=0)
        if noise:
            inputs = np.column_stack([table["nudge"], table["velocity"], np.ones(len(table))])
            slope = np.linalg.lstsq(inputs, table["distance"])[0][0]
            assert slope == pytest.approx(sim.analyse(**settings).fits["state"].slope, abs=1e-6)
    assert len(names) == 4


def test_its_replays_say_what_they_are_of(open_page, exported):
    widget = open_page(f"{exported}?noise=1&who=coin").unfold("Replay").type("Ball number", 23)
    widget.press("−2", "radio").press("Higher ball number")
    expect(widget.page.get_by_text("Ball 23 of the coin’s log, at noise 0.1 m/s")).to_be_visible()
    expected = report_for({"who": "coin", "episode": "23", "twin": "-2"})
    widget.shows(**{name: expected[name] for name in ("twin_distance", "true_difference", "model_difference")})


def test_one_card_at_its_own_settings(open_page, export_file, tmp_path):
    path, settings = tmp_path / "card.html", {"seed": "5", "episodes": "60", "first_nudges": "6", "noise": "0.5"}
    flags = [f"--{name.replace('_', '-')}={text}" for name, text in settings.items()]
    assert nudgelab("export", "--view", "ensemble", "--no-walls", *flags, path).returncode == 0
    assert path.stat().st_size < export_file.stat().st_size
    widget = open_page(f"{path.as_uri()}?view=lesson")
    expect(widget.page.locator("[data-notice]")).to_contain_text("view=lesson")
    expect(widget.page.locator("[data-card]")).to_have_count(1)
    assert widget.readouts() and widget.readouts().items() <= report_for(settings | {"walls": "false"}).items()


def test_the_first_screen_works_before_the_whole_file_has_arrived(open_page, export_file, tmp_path):
    (partial := tmp_path / "partial.html").write_bytes(export_file.read_bytes()[:900_000])
    widget = open_page(partial.as_uri()).slide("noise", 1).shows(slope_state="1.28", worst_first="3.45")
    widget.control("radio", "coin").click()
    expect(widget.page.locator("[data-part=log]")).to_have_attribute("data-status", "failed")
