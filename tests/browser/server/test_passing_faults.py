"""A killed worker, a server that is away, and scripts or blocks that do not come: none of them sticks."""

import psutil
from playwright.sync_api import expect
from support.servers import free_port, nudgelab_server, wait_until
from support.widget import report_for


def test_the_page_outlasts_a_killed_worker_and_a_restart(open_page):
    port = free_port()
    with nudgelab_server(port=port) as server:
        widget = open_page(f"{server.url}?seed=3&open=download", expect_errors=["net::ERR_", "404"]).press("Spend 4")
        page, family = widget.page, psutil.Process(server.process.pid).children
        page.evaluate("nudgelab.act({ open: ['study'] })")
        page.wait_for_function("document.querySelector('[data-part=study] > progress').value > 0")
        for worker in family():
            if "--process-name" in worker.cmdline():
                worker.kill()
        wait_until(lambda: "A worker stopped" in server.output)
        page.wait_for_function("document.querySelector('[data-part=study]').dataset.status === 'failed'")
        expect(page.locator("[data-part=study]")).to_have_attribute("data-status", "waiting")
        page.evaluate("nudgelab.act({ open: ['download'] })")

    widget.slide("noise", 1)  # The browser holds this frame, so it is still true.
    assert widget.readouts().items() <= report_for({"seed": "3", "noise": "1", "rounds": "1"}).items()
    widget.control("button", "Download CSV").click()
    expect(page.get_by_text("No file was saved")).to_be_visible()
    widget.slide("watched", 12)
    slope = page.locator("[data-readout=slope_state]").first
    expect(slope).to_have_text("")
    with nudgelab_server(port=port):
        expect(slope).to_have_text(report_for({"seed": "3", "noise": "1", "watched": "12"})["slope_state"])

    with nudgelab_server("--seed", "3", port=port), page.expect_event("load"):  # Its blocks have other addresses.
        page.evaluate("nudgelab.act({ episodes: 500 })")
    assert page.evaluate("[nudgelab.config.defaults.seed, nudgelab.state.episodes]") == [3, 500]
    page.close()


def test_controls_work_without_bokeh_and_the_plots_come_once_it_can_be_had(open_page, served):
    widget = open_page("about:blank", settle=False, expect_errors=["ERR_FAILED"])
    widget.page.route("**/scripts/*", lambda route: route.abort())
    widget.page.goto(f"{served}?view=log")
    trouble = widget.page.locator("[data-part=log] .trouble")
    expect(trouble).to_be_visible()
    widget.slide("watched", 12).shows(slope_state="0.30")
    widget.page.unroute("**/scripts/*")
    expect(widget.plot("log").locator("canvas").first).to_be_visible()
    expect(trouble).to_be_hidden()


def test_a_block_that_is_cut_short_takes_the_old_figures_away_until_it_comes_whole(open_page, served):
    widget = open_page(f"{served}?view=log")
    slope = widget.page.locator("[data-readout=slope_state]").first
    widget.page.route("**/log?*", lambda route: route.fulfill(body=route.fetch().text()[:2000]))
    widget.slide("watched", 12)
    expect(slope).to_have_text("")
    widget.page.unroute_all(behavior="wait")
    expect(slope).to_have_text("0.30")
