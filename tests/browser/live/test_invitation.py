"""The teacher's screen follows a change of network."""

import pytest
from playwright.sync_api import expect
from support.hall import fetch, live_server

pytestmark = pytest.mark.plots_on_demand


def test_the_address_and_the_code_change_without_a_reload(open_page, tmp_path):
    with live_server(tmp_path) as server:
        page = open_page("about:blank", settle=False).page

        def relay(socket):
            socket.connect_to_server().on_message(lambda text: socket.send(text.replace(here, address[0])))

        here = f"127.0.0.1:{server.port}"
        address = [here]
        page.route_web_socket("**", relay)
        page.goto(server.link)
        expect(page.get_by_role("dialog")).to_contain_text(here)

        def moved(route):
            route.fulfill(response=(real := route.fetch()), body=real.text().replace(here, "hall.example"))

        address[0] = "hall.example"
        page.route("**/lesson/invitation", moved)
        page.evaluate("nudgelab.act({ step: 2 })")
        expect(page.get_by_role("dialog")).to_contain_text("hall.example")
        expect(page.locator("[data-address]")).to_have_text("hall.example")
        assert fetch(f"{server.url}lesson/invitation").status == 403
        page.close()
