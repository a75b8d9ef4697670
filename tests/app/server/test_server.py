"""`nudgelab serve` as a process: where it listens, what it sends, whom it lets in, and how it stops."""

import asyncio
import json
import os
import re
import signal
import socket
from urllib.parse import urlencode

import psutil
import pytest
from nudgelab.app.page.config import PageConfig
from nudgelab.app.page.requests import request_for
from nudgelab.app.page.schema import DEFAULTS
from nudgelab.app.server.internals import SCRIPTS
from support.servers import nudgelab, nudgelab_server
from support.student import Student
from support.systems import posix_only
from support.visitor import Page, body_of, fetch, visiting
from tornado.httpclient import HTTPClientError

run = asyncio.run
CONFIG = PageConfig()


@pytest.fixture(scope="module")
def server():
    with nudgelab_server() as server:
        yield server
        assert "Traceback" not in server.output, server.output


def health(url):
    return json.loads(body_of(run(fetch(f"{url}health"))))


def linked_files(url):
    """The scripts that the page loads. Its document must work, and load nothing more."""

    async def visit():
        async with visiting(url) as visitor:
            assert await visitor.answers() == []
            assert "ImportedStyleSheet" not in json.dumps(visitor.model)
            return visitor.page.scripts

    return run(visit())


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


def test_scripts_are_compressed_once_and_cacheable(server):
    files = linked_files(server.url)
    assert len(files) == len(SCRIPTS) == 5
    for url in files:
        packed, plain = run(fetch(url)), run(fetch(url, {"Accept-Encoding": "identity"}))
        assert body_of(packed) == plain.body and "Content-Encoding" not in plain.headers
        assert int(packed.headers["Content-Length"]) < len(plain.body) / 2, url
        assert "Accept-Encoding" in packed.headers["Vary"]
        assert int(packed.headers["Cache-Control"].partition("max-age=")[2]) >= 86400, url
        assert run(fetch(url, {"If-None-Match": packed.headers["Etag"]}, raise_error=False)).code == 304


def test_each_link_gets_its_own_first_screen(server):
    def slope(query):
        return re.search(r'data-readout="slope_state"[^>]*>([^<]+)', run(Page.at(server.url + query)).html)[1]

    assert [slope(query) for query in ("", "?noise=1", "?watched=12", "", "?noise=1")] == [
        *("0.13", "1.28", "0.30", "0.13", "1.28")
    ]


def test_quick_blocks_come_over_http_and_slow_ones_wait_for_the_socket(server):
    def block(key):
        return json.loads(body_of(run(fetch(f"{server.url}block?{urlencode({'key': key})}"))))

    request = request_for(CONFIG, "log", DEFAULTS | {"seed": 9})
    assert block(request.key) == {"block": request.make()}
    assert block(request_for(CONFIG, "study", DEFAULTS).key) == {"progress": 0}
    assert "The setting seed allows" in block(request.key.replace("seed=9", "seed=-9"))["error"]


def test_health_counts_sockets_and_neither_pages_nor_probes():
    with nudgelab_server() as server:
        for url in server.url, f"{server.url}health":
            assert run(fetch(url, method="HEAD")).headers["Cache-Control"] == "no-store"
        run(Page.at(server.url))
        report = health(server.url)
        assert (report["status"], report["visitors"]) == ("ok", 0) and report["cached_bytes"] > 0

        async def visit():
            async with visiting(server.url):
                return await asyncio.to_thread(health, server.url)

        assert run(visit())["visitors"] == 1


def test_a_flag_allows_the_host_that_a_proxy_keeps_from_the_server():
    async def visit(origin):
        async with visiting(server.url, {"Origin": origin}) as visitor:
            return await visitor.answers()

    with nudgelab_server("--allow-websocket-origin", "https://Lab.test/course/") as server:
        assert run(visit("https://lab.test")) == run(visit(server.url[:-1])) == []
        with pytest.raises(HTTPClientError, match="403"):
            run(visit("https://elsewhere.test"))
    assert_one_line(nudgelab("serve", "--allow-websocket-origin", "lab:x"), "--allow-websocket-origin", "lab:x")


def test_a_prefix_holds_everything():
    with nudgelab_server("--prefix", "course/lab/") as server:
        url = f"{server.url}course/lab/"
        for file in linked_files(url):
            assert file.startswith(url) and run(fetch(file)).code == 200
        assert url in server.output and health(url)["status"] == "ok"
        assert linked_files(url[:-1]) == linked_files(url)
        assert run(fetch(server.url, raise_error=False)).code == 404


async def stop_during_slow_work(server, stop):
    """Gives all the processes that were running."""
    study = request_for(CONFIG, "study", DEFAULTS | {"first_nudges": 80})
    async with visiting(server.url) as visitor:
        visitor.send(ask={study.key: True})
        await visitor.hear_until("progress")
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

    for _ in range(300):
        psutil.wait_procs(family, timeout=0.1)
        if not (family := list(filter(is_running, family))):
            return
    pytest.fail(f"still running: {family}")


def ctrl_c(pid):
    os.killpg(pid, signal.SIGINT)  # A terminal signals the whole group.


def terminate(pid):
    os.kill(pid, signal.SIGTERM)


def kill(pid):
    os.kill(pid, signal.SIGKILL)


@posix_only
@pytest.mark.parametrize(("processes", "stop"), [(1, ctrl_c), (1, kill), (2, terminate)])
def test_stops_quietly_during_slow_work_and_leaves_no_process(processes, stop):
    async def small_class():
        students = [Student(server.url, seed=seed) for seed in range(8)]
        await asyncio.gather(*(student.arrive() for student in students))
        for student in students:
            student.leave()
        return [error for student in students for error in student.errors]

    with nudgelab_server("--processes", str(processes), process_group=0) as server:
        assert run(small_class()) == []  # A page and its socket may well meet different processes.
        family = run(stop_during_slow_work(server, stop))
        assert len(family) > processes
        assert_all_end(family)
        assert len(server.output.splitlines()) == 1, server.output
        assert processes > 1 or stop is kill or server.process.returncode == 0
