"""The site: the served page's figures, from a static host. The fixture `site` is under a sub-path."""

import json
import re

import pandas as pd
import pytest
from nudgelab.app.cli.main import main
from nudgelab.app.page.config import PageConfig
from nudgelab.app.page.schema import opened
from nudgelab.app.settings.text import as_text
from nudgelab.app.views.experiments.deck import read_deck
from playwright.sync_api import expect
from support.frames import frames
from support.servers import ROOT, static_host
from support.widget import Widget, report_for

FRAME = "(part) => nudgelab.fetch(part).then((frame) => frame.text ?? frame.message)"


def words_and_numbers(texts):
    pieces = re.split(r"(\d+\.\d+)", json.dumps(texts, sort_keys=True, ensure_ascii=False))
    return [float(each) if place % 2 else each for place, each in enumerate(pieces)]


def test_the_lessons_controls_and_looking_ahead_never_start_python(open_page, site):
    widget = open_page(site).slide("watched", 12).press("coin", "radio").slide("range", 2).press("Spend 4")
    widget.shows(**{name: report_for(widget.query())[name] for name in ("slope_state", "worst_first")})
    widget.page.evaluate("nudgelab.act({ who: 'operator', watched: 4, open: ['replay'], episode: 23 })")  # the last
    widget.settled().page.wait_for_timeout(300)
    assert not widget.page.workers


def test_every_part_has_the_figures_and_words_that_the_server_gives(open_page, site):
    """This also finds a module that the worker lacks, and an index that does not fit its 32 bits."""
    settings = {"seed": 3, "noise": 0.7, "gust": 0.5, "rounds": 1, "own": [1.0, -2.0], "question": 2.0, "episode": 40}
    settings |= {"case": 2, "choice": "a", "step": 0}
    widget, config = open_page(f"{site}?view=experiments"), PageConfig(host="site")
    values = opened(settings | {"view": "experiments"})
    widget.page.evaluate("(state) => nudgelab.replace(state)", values)
    for name, part in config.parts.items():
        here = values | ({"step": 2} if "step" in part.keys else {})
        widget.page.evaluate("(state) => nudgelab.replace(state)", here)
        made, served = (
            widget.page.evaluate(FRAME, name),
            frames(name, **here)[as_text(here[part.axis]) if part.axis else ""].text,
        )
        # Training a network amplifies the last bit of a sum, which differs between machines.
        slack = 0.025 if "first_nudges" in part.keys else 0
        assert words_and_numbers(made) == pytest.approx(words_and_numbers(served), abs=slack), name


def test_a_link_shows_the_same_figures_as_on_the_server(open_page, with_python):
    widget = open_page(f"{with_python}?seed=7&noise=0.5&log_range=1.2&episodes=3000")
    assert widget.readouts() and widget.readouts().items() <= report_for(widget.query()).items()


def test_a_homework_link_gives_the_students_own_log(open_page, site, tmp_path):
    (roster := tmp_path / "roster.csv").write_text("student\ns001\n")
    main(["assign", str(roster), str(links := tmp_path / "links.csv"), "--url", site, "--logs", str(tmp_path / "logs")])
    widget = open_page(pd.read_csv(links)["link"][0])
    with widget.page.expect_download() as download:
        widget.page.locator("[data-action=downloadLog]").click()
    expected = pd.read_csv(next((tmp_path / "logs").iterdir()))
    pd.testing.assert_frame_equal(pd.read_csv(download.value.path()), expected, atol=1e-6, rtol=0)


def test_it_works_in_a_sandboxed_frame_of_another_host(open_page, site, tmp_path):
    frame = f'<iframe src="{site}?seed=2" sandbox="allow-scripts allow-same-origin" width="700" height="700"></iframe>'
    (tmp_path / "index.html").write_text(f'<link rel="icon" href="data:,">{frame}')
    with static_host(tmp_path) as course:
        page = open_page(course.replace("127.0.0.1", "localhost"), settle=False).page
        Widget(page, page.frames[1]).settled().shows(slope_state=report_for({"seed": "2"})["slope_state"])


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
        made = page.evaluate("nudgelab.fetch('case').then(({ text, html }) => ({ text, html }))")
        assert made in [{"text": each.text, "html": each.html} for each in frames("case", config, **settings).values()]


@pytest.mark.parametrize("name", ["pyodide", "python", "numpy", "param", "jinja2", "markupsafe", "bokeh"])
def test_each_licence_is_in_the_folder(site_folder, name):
    assert re.search("Copyright|Mozilla Public", (site_folder / f"licences/{name}.txt").read_text(encoding="utf-8"))
