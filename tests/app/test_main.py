"""`panel serve app` without a browser. tests/browser/server/test_panel_app.py uses its page."""

import base64
import re

from support.fetching import MANGLED, Page, fetch
from support.servers import ROOT, panel_server


def test_the_page_has_its_figures_and_nothing_of_the_request():
    """Bokeh puts every cookie and header into a token in the page."""
    with panel_server(ROOT / "app") as server:
        html = Page.at(f"{server.url}?noise=1", {"Cookie": "login=private", "X-Secret": "private"}).html
        assert re.search(r'data-readout="slope_state"[^>]*>([^<]+)', html)[1] == "1.28"
        (token,) = re.findall(r'"token":"([^"]+)"', html)
        assert re.findall(rb'"(\w+)":', base64.urlsafe_b64decode(token + "==")) == [b"session_id", b"session_expiry"]
        assert not re.findall(r'(?:src|href)="(?:https?:)?//[^"]+\.(?:js|css)', html)
        for query in MANGLED:
            assert Page.at(f"{server.url}?{query}").inline("config")["host"] == "panel", query
        assert "Traceback" not in server.output, server.output


def test_a_login_guards_the_page():
    with panel_server(ROOT / "app", "--basic-auth", "for-this-test", "--cookie-secret", "for-this-test") as server:
        assert "login" in fetch(server.url).headers["Location"]
