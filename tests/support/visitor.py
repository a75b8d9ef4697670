"""A browser's traffic without the browser: the page over HTTP, then Bokeh's protocol over a real websocket."""

import asyncio
import contextlib
import gzip
import json
import re
from urllib.parse import urljoin, urlsplit

from tornado.httpclient import HTTPRequest
from tornado.simple_httpclient import SimpleAsyncHTTPClient
from tornado.websocket import websocket_connect

PATIENCE = 60  # s
ANY_TOKEN = "eyJzZXNzaW9uX2lkIjoiYW55In0"  # as static/js/view/internals.js makes it


async def fetch(url, headers=None, **options):
    """The response as it came, not decompressed."""
    assert urlsplit(url).hostname == "127.0.0.1", f"asked another host for {url}"
    headers = {"Accept-Encoding": "gzip"} | (headers or {})
    options |= {"follow_redirects": False}
    with contextlib.closing(SimpleAsyncHTTPClient(force_instance=True)) as client:
        return await client.fetch(url, headers=headers, decompress_response=False, request_timeout=PATIENCE, **options)


def body_of(response):
    return gzip.decompress(response.body) if response.headers.get("Content-Encoding") == "gzip" else response.body


class Page:
    def __init__(self, url, response):
        self.url, self.html = url, body_of(response).decode()
        self.token = [*re.findall(r'"token":"([^"]+)"', self.html), ANY_TOKEN][0]  # Only Panel's own pages have one.

    @property
    def scripts(self):
        first = re.findall(r'data-src="([^"]+)"', self.html)
        later = json.loads(re.search(r"data-scripts='([^']+)'", self.html)[1])
        return [urljoin(self.url, address) for address in first + later]

    @classmethod
    async def at(cls, url, headers=None):
        return cls(url, await fetch(url, headers))

    def inline(self, name):
        return json.loads(re.search(rf'<script type="application/json" id="{name}">([^<]*)', self.html)[1])


class Visitor:
    """One connection to a page's channel. `async with visiting(url) as visitor` makes one."""

    def __init__(self, page, socket):
        self.page, self.socket = page, socket

    @classmethod
    async def connect(cls, page, headers=None):
        address = urlsplit(page.url)
        request = HTTPRequest(
            f"ws://{address.netloc}{address.path.rstrip('/')}/ws?{address.query}",
            headers={"Origin": f"http://{address.netloc}"} | (headers or {}),
            request_timeout=PATIENCE,
        )
        visitor = cls(page, await websocket_connect(request, subprotocols=["bokeh", page.token]))
        visitor.socket.protocol.set_nodelay(True)  # as browsers do
        await visitor.reply("ACK")
        visitor.model = (await visitor.pull())["roots"][0]
        visitor.event("document_ready")
        return visitor

    async def pull(self):
        self.write("PULL-DOC-REQ", {})
        return (await self.reply("PULL-DOC-REPLY"))["doc"]

    def write(self, kind, content):
        for part in {"msgid": "1", "msgtype": kind}, {}, content:
            self.socket.write_message(json.dumps(part))

    def patch(self, **change):
        self.write("PATCH-DOC", {"events": [change]})

    def event(self, name, **values):
        event = {"type": "event", "name": name, "values": {"type": "map", "entries": list(values.items())}}
        self.patch(kind="MessageSent", msg_type="bokeh_event", msg_data=event)

    def send_raw(self, data):
        self.event("data_event", model={"id": self.model["id"]}, data=data)

    def send(self, **message):
        self.send_raw(json.dumps(message))

    async def reply(self, kind):
        """The content of the next Bokeh message of this kind."""
        async with asyncio.timeout(PATIENCE):
            while True:
                header, _, content = [await self._fragment() for _ in range(3)]
                if header["msgtype"] == kind:
                    return content
                if header["msgtype"] == "ERROR":
                    raise ConnectionError(content["text"])

    async def _fragment(self):
        if (text := await self.socket.read_message()) is None:
            raise ConnectionError("The server closed the socket.")
        return json.loads(text)

    async def hear(self):
        """The channel's next message."""
        (event,) = (await self.reply("PATCH-DOC"))["events"]
        return json.loads(dict(event["msg_data"]["values"]["entries"])["data"])

    async def hear_until(self, field):
        """The channel's messages, up to and including the first that has this field."""
        heard = [await self.hear()]
        while field not in heard[-1]:
            heard.append(await self.hear())
        return heard

    async def answers(self):
        """All that the server says at once to what has been sent so far."""
        self.send(ping=1)
        return (await self.hear_until("pong"))[:-1]

    def leave(self):
        self.socket.close()


@contextlib.asynccontextmanager
async def visiting(url, headers=None):
    visitor = await Visitor.connect(await Page.at(url, headers), headers)
    try:
        yield visitor
    finally:
        visitor.leave()
