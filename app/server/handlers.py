"""All that is served over HTTP, under `nudgelab serve` and `panel serve app` alike. None of it needs a session."""

import asyncio
import gzip
import re
from collections.abc import Sequence
from functools import cache
from typing import Any

import bokeh
import panel
from bokeh.server.tornado import BokehTornado
from cachetools import LRUCache
from tornado.routing import Matcher
from tornado.web import ErrorHandler, RequestHandler

from ..errors import UserError
from ..page.config import PageConfig
from ..page.html import page_variables
from ..page.links import read_link
from ..page.requests import checked_request, first_requests
from ..render.templates import render
from ..settings.parameters import Values
from ..settings.text import as_text
from ..workers.scheduler import SCHEDULER, SLOW_MS
from .internals import SCRIPTS, Protected, Socket

Route = tuple[str | Matcher, type[RequestHandler], dict[str, Any]]
"""A pattern for the path after the prefix, or a Matcher; a Tornado handler; and the keywords of its `initialize`."""

_pages: LRUCache[tuple[Any, ...], bytes] = LRUCache(64)  # A class follows one link, or a few.
_VERSION = f"{bokeh.__version__}-{panel.__version__}"
_YEAR = 365 * 86400  # s


@cache
def compressed_script(name: str) -> bytes:
    return gzip.compress(SCRIPTS[name].read_bytes(), compresslevel=6)


def _make_page(config: PageConfig, values: Values, folder: str) -> tuple[bytes, bool]:
    """Compressed, and whether it has all its first blocks."""
    requests = first_requests(config, values)
    blocks = SCHEDULER.ready(requests)
    scripts = [f"{folder}scripts/{name}?v={_VERSION}" for name in SCRIPTS]
    html = render("page/served.html", **page_variables(config, values, blocks), scripts=scripts)
    return gzip.compress(html.encode(), compresslevel=6), len(blocks) == len(requests)


async def compressed_page(config: PageConfig, values: Values, folder: str = "") -> bytes:
    """`folder` leads from the page's address to what lies below it."""
    key = (config, folder, *map(as_text, values.values()))
    if (page := _pages.get(key)) is None:
        page, is_whole = await asyncio.to_thread(_make_page, config, values, folder)
        if is_whole:
            _pages[key] = page
    return page


def write_compressed(handler: RequestHandler, compressed: bytes, media_type: str) -> None:
    handler.set_header("Content-Type", f"{media_type}; charset=utf-8")
    handler.set_header("Vary", "Accept-Encoding")
    if "gzip" in handler.request.headers.get("Accept-Encoding", ""):
        handler.set_header("Content-Encoding", "gzip")
        handler.write(compressed)
    else:
        handler.write(gzip.decompress(compressed))


class _Uncached(Protected):
    def initialize(self, config: PageConfig) -> None:
        self.config = config
        self.set_header("Cache-Control", "no-store")


class Page(_Uncached):
    """It depends on the link's good settings and on nothing else in the request."""

    async def get(self) -> None:
        arguments = self.request.query_arguments
        pairs = [(key, text.decode(errors="replace")) for key, texts in arguments.items() for text in texts]
        values, _ = read_link(pairs, self.config.defaults, self.config.specs)
        name = self.request.path.rpartition("/")[2]
        write_compressed(self, await compressed_page(self.config, values, name and f"./{name}/"), "text/html")

    def head(self) -> None:
        """How a page that has lost its server learns that it can reload."""


class Block(_Uncached):
    """Answers the controls while the scripts of the socket are still loading. Slow work waits for the socket."""

    suffix = "/block"

    async def get(self) -> None:
        try:
            request = checked_request(self.config, self.get_argument("key"))
        except UserError as error:
            self.write({"error": str(error)})
        else:
            self.write(await SCHEDULER.result(request) if request.cost <= SLOW_MS else {"progress": 0})


class Script(RequestHandler):
    """The large scripts, compressed once. Compressing them for each student would hold up the whole class."""

    def get(self, name: str) -> None:
        self.set_header("Cache-Control", f"public, max-age={_YEAR}")
        write_compressed(self, compressed_script(name), "text/javascript")


class Health(RequestHandler):
    def initialize(self, context: Any) -> None:
        self.context = context

    def get(self) -> None:
        self.set_header("Cache-Control", "no-store")
        self.write({"status": "ok", "visitors": len(self.context.sessions), "cached_bytes": SCHEDULER.cached_bytes})

    head = get


def page_routes(config: PageConfig, context: Any) -> list[Route]:
    """They take the place of Bokeh's own for the app with this `context`."""
    return [
        ("/?", Page, {"config": config}),
        ("/block", Block, {"config": config}),
        ("/ws", Socket, {"application_context": context, "bokeh_websocket_path": ""}),
        (f"/scripts/({'|'.join(map(re.escape, SCRIPTS))})", Script, {}),
        ("/health", Health, {"context": context}),
        ("/(?:autoload.js|metadata)", ErrorHandler, {"status_code": 404}),  # Each would make a session from a link.
    ]


def add_routes(host: BokehTornado, prefix: str, routes: Sequence[Route]) -> None:
    """They come after those that were added before, and before Bokeh's own."""
    # As in Bokeh's routes, a dot in the prefix matches anything. Otherwise some paths would still reach those.
    rules = [(prefix + path if isinstance(path, str) else path, handler, given) for path, handler, given in routes]
    host.add_handlers(".*", [*rules])
