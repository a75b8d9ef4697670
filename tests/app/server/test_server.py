"""`nudgelab serve` as a process: where it listens, what it sends, and how it stops."""

import json
import os
import re
import signal
import socket
import subprocess
import sys
from functools import partial

import psutil
import pytest
from nudgelab.app.page.config import PageConfig
from nudgelab.app.page.requests import request_for
from nudgelab.app.page.schema import DEFAULTS
from nudgelab.app.server.handlers import AHEAD_HEADER, WAITED_HEADER
from support.fetching import MANGLED, Page, fetch, text_of
from support.servers import nudgelab, nudgelab_server, wait_until
from support.systems import posix_only

CONFIG = PageConfig()
STUDY = request_for(CONFIG, "study", DEFAULTS | {"first_nudges": 80}).key


@pytest.fixture(scope="module")
def server():
    with nudgelab_server() as server:
        server.blocks = Page.at(server.url).address_of("blocks")
        yield server
        assert "Traceback" not in server.output, server.output


def test_listens_on_loopback_alone_and_says_where(server):
    listening = [each for each in psutil.Process(server.process.pid).net_connections() if each.status == "LISTEN"]
    assert [tuple(each.laddr) for each in listening] == [("127.0.0.1", server.port)]
    assert server.url in server.output


def assert_one_line(result, *words):
    assert result.returncode != 0 and not result.stdout
    (line,) = result.stderr.splitlines()
    assert all(word in line for word in words), line


def test_a_busy_port_gets_one_line():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert_one_line(nudgelab("serve", "--no-browser", "--port", port), str(port), "--port")


@pytest.mark.parametrize("address", ["127..1", ""], ids=["malformed", "empty"])
def test_a_bad_address_gets_one_line(address):
    """Neither is looked up. An empty one would otherwise mean every interface."""
    assert_one_line(nudgelab("serve", "--no-browser", "--port", 0, "--address", address), "--address")


def test_serving_imports_no_panel():
    check = """
import sys
import nudgelab.app.cli.serve
from nudgelab.app.page.config import PageConfig
from nudgelab.app.server.handlers import ServedPage
ServedPage(config := PageConfig()).make(config.defaults)
assert "panel" not in sys.modules
"""
    subprocess.run([sys.executable, "-c", check], check=True)


def test_bokeh_is_compressed_and_cacheable(server):
    url = Page.at(server.url).address_of("bokeh")
    packed, plain = fetch(url), fetch(url, {"Accept-Encoding": "identity"})
    assert text_of(packed) == text_of(plain) and "Content-Encoding" not in plain.headers
    assert int(packed.headers["Content-Length"]) < int(plain.headers["Content-Length"]) / 2
    assert "Accept-Encoding" in packed.headers["Vary"] and "public" in packed.headers["Cache-Control"]


def test_the_page_is_never_cached_and_holds_nothing_of_the_request(server):
    headers = fetch(server.url).headers
    assert (headers["Content-Encoding"], headers["Cache-Control"]) == ("gzip", "no-store")
    assert "Set-Cookie" not in headers
    private = {"Cookie": "login=private", "Authorization": "Bearer private"}
    assert Page.at(f"{server.url}?note=private&noise=private", private).html == Page.at(server.url).html


def test_a_mangled_link_gives_a_page(server):
    for query in MANGLED:
        assert Page.at(f"{server.url}?{query}").address_of("blocks") == server.blocks, query


def test_each_link_gets_its_own_first_screen(server):
    def slope(query):
        return re.search(r'data-readout="slope_state"[^>]*>([^<]+)', Page.at(server.url + query).html)[1]

    assert [slope(query) for query in ("", "?noise=1", "?watched=12", "", "?noise=1")] == [
        *("0.13", "1.28", "0.30", "0.13", "1.28")
    ]


def test_a_block_may_be_cached_and_an_error_or_a_refusal_may_not(server):
    request = request_for(CONFIG, "log", DEFAULTS | {"seed": 9})
    assert text_of(fetch(server.blocks + request.key)).rpartition("\n")[2] == request.make()
    assert "public" in fetch(server.blocks + request.key).headers["Cache-Control"]
    wrong = fetch(server.blocks + request.key.replace("seed=9", "seed=-9"))
    declined = fetch(server.blocks + STUDY, {AHEAD_HEADER: "1"})
    assert "The setting seed allows" in json.loads(text_of(wrong))["error"] and text_of(declined) == "{}"
    assert wrong.headers["Cache-Control"] == declined.headers["Cache-Control"] == "no-store"


@pytest.mark.parametrize("waited", ["2.5", "", "nan", "-1.0", "1e999"])
def test_any_claim_to_have_waited_still_gets_the_block(server, waited):
    request = request_for(CONFIG, "play", DEFAULTS | {"seed": len(waited)})
    assert text_of(fetch(server.blocks + request.key, {WAITED_HEADER: waited})).rpartition("\n")[2] == request.make()


def test_a_prefix_holds_everything_and_other_flags_give_other_addresses(server):
    """A proxy that kept the blocks of a lesson must not hand them to a quiz."""
    with nudgelab_server("--prefix", "course/lab/", "--hide", "answers") as quiz:
        url = f"{quiz.url}course/lab/"
        assert json.loads(text_of(fetch(f"{url}health")))["status"] == "ok"
        for page in Page.at(url), Page.at(url[:-1]):
            assert page.address_of("bokeh").startswith(url) and fetch(page.address_of("bokeh")).status == 200
        assert url in quiz.output and fetch(quiz.url).status == 404
        assert fetch(server.blocks.replace(server.url, url) + request_for(CONFIG, "log", DEFAULTS).key).status == 404


def stop_during_slow_work(server, stop):
    """Gives all the processes that were running."""
    with fetch(Page.at(server.url).address_of("blocks") + STUDY) as response:
        assert 0 <= float(response.readline()) < 1
        family = psutil.Process(server.process.pid).children(recursive=True)
        stop(server.process.pid)
        server.process.wait(30)
    return family


def assert_all_end(family):
    def is_running(process):  # An orphan that has ended stays a zombie where nothing reaps it, as in a container.
        try:
            return process.status() != psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return False

    wait_until(lambda: not any(map(is_running, family)))


def ctrl_c(pid):
    os.killpg(pid, signal.SIGINT)  # A terminal signals the whole group.


def terminate(pid):
    os.kill(pid, signal.SIGTERM)


def kill(pid):
    os.kill(pid, signal.SIGKILL)


@posix_only
@pytest.mark.parametrize(("processes", "stop"), [(1, ctrl_c), (1, kill), (2, terminate)])
def test_stops_quietly_during_slow_work_and_leaves_no_process(processes, stop):
    hears_ctrl_c = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)  # A shell's background job ignores it.
    with nudgelab_server("--processes", str(processes), process_group=0, preexec_fn=hears_ctrl_c) as server:
        family = stop_during_slow_work(server, stop)
        assert len(family) > processes
        assert_all_end(family)
        assert len(server.output.splitlines()) == 1, server.output
        assert processes > 1 or stop is kill or server.process.returncode == 0
