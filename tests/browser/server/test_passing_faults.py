"""A killed worker, a slow line and scripts that are slow to come: none of them sticks."""

from urllib.parse import urlsplit

import psutil
from nudgelab.app.page.config import PageConfig
from nudgelab.app.page.requests import request_for
from nudgelab.app.page.schema import DEFAULTS
from playwright.sync_api import expect
from support.servers import nudgelab_server, throttled
from support.widget import report_for


def workers(server):
    family = psutil.Process(server.process.pid).children()
    return [each for each in family if each.status() != psutil.STATUS_ZOMBIE and "--process-name" in each.cmdline()]


def kill_workers_until_one_fails(server, page, part):
    """Then waits until all that failed has come after all."""
    page.evaluate("window.failed = []")
    for _ in range(100):
        for worker in workers(server):
            worker.kill()
        page.wait_for_timeout(300)
        if page.evaluate("(part) => failed.some((key) => key.startsWith(part))", part):
            page.wait_for_function("failed.every((key) => nudgelab.store.get(key)?.block)", timeout=90_000)
            return page.evaluate("failed")
    raise AssertionError("no job failed")


def test_what_a_killed_worker_was_making_is_asked_for_again(open_page):
    """That setting said "could not work this out" until a reload, even if it had only been fetched ahead."""
    with nudgelab_server() as server:
        page = open_page(f"{server.url}?seed=3").connected().page
        page.evaluate("""() => {
          const receive = nudgelab.store.receive.bind(nudgelab.store);
          window.failed = [];
          nudgelab.store.receive = (result) => (result.error && failed.push(result.key), receive(result));
        }""")
        for worker in workers(server):
            worker.suspend()
        page.get_by_role("slider", name="watched").focus()  # The page now fetches ahead all along this slider.
        assert any("watched=4&" not in key for key in kill_workers_until_one_fails(server, page, "log"))
        page.evaluate("nudgelab.act({ open: ['study'] })")
        kill_workers_until_one_fails(server, page, "study")
        expect(page.locator("[data-part=study]")).to_have_attribute("aria-busy", "false")
        expect(page.get_by_text("could not work this out")).to_have_count(0)
        page.close()


def test_a_slow_download_finishes_and_a_failed_one_says_so(open_page):
    """A long log was one message, so the page took the wait for a lost server, reloaded, and gave no file."""
    size = len(request_for(PageConfig(), "table", DEFAULTS | {"episodes": 50_000}).make())
    with nudgelab_server() as server, throttled(server.port) as relay:
        widget = open_page(f"{relay.url}?view=log&episodes=50000&open=download", expect_errors=["ERR_"]).connected()
        page, reloads = widget.page, []
        page.on("load", reloads.append)
        relay.bytes_per_second = size / 13  # s, where 10.5 s of silence count as a lost connection
        with page.expect_download(timeout=60_000) as download:
            widget.control("button", "Download CSV").click()
        assert len(download.value.path().read_text().splitlines()) == 50_001 and not reloads

        psutil.Process(server.process.pid).suspend()
        widget.control("button", "Download CSV").click()
        server.process.kill()
        expect(page.get_by_text("No file was saved")).to_be_visible()
        page.close()


def test_controls_are_answered_before_the_large_scripts_have_come(open_page, served):
    widget, held = open_page("about:blank", settle=False), []
    widget.page.route(lambda url: "/scripts/" in urlsplit(url).path, lambda route: held.append(route))
    widget.page.goto(f"{served}?seed=6", wait_until="commit")
    widget.page.wait_for_function("window.nudgelab")
    widget.control("slider", "watched").fill("12")
    expected = report_for({"seed": "6", "watched": "12"})["slope_state"]
    expect(widget.page.locator("[data-readout=slope_state]").first).to_have_text(expected)
    assert held and widget.page.evaluate("window.Bokeh === undefined")
    widget.page.unroute_all(behavior="ignoreErrors")
    widget.page.close()
