"""`panel serve app`, as any Panel app is served."""

from playwright.sync_api import expect
from support.servers import ROOT, free_port, panel_server


def test_the_page_works_from_a_link_and_comes_back_after_a_restart(open_page):
    port = free_port()
    with panel_server("app/main.py", "--prefix", "lab", port=port, path="/lab/main", cwd=ROOT) as server:
        widget = open_page(f"{server.url}?x=²&noise=0.5?watched=2&theme=projector", expect_errors=["net::ERR_"])
        widget.shows(slope_state="0.13").slide("watched", 12).shows(slope_state="0.30")
        widget.press("Spend 4").shows(worst_random="2.04")
        assert "Traceback" not in server.output, server.output
    notice = widget.page.locator("[data-connection-lost]")
    expect(notice).to_be_visible()
    with panel_server("app/main.py", "--prefix", "lab", port=port, cwd=ROOT):
        expect(notice).to_have_count(0)
        widget.settled().shows(slope_state="0.30", worst_random="2.04").press("Guided tour", "link")
        assert widget.query()["step"] == "1"
        widget.page.close()
