"""The deployment page's own command and nginx block, in a real nginx."""

import json
import os
import re
import shutil
from urllib.request import urlopen

import pytest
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


@pytest.fixture(scope="module")
def proxied(tmp_path_factory):
    if not NGINX:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("this test needs nginx")
    (block,) = re.findall(r"```nginx\n(.*?)```", GUIDE, re.DOTALL)
    ((printed_port, prefix),) = re.findall(r"nudgelab serve .*--port (\d+) --prefix (\S+)", GUIDE)
    assert f"127.0.0.1:{printed_port};" in block
    folder, port = tmp_path_factory.mktemp("nginx"), free_port()
    with nudgelab_server("--prefix", prefix) as server:
        block = block.replace(f":{printed_port};", f":{server.port};")
        (folder / "nginx.conf").write_text(SITE.format(port=port, block=block))
        with running([NGINX, "-p", str(folder), "-c", "nginx.conf", "-e", "stderr"], port, prefix) as nginx:
            yield nginx.url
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
