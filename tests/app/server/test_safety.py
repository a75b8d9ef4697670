"""What a link, a header or a socket can and cannot do, under `nudgelab serve` and `panel serve app` alike."""

import asyncio
import json

import pytest
from support.servers import PROGRAMS, ROOT, free_port, nudgelab_server, panel_server, running
from support.visitor import Page, Visitor, fetch, visiting
from tornado.httpclient import HTTPClientError

run = asyncio.run
FOREIGN = "elsewhere.test"  # only ever a header's or a key's value


@pytest.fixture(scope="module", params=["nudgelab", "panel"])
def url(request):
    with nudgelab_server() if request.param == "nudgelab" else panel_server(ROOT / "app") as server:
        yield server.url
        assert "Traceback" not in server.output, server.output


async def answers_at(url, headers=None):
    async with visiting(url, headers) as visitor:
        return await visitor.answers()


def test_the_page_is_compressed_never_cached_and_sets_no_cookie(url):
    headers = run(fetch(url)).headers
    assert (headers["Content-Encoding"], headers["Cache-Control"]) == ("gzip", "no-store")
    assert "Set-Cookie" not in headers
    assert run(fetch(f"{url}?probe=1", method="HEAD")).headers["Cache-Control"] == "no-store"


def test_nothing_of_the_request_is_copied_into_the_page(url):
    """Bokeh puts every cookie and header into a token in the page."""
    headers = {"Cookie": "login=private", "Authorization": "Bearer private", "Bokeh-Session-Id": "private"}
    assert run(Page.at(f"{url}?note=private&noise=private", headers)).html == run(Page.at(url)).html


@pytest.mark.parametrize(
    ("query", "headers"),
    [("", {}), ("bokeh-session-id=shared", {}), ("", {"Bokeh-Session-Id": "shared"}), ("bokeh-token=shared", {})],
)
def test_no_link_header_or_token_joins_two_visitors(url, query, headers):
    async def visit():
        page = await Page.at(f"{url}?{query}", headers)
        async with visiting(page.url, headers) as one:
            other, twin = [await Visitor.connect(page, headers) for _ in range(2)]
            assert len({each.model["id"] for each in (one, other, twin)}) == 3
            other.leave(), twin.leave()

    run(visit())


def test_no_other_route_makes_a_session_from_a_link(url):
    for route in "autoload.js?bokeh-autoload-element=x", "metadata?bokeh-session-id=x":
        assert run(fetch(f"{url.rstrip('/')}/{route}", raise_error=False)).code == 404


def test_a_browser_cannot_change_the_document(url):
    async def visit():
        async with visiting(url) as visitor:
            before, model = await visitor.pull(), visitor.model
            for target, name, value in [(model, "esm", "x"), (model["attributes"]["data"], "name", "x")]:
                visitor.patch(kind="ModelChanged", model={"id": target["id"]}, attr=name, new=value)
            visitor.patch(kind="RootAdded", model={"type": "object", "name": "Div", "id": "mine"})
            visitor.patch(kind="RootRemoved", model={"id": model["id"]})
            visitor.patch(kind="TitleChanged", title="x")
            for kind, content in [("PUSH-DOC", {"doc": before | {"roots": []}}), ("PATCH-DOC", {"events": 3})]:
                visitor.write(kind, content)
                assert "only events" in (await visitor.reply("ERROR"))["text"]
            assert await visitor.pull() == before

    run(visit())


@pytest.mark.parametrize("message", ["a" * 70_000, b"binary"], ids=["long", "binary"])
def test_a_message_beyond_the_limits_ends_only_that_connection(url, message):
    async def visit():
        async with visiting(url) as bystander, visiting(url) as sender:
            sender.socket.write_message(message, binary=isinstance(message, bytes))
            with pytest.raises(ConnectionError):
                await sender.hear()
            assert sender.socket.close_code in (1003, 1009)
            assert await bystander.answers() == []

    run(visit())


@pytest.mark.parametrize("host", ["localhost:5006", "teachers-laptop.local:5006", "lab.test", "[::1]:5006"])
@pytest.mark.parametrize("header", ["Host", "X-Forwarded-Host"])
def test_the_pages_own_origin_is_accepted_by_any_name_and_through_a_proxy(url, header, host):
    assert run(answers_at(url, {header: host, "Origin": f"https://{host}"})) == []


@pytest.mark.parametrize("origin", [f"http://{FOREIGN}", "http://127.0.0.1:1", "null"])
@pytest.mark.parametrize("forwarded", [{}, {"X-Forwarded-Host": "lab.test"}, {"X-Forwarded-Host": ""}])
def test_a_foreign_origin_is_refused(url, origin, forwarded):
    with pytest.raises(HTTPClientError, match="403"):
        run(answers_at(url, {"Origin": origin} | forwarded))


MANGLED = [
    *("a=1?b=2", "x=²".encode().decode("latin-1"), "noise=%C2%B2", "%ff=%ff", "theme=%ff", "noise=%00", "%", "&&==&"),
    *("noise=999&watched=3", "seed=-1", "seed=1&seed=2", "own=1,2,x", "episode=5000&view=replay", "step=8&episodes=30"),
    *("case=1000&view=experiments", "theme=projector", "view=%3Cscript%3E", "choices=" + "a" * 5000),
    *("bokeh-session-id=", "bokeh-session-id=%ff", "bokeh-token=x&bokeh-session-id=y", f"bokeh-app-path=//{FOREIGN}"),
    *("bokeh-absolute-url=%ff", f"bokeh-absolute-url=http://{FOREIGN}/", "bokeh-absolute-url=data:text/javascript,1//"),
]


@pytest.mark.parametrize("query", MANGLED, ids=lambda query: query[:40])
def test_a_mangled_link_gives_a_working_page_that_loads_only_from_this_server(url, query):
    async def visit():
        async with visiting(f"{url}?{query}") as visitor:
            assert await visitor.answers() == []
            assert "://" not in json.dumps(visitor.model)
            assert all(each.startswith(f"{url.rstrip('/')}/scripts/") for each in visitor.page.scripts)

    run(visit())


def test_a_login_given_to_panel_serve_still_guards_the_page_its_blocks_and_its_socket():
    port = free_port()
    command = [PROGRAMS / "panel", "serve", ROOT / "app", "--address", "127.0.0.1", "--port", str(port)]
    command += ["--basic-auth", "for-this-test", "--cookie-secret", "for-this-test"]
    with running(command, port, "/app") as server:
        for path in "", "/block?key=x":
            assert "login" in run(fetch(server.url + path, raise_error=False)).headers["Location"]
        assert run(fetch(f"{server.url}/ws", raise_error=False)).code == 403
