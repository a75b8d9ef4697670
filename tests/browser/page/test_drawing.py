"""Plots alone, on paper, in high contrast, and after a change of theme."""

import io
from pathlib import Path

import numpy as np
from nudgelab.app.page.schema import PLOTS
from PIL import Image
from playwright.sync_api import expect

# The height that a frame asks for, and the height that would scroll. The window is lower than either.
_FRAMED_HEIGHT = "[Math.ceil(document.body.getBoundingClientRect().height), document.documentElement.scrollHeight]"


def pixels(locator):
    return np.asarray(Image.open(io.BytesIO(locator.screenshot())).convert("L"), dtype=float)


def test_each_plot_alone_fits_beside_a_paragraph_and_inside_its_frame(open_page, served):
    widget, heights = open_page(f"{served}?own=-3,1,2,3&open=", viewport={"width": 700, "height": 300}), {}
    widget.page.evaluate("document.documentElement.classList.add('framed')")
    for name in PLOTS:
        widget.page.evaluate("(plot) => nudgelab.act({ plot })", name)
        expect(widget.settled().plot(name)).to_be_visible()
        expect(widget.page.locator("header")).to_be_hidden()
        assert any(widget.page.locator(".verdict:visible").all_inner_texts()), name
        heights[name] = widget.page.evaluate(_FRAMED_HEIGHT)
    assert {name: (asked, used) for name, (asked, used) in heights.items() if not used <= asked <= 560} == {}


def test_on_paper_plots_are_whole_and_the_dark_theme_is_light(open_page, either):
    widget = open_page(f"{either}?theme=dark", width=1600)
    widget.page.evaluate("dispatchEvent(new Event('beforeprint'))")
    widget.page.emulate_media(media="print")
    widget.page.set_viewport_size({"width": 700, "height": 1000})
    for host in widget.page.locator("[data-plot]:visible").all():
        picture = host.locator("> canvas")
        assert picture.bounding_box()["width"] == host.bounding_box()["width"]
        drawn = pixels(picture)
        assert np.median(drawn) > 245 and drawn[-len(drawn) // 8 :].min() < 150, "white, with the axis's label"
    assert pixels(widget.page.locator("h2").first).min() < 60


def test_in_high_contrast_the_diagram_keeps_its_arrows_and_words(open_page, either):
    widget = open_page(f"{either}?wind=true", forced_colors="active", color_scheme="dark")
    drawn = pixels(widget.control("img", "causes both the nudge"))
    height, width = drawn.shape
    arrow, word = (
        drawn[int(0.78 * height) : int(0.88 * height), int(0.4 * width) : int(0.55 * width)],
        drawn[int(0.1 * height) : int(0.22 * height), int(0.43 * width) : int(0.57 * width)],
    )
    assert np.ptp(arrow) > 150 and np.ptp(word) > 150


def test_themes_reach_the_plots_even_in_a_closed_section(open_page, either):
    widget = open_page(f"{either}?episode=1", reduced_motion="reduce")
    light = {plot: widget.drawn(plot, "lines") for plot in ("log", "floor")}
    widget.unfold("Replay").control("combobox", "Theme").select_option("dark")
    widget.unfold("Replay")
    for plot, lines in light.items():
        assert not set(widget.drawn(plot, "lines")["colour"]) & set(lines["colour"])
    widget.control("combobox", "Theme").select_option("projector")
    assert min(widget.drawn("log", "lines")["width"]) > 1.3 * min(light["log"]["width"])


def test_changes_in_one_instant_end_on_the_last(open_page, served):
    """BokehJS threw if a layer's length changed twice before it had taken in the first change."""
    widget = open_page(f"{served}?view=log")
    widget.page.evaluate("for (const wind of [true, false, true]) nudgelab.act({ wind, theme: 'dark' })")
    assert [len(widget.settled().drawn("log", layer)["x"]) for layer in ("cloud", "dots")] == [1000, 0]


def test_after_many_changes_each_plot_is_what_bokehs_own_views_would_paint(open_page, served):
    widget = open_page(f"{served}?episode=1&open=replay,data")
    for changes in {"noise": 1.2, "wind": True}, {"noise": 0.3, "theme": "dark"}, {"who": "coin", "wind": False}:
        widget.page.evaluate("(changes) => nudgelab.act(changes)", changes)
        widget.settled()
    shares = widget.page.evaluate((Path(__file__).parent / "stock-views.js").read_text(encoding="utf-8"))
    assert len(shares) >= 8 and {name: share for name, share in shares.items() if share > 0.002} == {}
