"""The deployment page's own command and nginx block, in a real nginx."""

import json
import os
import re
import shutil
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect
from support.servers import ROOT, free_port, nudgelab_server, running

NGINX = shutil.which("nginx", path=f"{os.environ['PATH']}{os.pathsep}/usr/sbin")
GUIDE = (ROOT / "docs" / "deployment.md").read_text(encoding="utf-8")
SITE = """
daemon off;
master_process off;
pid nginx.pid;
events {{}}
http {{
    access_log off;
    proxy_cache_path cache keys_zone=pages:1m;
    client_body_temp_path body;
    proxy_temp_path proxy;
    fastcgi_temp_path fastcgi;
    uwsgi_temp_path uwsgi;
    scgi_temp_path scgi;
    server {{
        listen 127.0.0.1:{port};
        {block}
    }}
}}
"""


UPGRADE = """proxy_http_version 1.1;
    proxy_set_header Upgrade $http_upgrade;
    proxy_set_header Connection $http_connection;"""
LOST = "The connection to the server is lost"


def nginx(folder, block, path="/"):
    if not NGINX:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("this test needs nginx")
    port = free_port()
    (folder / "nginx.conf").write_text(SITE.format(port=port, block=block))
    return running([NGINX, "-p", str(folder), "-c", "nginx.conf", "-e", "stderr"], port, path)


@pytest.fixture(scope="module")
def proxied(tmp_path_factory):
    (block,) = re.findall(r"```nginx\n(.*?)```", GUIDE, re.DOTALL)
    ((printed_port, prefix),) = re.findall(r"nudgelab serve .*--port (\d+) --prefix (\S+)", GUIDE)
    assert f"127.0.0.1:{printed_port};" in block
    with nudgelab_server("--prefix", prefix) as server:
        block = block.replace(f":{printed_port};", f":{server.port};")
        with nginx(tmp_path_factory.mktemp("nginx"), block, prefix) as proxy:
            yield proxy.url
        assert "Traceback" not in server.output, server.output


def test_the_page_gets_new_frames_through_nginx(proxied, open_page):
    widget = open_page(f"{proxied}?noise=0.35").connected()
    assert widget.page.url == f"{proxied}/?noise=0.35"
    before = widget.readouts()
    assert widget.slide("watched", 16).readouts() != before  # far from any block that came with the page

    loaded = widget.page.evaluate("performance.getEntriesByType('resource').map((each) => each.toJSON())")
    scripts = [each for each in loaded if ".min.js" in each["name"]]
    assert scripts and all(each["name"].startswith(f"{proxied}/scripts/") for each in scripts)
    assert all(each["encodedBodySize"] < each["decodedBodySize"] / 2 for each in scripts)


def test_the_health_check_answers_through_nginx(proxied):
    with urlopen(f"{proxied}/health", timeout=30) as response:
        assert json.load(response)["status"] == "ok"


def is_probe(response):
    return response.request.method == "HEAD"


def test_a_restart_behind_a_caching_proxy_that_rewrites_host_strands_nobody(open_page, tmp_path):
    """The page took a cached script for the server and reloaded into "502". With Host rewritten, it never connected."""
    port = free_port()
    block = f"""location / {{ proxy_pass http://127.0.0.1:{port}; {UPGRADE}
        proxy_set_header X-Forwarded-Host $http_host; proxy_cache pages; proxy_cache_use_stale error; }}"""
    with nginx(tmp_path, block) as proxy:
        with nudgelab_server(port=port):
            widget = open_page(f"{proxy.url}?noise=0.35", expect_errors=["502"]).connected()
        with widget.page.expect_response(is_probe) as probe:
            expect(widget.page.get_by_text(LOST)).to_be_visible()
        assert probe.value.status == 502
        widget.shows(slope_state="0.81")
        with nudgelab_server(port=port):
            expect(widget.page.get_by_text(LOST)).to_have_count(0)
            widget.connected().shows(slope_state="0.81").page.close()


def test_a_page_whose_socket_is_refused_reloads_only_once_and_still_answers(open_page, served, tmp_path):
    """Behind a proxy that keeps the browser's host from the server, it reloaded for ever."""
    with nginx(tmp_path, f"location / {{ proxy_pass {served[:-1]}; {UPGRADE} }}") as proxy:
        widget = open_page(proxy.url, expect_errors=["WebSocket", "websocket", "Bokeh", "[bokeh"])
        page, reloads = widget.page, []
        page.wait_for_event("domcontentloaded")
        page.on("domcontentloaded", reloads.append)
        for _ in range(2):
            page.wait_for_event("response", is_probe)
        assert not reloads
        expect(page.get_by_text(LOST)).to_be_visible()
        widget.control("slider", "watched").fill("12")
        expect(page.locator("[data-readout=slope_state]").first).to_have_text("0.30")
        page.close()
