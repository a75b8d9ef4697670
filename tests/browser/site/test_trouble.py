"""The site when its files are slow, missing or out of reach, and when a student does not wait."""

import re

import pytest
from playwright.sync_api import expect
from support.servers import static_host
from support.widget import report_for

pytestmark = pytest.mark.plots_on_demand

NEW_SEED = "nudgelab.act({ seed: 2 })"


@pytest.mark.plots
def test_python_loads_with_progress_and_is_tried_again(open_page, site):
    widget, held = open_page(site, expect_errors=["ERR_FAILED"]), []
    page = widget.page
    page.context.route("**/wasm-*", lambda route: held.append(route), times=1)
    page.evaluate(NEW_SEED)
    expect(widget.control("progressbar", "Loading the simulator")).to_have_attribute("value", re.compile(r"0\.[5-9]"))
    held[0].abort()
    expect(page.locator("[data-part=log]")).to_have_attribute("data-status", "current")
    widget.settled().shows(slope_state=report_for({"seed": "2"})["slope_state"])
    expect(page.locator("[data-loading]:visible")).to_have_count(0)


def test_a_ready_made_block_that_is_missing_can_be_tried_again(open_page, site):
    widget = open_page(site, expect_errors=["404"])
    widget.page.route("**/log-*", lambda route: route.fulfill(status=404))
    expect(widget.slide("watched", 12).page.get_by_text("Reload the page")).to_be_visible()
    widget.page.unroute("**/log-*")
    widget.press("Try again").shows(slope_state="0.30")
    assert not widget.page.workers


def test_a_browser_without_webassembly_is_told_so_and_keeps_the_lesson(open_page, site):
    widget = open_page(site)
    widget.page.context.route(
        "**/worker-*",
        lambda route: route.fulfill(response=(real := route.fetch()), body=f"delete self.WebAssembly;{real.text()}"),
    )
    widget.page.evaluate(NEW_SEED)
    expect(widget.page.get_by_text("This browser cannot run the simulator").first).to_be_visible()
    widget.page.evaluate("nudgelab.act({ seed: 0 })")
    widget.slide("watched", 12).shows(slope_state="0.30")


def test_a_job_that_is_overtaken_is_given_up(open_page, site):
    widget = open_page(f"{site}?view=ensemble&open=study", settle=False)
    expect(widget.page.locator("[data-part=study] > progress")).to_have_attribute("value", re.compile(r"0\."))
    widget.page.evaluate("""() => {
      const { source } = nudgelab.store;
      nudgelab.store.source = (key, request) => {
        window.study ??= key.startsWith("study") ? source(key, request) : undefined;
        return key.startsWith("study") ? window.study : source(key, request);
      };
      nudgelab.act({ seed: 1 });
    }""")
    expect(widget.page.locator("[data-part=study] > progress")).to_have_attribute("value", re.compile(r"0\."))
    widget.page.evaluate("nudgelab.act({ open: [], seed: 2 })")
    widget.settled().shows(worst_first=report_for({"seed": "2"})["worst_first"])
    assert widget.page.evaluate("window.study") is None


def test_from_the_disk_it_shows_the_first_screen_and_says_what_to_do(open_page, site_folder):
    widget = open_page((site_folder / "index.html").as_uri()).slide("noise", 1).shows(slope_state="1.28")
    expect(widget.page.get_by_text("This page needs a web host")).to_be_visible()
    expect(widget.slide("watched", 9).page.locator("[data-part=log] .trouble")).to_contain_text("on a web host")


def test_in_the_strictest_sandbox_it_says_what_to_do(open_page, site, tmp_path):
    frame = f'<iframe src="{site}?seed=2" sandbox="allow-scripts" width="700" height="700"></iframe>'
    (tmp_path / "index.html").write_text(f'<link rel="icon" href="data:,">{frame}')
    with static_host(tmp_path) as course:
        page = open_page(course, settle=False, expect_errors=["CORS", "ERR_FAILED"]).page
        expect(page.frames[1].get_by_text("This frame may not load").first).to_be_visible()
