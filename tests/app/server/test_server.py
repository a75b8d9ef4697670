"""`nudgelab serve` as a process: where it listens, what it sends, whom it lets in, and how it stops."""

import asyncio
import json
import os
import signal
import socket
from urllib.parse import urlsplit

import psutil
import pytest
from bokeh.util.token import generate_jwt_token, generate_session_id, get_session_id, get_token_payload
from nudgelab.app.handlers import SCRIPTS
from nudgelab.app.parts import LESSON_PARTS, Request
from nudgelab.app.page.schema import DEFAULTS
from support.servers import ROOT, nudgelab, nudgelab_server, panel_server
from support.student import Student
from support.visitor import Page, Visitor, body_of, fetch, visiting
from tornado.httpclient import HTTPClientError

run = asyncio.run
FOREIGN = "elsewhere.test"  # only ever a header's or a key's value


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


def test_static_files_are_compressed_and_cacheable(server):
    files = linked_files(server.url)
    assert len(files) == len(SCRIPTS)
    for url in files:
        packed, plain = run(fetch(url)), run(fetch(url, {"Accept-Encoding": "identity"}))
        assert body_of(packed) == plain.body and "Content-Encoding" not in plain.headers
        assert len(packed.body) < len(plain.body) / 2, url
        assert "Accept-Encoding" in packed.headers["Vary"]
        assert int(packed.headers["Cache-Control"].partition("max-age=")[2]) >= 86400, url
        assert run(fetch(url, {"If-None-Match": packed.headers["Etag"]}, raise_error=False)).code == 304


def test_scripts_are_not_compressed_anew_for_each_student(server):
    """Tornado compresses on the fly in chunks, and so cannot give a length."""
    for url in run(Page.at(server.url)).scripts:
        response = run(fetch(url.replace("^", "%5E")))
        assert int(response.headers["Content-Length"]) == len(response.body)
        assert response.headers["Cache-Control"].startswith("public")


def test_the_page_is_compressed_never_cached_and_sets_no_cookie(server):
    headers = run(fetch(server.url)).headers
    assert (headers["Content-Encoding"], headers["Cache-Control"]) == ("gzip", "no-store")
    assert "Set-Cookie" not in headers


def test_health_counts_visitors_and_makes_none():
    with nudgelab_server() as server:
        assert run(fetch(f"{server.url}health", method="HEAD")).headers["Cache-Control"] == "no-store"
        report = health(server.url)
        assert (report["status"], report["visitors"]) == ("ok", 0) and report["cached_bytes"] > 0

        async def visit():
            async with visiting(server.url):
                return await asyncio.to_thread(health, server.url)

        assert run(visit())["visitors"] == 1


def test_nothing_of_the_request_is_echoed_into_the_page(server):
    headers = {"Cookie": "login=private", "Authorization": "Bearer private", "X-User": "private"}
    page = run(Page.at(f"{server.url}?note=private&noise=private&seed=5", headers | {"Bokeh-Session-Id": "private"}))
    payload = get_token_payload(page.token)
    assert (payload["cookies"], payload["headers"], payload["arguments"].keys()) == ({}, {}, {"seed"})
    assert "private" not in page.html + get_session_id(page.token)


@pytest.mark.parametrize("host", ["localhost:5006", "teachers-laptop.local:5006", "lab.test", "[::1]:5006"])
def test_the_pages_own_origin_is_accepted_by_any_host_name(server, host):
    async def visit():
        async with visiting(server.url, {"Host": host, "Origin": f"https://{host}"}) as visitor:
            return await visitor.answers()

    assert run(visit()) == []


@pytest.mark.parametrize("origin", [f"http://{FOREIGN}", "http://127.0.0.1:1", "http://localhost:{port}", "null"])
def test_a_foreign_origin_is_refused(server, origin):
    with pytest.raises(HTTPClientError, match="403"):
        run(Visitor.connect(run(Page.at(server.url)), {"Origin": origin.format(port=server.port)}))


MANGLED = [
    *("a=1?b=2", "x=²".encode().decode("latin-1"), "noise=%C2%B2", "%ff=%ff", "theme=%ff", "noise=%00", "%", "&&==&"),
    *("noise=999&watched=3", "seed=-1", "seed=1&seed=2", "own=1,2,x", "episode=5000&view=replay", "step=8&episodes=30"),
    *("case=1000&view=experiments", "theme=projector", "view=%3Cscript%3E", "choices=" + "a" * 5000),
    *("bokeh-session-id=", "bokeh-session-id=%ff", "bokeh-token=x", "bokeh-token=x&bokeh-session-id=y"),
    *("bokeh-absolute-url=%ff", f"bokeh-absolute-url=http://{FOREIGN}/", f"bokeh-app-path=//{FOREIGN}"),
]


@pytest.mark.parametrize("query", MANGLED, ids=lambda query: query[:40])
def test_a_mangled_link_gives_a_working_page_that_loads_only_from_this_server(server, query):
    assert all(url.startswith(f"{server.url}static/") for url in linked_files(f"{server.url}?{query}"))


def test_a_document_made_from_its_token_alone_asks_nothing_of_another_host(server):
    """As happens when the socket reaches another process than the page did, or opens late."""

    async def visit():
        page = await Page.at(server.url)
        page.token = generate_jwt_token(generate_session_id())
        visitor = await Visitor.connect(page)
        document = await visitor.pull()
        visitor.leave()
        return document

    assert "://" not in json.dumps(run(visit())["roots"])


def test_a_link_cannot_join_two_visitors_as_one(server):
    first = run(Page.at(server.url)).token
    queries = f"bokeh-session-id={get_session_id(first)}", f"bokeh-token={first}"
    others = [run(Page.at(f"{server.url}?{query}")).token for query in queries]
    assert len({get_session_id(token) for token in (first, *others)}) == 3


def test_there_is_no_script_to_load_the_document_into_another_site(server):
    assert run(fetch(f"{server.url}autoload.js?bokeh-autoload-element=x", raise_error=False)).code == 404


def test_under_panel_serve_too_a_link_cannot_choose_where_scripts_come_from():
    with panel_server(ROOT / "app") as server:
        for elsewhere in f"http://{FOREIGN}", f"//{FOREIGN}/app", "data:text/javascript,1//":
            files = linked_files(f"{server.url}?bokeh-absolute-url={elsewhere}")
            assert all(url.startswith(f"http://127.0.0.1:{server.port}/static/") for url in files), files


def test_a_prefix_holds_everything():
    with nudgelab_server("--prefix", "course/lab/") as server:
        url = f"{server.url}course/lab/"
        for file in linked_files(url):
            assert file.startswith(url) and run(fetch(file)).code == 200
        assert url in server.output and health(url)["status"] == "ok"
        moved = run(fetch(f"{url[:-1]}?seed=3", raise_error=False))
        assert moved.headers["Location"] == f"{urlsplit(url).path}?seed=3"
        assert run(fetch(server.url, raise_error=False)).code == 404


async def stop_during_slow_work(server, stop):
    """Gives all the processes that were running."""
    study = Request.of(LESSON_PARTS, "study", DEFAULTS | {"first_nudges": 80})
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


@pytest.mark.parametrize("stop", [ctrl_c, terminate])
@pytest.mark.parametrize("processes", [1, 2])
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
        assert processes > 1 or server.process.returncode == 0
