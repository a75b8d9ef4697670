"""The site on hosts that cache its page, or that send its scripts as another type."""

import os
import re
import shutil
import time
from typing import ClassVar

import pytest
from playwright.sync_api import expect
from support.servers import QuietFiles, static_host
from support.widget import Widget, report_for


def sending(headers, script_type="text/javascript"):
    class Host(QuietFiles):
        extensions_map: ClassVar = {".js": script_type}

        def end_headers(self):
            for name, value in headers.items():
                self.send_header(name, value)
            super().end_headers()

    return Host


def test_scripts_that_come_as_plain_text_still_run(open_page, site_folder):
    with static_host(site_folder, sending({"X-Content-Type-Options": "nosniff"}, "text/plain")) as host:
        widget = open_page(f"{host}?seed=2", expect_errors=["MIME type"])
        widget.shows(slope_state=report_for({"seed": "2"})["slope_state"])
        expect(widget.plot("log").locator("canvas").first).to_be_visible()


def test_a_host_that_also_forbids_copies_of_them_is_named_as_the_cause(open_page, site_folder):
    policy = {"Content-Security-Policy": "script-src 'self' 'unsafe-inline' 'unsafe-eval'"}
    with static_host(site_folder, sending(policy, "text/plain")) as host:
        page = open_page(f"{host}?seed=2", settle=False, expect_errors=["MIME type", "Content Security Policy"]).page
        expect(page.get_by_text("does not send .js files as JavaScript").first).to_be_visible()


@pytest.mark.parametrize("renamed", ["log", "bokeh"])
def test_a_framed_page_from_the_cache_gives_way_to_a_later_export(open_page, site_folder, tmp_path, renamed):
    """The first visit leaves the page in the cache, but not the files that the second needs."""
    shutil.copytree(site_folder, tmp_path / "lab")
    page_file = tmp_path / "lab/index.html"
    later = page_file.read_bytes()
    page_file.write_bytes(re.sub(f"nudgelab/{renamed}-".encode(), b"nudgelab/gone-", later))
    (tmp_path / "index.html").write_text('<link rel="icon" href="data:,"><iframe src="lab/" width="900" height="700">')
    with static_host(tmp_path, sending({"Cache-Control": "max-age=600"})) as host:
        page = open_page("about:blank", settle=False, expect_errors=["404"]).page
        page.goto(host)
        page.goto("about:blank")
        page_file.write_bytes(later)
        os.utime(page_file, (time.time() + 60,) * 2)  # The host tells versions apart by whole seconds.
        page.goto(host)
        frame = page.frames[1]
        if renamed == "log":
            assert "nudgelab/gone-" in frame.locator("#contents").text_content()
            frame.get_by_role("slider", name="watched").fill("12")
        expect(frame.locator("[data-readout=slope_state]").first).to_have_text("0.30" if renamed == "log" else "0.13")
        expect(Widget(page, frame).plot("log").locator("canvas").first).to_be_visible()
        assert "nudgelab/gone-" not in frame.locator("#contents").text_content()
