"""Sharing, framing, downloading, and the cards in another Panel app."""

import pandas as pd
import pytest
import statsmodels.formula.api as formulas
from nudgelab import sim
from PIL import Image
from playwright.sync_api import expect
from support.servers import panel_server, static_host
from support.widget import Widget


def snippet(widget, view, *hidden):
    widget.control("combobox", "Show").select_option(f"view={view}&plot=&step=0")
    for name in hidden:
        widget.page.locator("[data-share]").get_by_role("checkbox", name=name).check()
    return widget.control("textbox", "Snippet").input_value()


def fits(frame):
    """Wait until the frame is as tall as its content, with no scrollbar."""
    frame.wait_for_function("""() => Math.abs(document.body.offsetHeight - innerHeight) <= 1
      && document.documentElement.scrollHeight <= innerHeight && document.documentElement.scrollWidth <= innerWidth""")
    return frame.evaluate("innerHeight")


def test_snippets_work_side_by_side_on_another_origin(open_page, served, tmp_path):
    teacher = open_page(f"{served}?noise=0.35").press("Share")
    views = ["log", "log", "ensemble", "replay", "experiments", "lesson"]
    snippets = [snippet(teacher, view, *(["Steps watched"] if place == 1 else [])) for place, view in enumerate(views)]
    assert all('sandbox="allow-scripts allow-same-origin allow-downloads"' in each for each in snippets)
    assert teacher.control("textbox", "Link").input_value() == f"{served}?noise=0.35&hide=watched"
    teacher.page.close()
    head = '<!doctype html><link rel="icon" href="data:,"><body style="width: 700px">'
    (tmp_path / "course.html").write_text(head + "".join(snippets))
    with static_host(tmp_path) as course:
        page = open_page(f"{course.replace('127.0.0.1', 'localhost')}course.html", settle=False).page
        frames = [element.content_frame() for element in page.query_selector_all("iframe")]
        for frame, view in zip(frames, views, strict=True):
            frame.frame_element().scroll_into_view_if_needed()
            Widget(page, frame).settled()
            expect(frame.locator(f"[data-view={view}]")).to_be_visible()
            fits(frame)
        one, other = Widget(page, frames[0]), Widget(page, frames[1])
        one.slide("noise", 0.1).slide("watched", 12).shows(slope_state="0.30")
        other.shows(slope_state="0.81")
        expect(other.control("slider", "watched")).to_have_count(0)
        closed = fits(one.unfold("Download the log").unfold("Download the log").scope)
        assert fits(one.unfold("Replay").scope) > closed + 500
        assert fits(one.unfold("Replay").scope) == closed
        with page.expect_download():
            one.unfold("Download the log").press("Download CSV")


def test_an_export_works_in_the_strictest_sandbox(open_page, export_file, tmp_path):
    with static_host(export_file.parent) as host, static_host(tmp_path) as course:
        frame = f'<iframe src="{host}{export_file.name}" sandbox="allow-scripts" width="700" height="700"></iframe>'
        (tmp_path / "index.html").write_text(f'<link rel="icon" href="data:,">{frame}')
        page = open_page(course, settle=False).page
        Widget(page, page.frames[1]).settled().slide("noise", 1).shows(slope_state="1.28").link()


def downloaded(widget, button):
    with widget.page.expect_download() as download:
        widget.control("button", button).click()
    return download.value.path()


def test_a_regression_on_the_downloaded_log_gives_the_slope_on_screen(open_page, either):
    widget = open_page(f"{either}?watched=12").slide("noise", 1.2).unfold("Download the log")
    log, fits = pd.read_csv(downloaded(widget, "Download CSV")), sim.analyse(noise=1.2, watched=12).fits
    assert list(log.columns) == ["episode", "velocity", "belief", "nudge", "distance"] and len(log) == 1000
    slope = formulas.ols("distance ~ nudge + velocity", log).fit().params["nudge"]
    assert slope == pytest.approx(fits["state"].slope, abs=1e-6)
    widget.shows(slope_state=f"{slope:.2f}").press("Include the hidden wind", "checkbox")
    log = pd.read_csv(downloaded(widget, "Download CSV"))
    slope = formulas.ols("distance ~ nudge + velocity + wind", log).fit().params["nudge"]
    assert slope == pytest.approx(fits["wind"].slope, abs=1e-6)


def test_a_long_log_downloads_whole(open_page, served):
    widget = open_page(f"{served}?view=log&episodes=200000").unfold("Download the log")
    log = pd.read_csv(downloaded(widget, "Download CSV"))
    assert log["distance"].to_numpy() == pytest.approx(sim.make_log(episodes=200_000).distance, abs=1e-6)


_NOTE_WORDS_DRAWN = """() => {
  const { fillText } = CanvasRenderingContext2D.prototype;
  window.wordsDrawn = "";
  CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
    wordsDrawn += text;
    fillText.call(this, text, ...place);
  };
}"""


def test_a_picture_has_its_lines_and_labels_and_no_sentence_that_the_page_hides(open_page, either):
    (widget := open_page(either)).page.evaluate(_NOTE_WORDS_DRAWN)
    picture = Image.open(downloaded(widget, "Download picture: The log")).convert("RGB")
    words = widget.page.evaluate("wordsDrawn")
    assert "1,000 balls" in words and "drawn twice" not in words
    width, height = picture.size
    purple, ink = (0x6D, 0x3F, 0xC7), (0x1C, 0x1B, 0x22)

    def has(colour, box):
        return any(
            max(abs(a - b) for a, b in zip(pixel, colour, strict=True)) < 30
            for _, pixel in picture.crop(box).getcolors(1 << 24)
        )

    assert has(purple, (100, 0, 200, height)), "the state line"
    assert has(purple, (width - 70, 0, width, height)), "its label"
    assert has(ink, (0, 0, width, 30)), "the title"


TEACHERS_APP = """
import panel as pn
from nudgelab.app import EnsembleCard, ExperimentsCard, LogCard, ReplayCard

one, other = LogCard(noise=0.35), LogCard(who="coin", noise=0.5, theme="dark")
button = pn.widgets.Button(label="From Python", on_click=lambda event: one.settings.param.update(noise=1.0, watched=4))
mirror = pn.pane.Markdown(pn.bind(lambda watched: f"Python sees {watched}", one.settings.param.watched))
cards = [one, other, EnsembleCard(settings=one.settings), ReplayCard(episode=3), ExperimentsCard()]
pn.Column("# My course", button, mirror, *cards, width=800).servable()
"""


def test_cards_work_in_a_teachers_own_app(open_page, tmp_path):
    (tmp_path / "app.py").write_text(TEACHERS_APP)
    with panel_server(tmp_path / "app.py", cwd=tmp_path) as server:
        app = open_page(server.url, expect_errors=["favicon"], settle=False)
        expect(app.page.locator(".nudgelab")).to_have_count(5)
        expect(app.control("heading", "My course")).to_be_visible()  # Markdown fails with linkify-it-py 3.
        one, other, ensemble, replay, cases = (Widget(app.page, root) for root in app.page.locator(".nudgelab").all())
        one.settled().shows(slope_state="0.81").slide("noise", 0.1).slide("watched", 12).shows(slope_state="0.30")
        expect(app.page.get_by_text("Python sees 12")).to_be_visible()
        app.press("From Python")
        expect(one.scope.locator("[data-readout=slope_state]")).to_have_text("1.28")
        other.settled().shows(slope_state="1.42")
        ensemble.press("Spend 4").press("Spend 4").shows(worst_disagreement="0.81")
        replay.shows(replay_distance=f"{sim.replay(3).distances[0]:.2f}")
        assert cases.press("Glimpse").sentence("case").startswith("Yes, B is")
        assert one.plot("log").locator("canvas").first.bounding_box()["width"] > 300
        assert app.link() == server.url
        assert "Traceback" not in server.output
        app.page.close()
