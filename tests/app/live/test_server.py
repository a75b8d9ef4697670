"""`nudgelab live` over HTTP and its sockets."""

import asyncio
import csv
import io
import re
import time

import pytest
import segno
from nudgelab.app.live.archive import read_class
from nudgelab.app.live.sockets import MOST_MESSAGES, NO_COOKIE, REFUSED
from support.hall import Phone, Screen, Teacher, cookie_from, fetch, live_server
from support.servers import nudgelab
from support.systems import WINDOWS, posix_only
from tornado.httpclient import HTTPClientError

PUBLIC = "https://example.org/lab/"
FORM = {"Content_Type": "application/x-www-form-urlencoded"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    with live_server(tmp_path_factory.mktemp("state"), "--prefix", "/lab", "--public-url", PUBLIC, path="/lab/") as it:
        yield it


def tallies(server, cookie, name="tallies.csv"):
    rows = csv.DictReader(io.StringIO(fetch(f"{server.url}lesson/{name}", Cookie=cookie).text.removeprefix("\ufeff")))
    return {(row["question"], row["round"], row["letter"]): int(row["votes"]) for row in rows if row["votes"] != "0"}


def test_a_phone_gets_a_light_page_and_nothing_of_the_teachers(server):
    page = fetch(server.url, Accept_Encoding="gzip")
    assert int(page.headers["Content-Length"]) < 45_000
    assert "<script src" not in fetch(server.url).text
    cookie = cookie_from(server.url)
    for path in (
        "",
        "?step=1&guess=a",
        "ws",
        "steer",
        "tallies.csv",
        "invitation",
        "metadata",
        "static/js/bokeh.min.js",
    ):
        assert fetch(f"{server.url}lesson/{path}", Cookie=cookie).status == 403, path
    for path in ("ws", "steer"):
        with pytest.raises(HTTPClientError, match="403"):
            asyncio.run(Screen(cookie).connect(f"{server.url}lesson/{path}"))
    assert fetch(f"{server.url}health").status == 200
    assert fetch(server.url.rstrip("/")).headers["Location"] == "/lab/"


def test_the_secret_is_traded_for_a_cookie_and_appears_in_no_page(server):
    secret = server.link.partition("key=")[2]
    for answer in (fetch(server.link), fetch(f"{server.url}teach", "POST", f"key={server.link}", **FORM)):
        assert answer.status == 303 and secret not in answer.headers["Location"]
        assert "HttpOnly" in answer.headers["Set-Cookie"] and "SameSite=Strict" in answer.headers["Set-Cookie"]
    for wrong in ("", "None", secret[:-1], "%C3%A9"):
        answer = fetch(f"{server.url}teach?key={wrong}")
        assert (answer.headers["Location"], answer.headers["Set-Cookie"]) == ("/lab/teach?wrong", None)
    for path in ("", "lesson/", "lesson/invitation", "lesson/tallies.csv"):
        page = fetch(server.url + path, Cookie=cookie_from(server.link))
        assert page.status == 200 and secret not in page.text


def test_another_site_cannot_use_her_cookie(server):
    cookie, other = cookie_from(server.link), f"http://127.0.0.1:{server.port}0"
    for headers in ({"Sec_Fetch_Site": "same-site"}, {"Sec_Fetch_Site": "cross-site"}, {"Referer": f"{other}/"}):
        assert fetch(f"{server.url}lesson/?step=2&guess=a", Cookie=cookie, **headers).status == 403
    for path, whose in (("lesson/steer", cookie), ("phone", cookie_from(server.url))):
        with pytest.raises(HTTPClientError, match="403"):
            asyncio.run(Screen(whose).connect(server.url + path, Origin=other))


def test_the_code_holds_the_public_address(server):
    invitation = fetch(f"{server.url}lesson/invitation", Cookie=cookie_from(server.link)).text
    modules = re.search(r'stroke="#000" d="([^"]+)"', segno.make_qr(PUBLIC, error="m").svg_inline())[1]
    assert modules in invitation
    assert f"Students join at {PUBLIC}" in server.output


def test_a_vote_from_first_choice_to_reveal(server):
    async def run():
        teacher, one = await Teacher.join(server), await Phone.join(server)
        await teacher.show("tour", step=1)
        await one.sees("Step 1")
        late, same_browser = await Phone.join(server), await Phone.join(server, one.cookie)
        for phone, letter in ((one, "a"), (same_browser, "b"), (late, "c")):
            await phone.vote(letter)
        assert (await teacher.until(lambda view: "<b>2</b> voted" in view["count"]))["html"] == {}
        first = late.view["ballot"]
        await teacher.send(do="tally")
        await teacher.send(do="again")
        await late.sees("Vote again")
        await late.send(ballot=first, vote="a")  # It was delayed, and belongs to the first vote.
        assert (await late.until(bool))["votes"] == {first: "c"}
        await late.vote("c")
        assert not any("Right answer" in text for text in late.heard)
        await teacher.show("tour", step=1, revealed=True)
        await late.sees("Right answer")
        await late.send(vote="a")
        assert (await late.until(bool))["lastVote"] == "c"
        return teacher.cookie

    counts = {key: count for key, count in tallies(server, asyncio.run(run())).items() if key[0] == "Step 1"}
    assert counts == {("Step 1", "1", "B"): 1, ("Step 1", "1", "C"): 1, ("Step 1", "2", "C"): 1}


def test_only_the_steering_window_moves_the_phones(server):
    async def window(cookie, window_id=""):
        opened = await Teacher(cookie).connect(f"{server.url}lesson/steer?window={window_id}")
        await opened.until(bool)
        return opened

    async def run():
        first, phone = await Teacher.join(server), await Phone.join(server)
        await first.show("case", case=3)
        await phone.sees("Case 3")
        second = await window(first.cookie)
        await second.show("case", case=4)
        await second.send(do="tally")
        first.socket.close()  # Both reload, and the second is back sooner.
        second = await window(first.cookie, second.view["windowId"])
        first = await window(first.cookie, first.view["windowId"])
        assert (first.view["flags"], second.view["flags"]) == (["steering", "poll", "voting"], ["not-steering"])
        await phone.vote("a")
        assert "Case 3" in phone.view["content"]
        await second.send(do="steer")
        await first.until(lambda view: view["flags"] == ["not-steering"])

    asyncio.run(run())


def test_bad_messages_end_only_their_own_connection(server):
    async def closing_code(*messages, cookie=None):
        phone = await Screen(cookie or cookie_from(server.url)).connect(f"{server.url}phone")
        for message in messages:
            phone.socket.write_message(message)
        with pytest.raises(ConnectionError) as closed:
            await phone.until(lambda view: False)
        return closed.value.args[0]

    async def run():
        teacher, phone = await Teacher.join(server), await Phone.join(server)
        await teacher.show("play")
        await phone.sees("Be the operator")
        for message in ("{", "[]", '{"do": "toss"}', "[" * 500):
            assert await closing_code(message) == REFUSED
        assert await closing_code(*['{"ballot": ""}'] * (2 * MOST_MESSAGES + 1)) == REFUSED
        assert await closing_code("x" * 5000) in (1009, None)
        assert await closing_code(cookie="other=1") == NO_COOKIE
        for rolls in ("nan", "9", "0," * 10 + "0"):
            await phone.send(rolls=rolls)
            assert (await phone.until(bool))["rolls"] == []
        await phone.roll([0.25])

    asyncio.run(run())


def test_a_killed_server_comes_back_with_its_class_and_a_new_class_keeps_the_tallies(tmp_path):
    async def before(server):
        teacher, phone = await Teacher.join(server), await Phone.join(server)
        await teacher.show("play")
        await phone.sees("Be the operator")
        await phone.roll([0.5, -0.25])
        await teacher.show("case", case=2)
        await phone.sees("Case 2")
        await phone.vote("s")
        server.process.kill()
        return teacher.cookie, phone.cookie

    async def after(server, teachers, phones):
        teacher, phone = await Teacher.join(server, teachers), await Phone.join(server, phones)
        assert phone.view["lastVote"] == "s"
        await teacher.show("play")
        assert (await phone.sees("Be the operator"))["rolls"] == [0.5, -0.25]
        earlier = teacher.view["classId"]
        await teacher.send(do="new")
        await teacher.until(lambda view: view["classId"] != earlier)
        await phone.sees("You have joined")
        assert tallies(server, teachers) == {}
        assert tallies(server, teachers, f"tallies-{earlier}.csv") == {("Case 2", "1", "S"): 1}
        await teacher.show("case", case=2)
        await phone.sees("Case 2")
        (path,) = tmp_path.rglob(f"*-{phone.view['classId']}.json")
        away = path.parent.rename(tmp_path / "away")  # This vote cannot be saved until the server stops.
        await phone.vote("a")
        away.rename(path.parent)
        return path

    with live_server(tmp_path) as first:
        assert "To let a class in, add --address 0.0.0.0" in first.output
        cookies = asyncio.run(before(first))
    with live_server(tmp_path, port=first.port) as second:
        assert second.link == first.link and "its 1 vote;" in second.output
        path = asyncio.run(after(second, *cookies))
    assert WINDOWS or read_class(path).vote_count == 1  # Windows ends a process with no warning.


@posix_only
def test_her_browser_is_opened_with_a_link_that_works_once(tmp_path, monkeypatch):
    """So that what the browser remembers, and may suggest on the projector, is worth nothing."""
    noted = tmp_path / "opened"
    monkeypatch.setenv("BROWSER", f"sh -c 'echo $0 > {noted}' %s")
    with live_server(tmp_path, browser=True) as server:
        while not (noted.exists() and (link := noted.read_text().strip())):
            time.sleep(0.02)
        assert link != server.link
        assert [fetch(link).headers["Location"] for _ in range(2)] == ["/lesson/?step=1", "/teach?wrong"]


@pytest.mark.parametrize(
    ("flags", "words"),
    [
        (["--processes", "2"], "only --processes 1"),
        (["--public-url", "javascript:alert(1)"], "--public-url: allows an address such as"),
        (["--new", "--resume"], "not allowed with"),
    ],
)
def test_bad_flags_get_one_line(flags, words):
    result = nudgelab("live", *flags)
    assert result.returncode and words in result.stderr and result.stderr.count("\n") == 1
