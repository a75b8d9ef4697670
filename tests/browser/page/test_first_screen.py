"""The first screen needs no BokehJS, and shows even where no script can run."""

import gzip
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

SNAPSHOT = """() => [...document.querySelectorAll("main :is(p, td, th, h2, input, button, summary, .plot, .stage)")]
  .filter((each) => each.checkVisibility() && !each.closest("noscript, .commentary, .plot > *"))
  .map((each) => {
    const { x, y } = each.getBoundingClientRect(), main = document.querySelector("main").getBoundingClientRect();
    return [each.textContent, each.value, each.checked, each.disabled, Math.round(x), Math.round(y - main.y)];
  })"""


@pytest.mark.parametrize("width", [1280, 375])
def test_without_scripts_it_is_the_same_screen_under_a_line_that_says_why(open_page, served, width):
    still = open_page(served, width=width, java_script_enabled=False, settle=False)
    assert "still picture, because scripts cannot run" in still.page.locator("noscript p:visible").inner_text()
    still.shows(slope_state="0.13", worst_first="3.45")
    expect(still.page.locator(".ball").first).to_be_visible()
    assert still.page.evaluate(SNAPSHOT) == open_page(served, width=width, reduced_motion="reduce").page.evaluate(
        SNAPSHOT
    )


def test_a_served_link_arrives_filled_in(open_page, served):
    open_page(f"{served}?who=coin&noise=0.5", java_script_enabled=False, settle=False).shows(slope_state="1.42")


def test_the_noise_slider_works_while_the_plots_are_on_their_way(open_page, served):
    widget, held = open_page(served), []
    widget.page.route("**/scripts/bokeh*", lambda route: held.append(route))
    widget.page.goto(served, wait_until="domcontentloaded")
    widget.control("slider", "noise").fill("1")
    expect(widget.page.locator("[data-readout=slope_state]")).to_have_text("1.28")
    assert widget.page.evaluate("window.Bokeh") is None
    widget.page.unroute("**/scripts/bokeh*")
    assert widget.settled().drawn("sweep", "cursor")["x"] == [[1, 1]]


def test_it_takes_at_most_100_kb_compressed(served, export_file):
    with urlopen(served) as response:
        pages = [response.read(), export_file.read_bytes()]
    assert max(len(gzip.compress(page[: page.index(b'type="text/plain"')], 6)) for page in pages) <= 100_000


def test_an_old_browser_is_told_so_above_the_still_screen(open_page, either):
    widget = open_page(either)
    expect(notice := widget.page.get_by_text("this browser is too old")).to_be_hidden()
    widget.page.add_init_script("delete window.DecompressionStream")
    widget.page.reload()
    expect(notice).to_be_visible()
    widget.shows(slope_state="0.13")
