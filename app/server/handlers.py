"""The HTTP handlers that `nudgelab serve` adds to Panel's."""

import asyncio
import gzip
from functools import cache
from pathlib import Path
from typing import Any

from bokeh.protocol.message import Message
from bokeh.util.paths import static_path
from panel.io.resources import DIST_DIR
from panel.io.server import DocHandler, WSHandler
from tornado.web import RequestHandler
from tornado.websocket import WebSocketHandler

from ..settings.text import as_text
from .document import linked
from .scheduler import SCHEDULER

SCRIPTS: dict[str, Path] = {
    "js/bokeh.min.js": static_path() / "js/bokeh.min.js",
    "js/bokeh-widgets.min.js": static_path() / "js/bokeh-widgets.min.js",
    "js/bokeh-tables.min.js": static_path() / "js/bokeh-tables.min.js",
    "extensions/panel/panel.min.js": DIST_DIR / "panel.min.js",
} | {
    f"extensions/panel/{path.relative_to(DIST_DIR).as_posix()}": path
    for path in DIST_DIR.glob("bundled/reactiveesm/*/dist/es-module-shims.min.js")
}
_YEAR, _DAY = 365 * 86400, 86400


@cache
def compressed(name: str) -> bytes:
    return gzip.compress(SCRIPTS[name].read_bytes(), compresslevel=6)


class Page(DocHandler):
    """Bokeh and Panel see only the link's good settings. By their own keys, a link could join two visitors as one."""

    async def get(self, *args: Any, **kwargs: Any) -> None:
        config = self.settings["config"]
        values = linked(config, self.request.arguments)
        self.request.arguments = {name: [as_text(value).encode()] for name, value in values.items()}
        self.request.headers.pop("Bokeh-Session-Id", None)
        # Made here, off the event loop, the first blocks are in the cache when the document is filled.
        await asyncio.to_thread(SCHEDULER.ready, config.first_requests(values))
        await super().get(*args, **kwargs)  # pyright: ignore[reportGeneralTypeIssues]


class Script(RequestHandler):
    """The large scripts, compressed once. Compressing them for each student would hold up the whole class."""

    def get(self, name: str) -> None:
        self.set_header("Content-Type", "text/javascript; charset=utf-8")
        self.set_header("Cache-Control", f"public, max-age={_YEAR if 'v' in self.request.arguments else _DAY}")
        if "gzip" in self.request.headers.get("Accept-Encoding", ""):
            self.set_header("Content-Encoding", "gzip")
            self.write(compressed(name))
        else:
            self.write(SCRIPTS[name].read_bytes())

    head = get


class Health(RequestHandler):
    def get(self) -> None:
        self.set_header("Cache-Control", "no-store")
        self.write(
            {"status": "ok", "visitors": self.settings["count_visitors"](), "cached_bytes": SCHEDULER.cached_bytes}
        )

    head = get


class Socket(WSHandler):
    def check_origin(self, origin: str) -> bool:
        """Accept the page's own origin, by whatever name or address students reach it, and no other."""
        return WebSocketHandler.check_origin(self, origin)

    def open(self, *args: Any, **kwargs: Any) -> None:
        self.set_nodelay(True)  # A Bokeh message is three writes, and the later ones would wait 40 ms for an ACK.
        super().open(*args, **kwargs)

    async def _handle(self, message: Message[Any]) -> Any:
        """A browser may read its document and send events. It may not change the document, or fill it with models."""
        match message.msgtype, message.content:
            case "PULL-DOC-REQ", _:
                return await super()._handle(message)
            case "PATCH-DOC", {"events": [*events]}:
                sent = [event for event in events if isinstance(event, dict) and event.get("kind") == "MessageSent"]
                message.content = {"events": sent}
                return await super()._handle(message)
        return self.connection and self.connection.error(message, "This document takes only events.")
