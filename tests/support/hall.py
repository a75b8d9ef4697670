"""A class's server on loopback, and phones and a teacher that speak to it without a browser."""

import asyncio
import contextlib
import http.client
import json
import os
import re
import time
from urllib.parse import urlsplit

from nudgelab.app.page.config import PageConfig
from nudgelab.app.page.requests import request_for
from nudgelab.app.page.schema import opened
from tornado.httpclient import HTTPRequest
from tornado.websocket import websocket_connect

from support.servers import NUDGELAB, free_port, running
from support.systems import user_folders_in

PAGE = PageConfig()


@contextlib.contextmanager
def live_server(state_folder, *flags, port=None, path="/", browser=False):
    """The server has `link`, the teacher's."""
    port = port or free_port()
    command = [NUDGELAB, "live", "--port", str(port), *flags, *([] if browser else ["--no-browser"])]
    with running(command, port, path, env=os.environ | user_folders_in(state_folder)) as server:
        while "Ctrl+C" not in server.output:
            assert server.process.poll() is None, server.output
            time.sleep(0.02)
        server.link = re.search(r"\S+key=\S+", server.output)[0]
        yield server
        assert "Traceback" not in server.output, server.output


def fetch(url, method="GET", body=None, **headers):
    """The response, with its `text`. Redirects are not followed."""
    parts = urlsplit(url)
    with contextlib.closing(http.client.HTTPConnection(parts.netloc, timeout=30)) as connection:
        names = {name.replace("_", "-"): value for name, value in headers.items()}
        connection.request(method, parts._replace(scheme="", netloc="").geturl(), body, names)
        response = connection.getresponse()
        response.text = response.read().decode(errors="replace")
        return response


def cookie_from(url):
    return fetch(url, Accept_Encoding="gzip").headers["Set-Cookie"].partition(";")[0]


class Screen:
    """`view` is all that the server has said so far, and `heard` each message as it came."""

    def __init__(self, cookie):
        self.cookie, self.view, self.heard = cookie, {}, []

    @classmethod
    async def join(cls, server, cookie=None):
        """`entrance` names the server's address that gives a cookie, and `path` is that of the socket."""
        screen = await cls(cookie or cookie_from(getattr(server, cls.entrance))).connect(server.url + cls.path)
        await screen.until(bool)
        return screen

    async def connect(self, url, **headers):
        request = HTTPRequest(url.replace("http", "ws", 1), headers={"Cookie": self.cookie, **headers})
        self.socket = await websocket_connect(request)
        return self

    async def until(self, condition, seconds=30):
        """Read at least one message, and on until the view meets the condition."""
        async with asyncio.timeout(seconds):
            while True:
                text = await self.socket.read_message()
                if text is None:
                    raise ConnectionError(self.socket.close_code)
                if message := json.loads(text):
                    self.heard.append(text)
                    self.view = {"content": self.view.get("content")} | message
                    if condition(self.view):
                        return self.view


class Phone(Screen):
    path, entrance = "phone", "url"

    async def sees(self, words):
        return await self.until(lambda view: words in view["content"])

    async def send(self, **answer):
        await self.socket.write_message(json.dumps({"ballot": self.view["ballot"]} | answer))

    async def vote(self, letter):
        await self.send(vote=letter)
        await self.until(lambda view: view["votes"].get(view["ballot"]) == letter)

    async def roll(self, nudges):
        await self.send(rolls=",".join(map(str, nudges)))
        await self.until(lambda view: view.get("rolls") == nudges)


class Teacher(Screen):
    path, entrance = "lesson/steer", "link"

    @classmethod
    async def join(cls, server, cookie=None):
        """An earlier test's window may still be connected."""
        teacher = await super().join(server, cookie)
        await teacher.send(do="steer")
        await teacher.until(lambda view: "steering" in view["flags"])
        return teacher

    async def send(self, **message):
        await self.socket.write_message(json.dumps({"classId": self.view["classId"]} | message))

    async def show(self, part, revealed=False, answers=True, **settings):
        key = request_for(PAGE, part, opened(settings)).key
        await self.send(show=key, revealed=revealed, answers=answers, query="")
