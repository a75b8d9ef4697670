"""The site: the served page's figures, from a static host. The fixture `site` is under a sub-path."""

import json
import re

import pandas as pd
import pytest
from nudgelab.app.cli.main import main
from nudgelab.app.lessons.cases.deck import read_deck
from nudgelab.app.page.config import PageConfig
from nudgelab.app.page.schema import opened
from playwright.sync_api import expect
from support.frames import frames
from support.servers import ROOT, static_host
from support.widget import Widget, report_for

pytestmark = pytest.mark.plots_on_demand


@pytest.mark.plots
def test_the_lessons_controls_and_looking_ahead_never_start_python(open_page, site):
    widget = open_page(site).slide("watched", 12).press("coin", "radio").slide("range", 2).press("Spend 4")
    widget.shows(**{name: report_for(widget.query())[name] for name in ("slope_state", "worst_first")})
    widget.page.evaluate("nudgelab.act({ who: 'operator', watched: 4, open: ['replay'], episode: 23 })")  # the last
    widget.settled().idle()
    assert not widget.page.workers


def test_a_homework_link_gives_the_students_own_log_wherever_the_site_opens(open_page, tmp_path, monkeypatch):
    monkeypatch.setattr("nudgelab.app.export.site.every_request", lambda config: [])
    main(["export", "--site", str(tmp_path / "lab"), "--view", "log", "--plot", "sweep", "--step", "3"])
    (roster := tmp_path / "roster.csv").write_text("student\ns001\n")
    links = tmp_path / "links.csv"
    with static_host(tmp_path) as host:
        main(["assign", str(roster), str(links), "--url", f"{host}lab", "--logs", str(tmp_path / "logs")])
        widget = open_page(pd.read_csv(links)["link"][0])
        with widget.page.expect_download() as download:
            widget.page.locator("[data-action=downloadLog]").click()
    expected = pd.read_csv(next((tmp_path / "logs").iterdir()))
    pd.testing.assert_frame_equal(pd.read_csv(download.value.path()), expected, atol=1e-6, rtol=0)


def test_it_works_in_a_sandboxed_frame_of_another_host(open_page, site, tmp_path):
    sandbox = "allow-scripts allow-same-origin"
    frame = f'<iframe src="{site}?seed=2&episodes=3000" sandbox="{sandbox}" width="700" height="700"></iframe>'
    (tmp_path / "index.html").write_text(f'<link rel="icon" href="data:,">{frame}')
    with static_host(tmp_path) as course:
        page = open_page(course.replace("127.0.0.1", "localhost"), settle=False).page
        shown = Widget(page, page.frames[1]).settled().readouts()
    assert shown and shown.items() <= report_for({"seed": "2", "episodes": "3000"}).items()


def test_the_flags_reach_the_worker(open_page, tmp_path, monkeypatch):
    deck, folder = ROOT / "tests/data/released/cases.json", tmp_path / "quiz"
    monkeypatch.setattr("nudgelab.app.export.site.every_request", lambda config: [])  # The worker is to make all.
    main(["export", "--site", str(folder), "--hide", "answers", "--episodes", "100", "--cases", str(deck)])
    with static_host(folder) as host:
        page = open_page(f"{host}?seed=5").page
        expect(page.locator("[data-readout=slope_state]:visible")).to_have_count(0)
        held = page.evaluate("""() => {
          const { keys } = nudgelab.config.parts.log, { state, store } = nudgelab;
          return [state.episodes, store.get(`log?${keys.map((key) => `${key}=${state[key]}`).join("&")}`).block.lines];
        }""")
        assert held[0] == 100 and "slope_state" not in json.dumps(held[1])
        settings = {"seed": 5, "case": 1, "view": "experiments"}
        page.evaluate("(changes) => nudgelab.act(changes)", settings)
        config = PageConfig(opened({"hide": ["answers"]}), read_deck(deck))
        Widget(page).settled()
        made = page.locator("[data-part=case]").evaluate(
            "(part) => ({ text: nudgelab.partOf(part).frame.text, html: nudgelab.partOf(part).frame.html })"
        )
        assert made in [{"text": each.text, "html": each.html} for each in frames("case", config, **settings).values()]


@pytest.mark.parametrize("name", ["pyodide", "python", "numpy", "param", "jinja2", "markupsafe", "bokeh"])
def test_each_licence_is_in_the_folder(site_folder, name):
    assert re.search("Copyright|Mozilla Public", (site_folder / f"licences/{name}.txt").read_text(encoding="utf-8"))
