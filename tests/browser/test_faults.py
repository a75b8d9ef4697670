"""Lost connections."""

import contextlib
import os
import signal

import pytest
from playwright.sync_api import expect
from support.servers import free_port, nudgelab_server
from support.widget import report_for

REFUSED = ["ERR_CONNECTION_REFUSED", "ERR_CONNECTION_RESET", "ERR_EMPTY_RESPONSE"]


def test_after_a_restart_the_page_comes_back_to_the_same_state(open_page):
    port = free_port()
    with nudgelab_server(port=port) as server:
        widget = open_page(f"{server.url}?seed=3", expect_errors=REFUSED).connected().press("Spend 4")
    expect(widget.page.get_by_text("The connection to the server is lost")).to_be_visible()
    widget.slide("noise", 1)  # The browser holds this frame, so it is still true.
    assert widget.readouts().items() <= report_for({"seed": "3", "noise": "1", "rounds": "1"}).items()
    widget.slide("watched", 12)
    expect(widget.page.locator("[data-readout=slope_state]")).to_have_text("")
    expect(widget.page.get_by_text("need the server")).to_be_visible()
    with nudgelab_server(port=port):
        expect(widget.page.get_by_text("The connection to the server is lost")).to_have_count(0)
        expected = report_for({"seed": "3", "noise": "1", "watched": "12", "rounds": "1"})
        assert widget.connected().readouts().items() <= expected.items()
        widget.press("coin", "radio").page.close()


@pytest.mark.skipif(os.name == "nt", reason="needs SIGSTOP")
def test_a_socket_that_goes_quiet_is_noticed(open_page):
    """After a laptop's sleep the socket looks open, but nothing answers."""
    with nudgelab_server() as server, contextlib.ExitStack() as stack:
        widget = open_page(server.url).connected()
        server.process.send_signal(signal.SIGSTOP)
        stack.callback(server.process.send_signal, signal.SIGCONT)
        widget.control("slider", "watched").fill("12")
        expect(widget.page.locator("[data-part=log]")).to_have_attribute("aria-busy", "true")
        expect(widget.page.get_by_text("The connection to the server is lost")).to_be_visible()
        stack.close()
        expect(widget.page.locator("[data-readout=slope_state]")).to_have_text("0.30")
        widget.page.close()
