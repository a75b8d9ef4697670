"""The deployment page's own command and nginx block, in a real nginx."""

import json
import os
import re
import shutil

import pytest
from support.fetching import fetch, text_of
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


def nginx(folder, block, path="/"):
    if not NGINX:
        (pytest.fail if os.environ.get("CI") else pytest.skip)("this test needs nginx")
    port = free_port()
    (folder / "nginx.conf").write_text(SITE.format(port=port, block=block))
    return running([NGINX, "-p", str(folder), "-c", "nginx.conf", "-e", "stderr"], port, path)


def test_the_page_works_through_nginx_which_keeps_its_blocks(open_page, tmp_path):
    (block,) = re.findall(r"```nginx\n(.*?)```", GUIDE, re.DOTALL)
    ((printed_port, prefix),) = re.findall(r"nudgelab serve .*--port (\d+) --prefix (\S+)", GUIDE)
    assert f"127.0.0.1:{printed_port};" in block
    port = free_port()
    with nginx(tmp_path, "proxy_cache pages;" + block.replace(f":{printed_port};", f":{port};"), prefix) as proxy:
        with nudgelab_server("--prefix", prefix, port=port):
            assert json.loads(text_of(fetch(f"{proxy.url}/health")))["status"] == "ok"
            widget = open_page(f"{proxy.url}?view=log").slide("watched", 12).shows(slope_state="0.30")
            loaded = widget.page.evaluate("performance.getEntriesByType('resource').map((each) => each.name)")
            widget.page.close()
            (address,) = [each for each in loaded if "watched=12" in each]
            block = text_of(fetch(address))  # One that came after lines of progress was not kept.
        assert text_of(fetch(address)) == block
        assert fetch(f"{proxy.url}/").status == 502
