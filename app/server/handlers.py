"""What the server answers: the page, its blocks and BokehJS. Each depends on its address alone."""

import asyncio
import contextlib
import gzip
import hashlib
import json
import time
from functools import cache
from pathlib import Path
from typing import Any

from cachetools import LRUCache
from tornado.routing import Matcher
from tornado.web import RequestHandler

from ... import sim
from ..errors import UserError
from ..page.config import PageConfig
from ..page.html import bokeh_js, browser_config, page_variables
from ..page.jobs import Result
from ..page.links import read_arguments
from ..page.requests import checked_request, first_requests
from ..render.assets import render
from ..settings.parameters import Values
from ..settings.text import as_text
from ..workers.scheduler import SCHEDULER

Route = tuple[str | Matcher, type[RequestHandler], dict[str, Any]]
"""A pattern for the path after the prefix, or a Matcher; a Tornado handler; and the keywords of its `initialize`."""

AHEAD_HEADER = "Nudgelab-Ahead"  # on a request for a block that nobody needs yet
_SECONDS_BEFORE_PROGRESS = 0.2
_FOR_GOOD = "max-age=31536000, immutable"


def _digest(*contents: bytes) -> str:
    return hashlib.sha256(b"".join(contents)).hexdigest()[:12]


class ServedPage:
    """One page, and the addresses of what it loads. Those change with their content, so caches may keep it."""

    def __init__(self, config: PageConfig, additions: str = "") -> None:
        """`additions` are HTML that a command puts after the widget's script."""
        self.config, self._additions = config, additions
        folders = Path(sim.__file__).parent, Path(__file__).parents[1]
        sources = sorted(
            path for folder in folders for ending in ("py", "html") for path in folder.rglob(f"*.{ending}")
        )
        version = _digest(json.dumps(browser_config(config)).encode(), *(path.read_bytes() for path in sources))
        self.addresses = {"blocks": f"blocks/{version}/", "bokeh": f"scripts/bokeh-{_digest(bokeh_js())}.js"}
        # The teacher's blocks hold the answers, which no shared cache may hand to a phone.
        self.caching = f"{'private' if config.host == 'live' else 'public'}, {_FOR_GOOD}"
        self._pages: LRUCache[tuple[str, ...], bytes] = LRUCache(64)  # A class follows one link, or a few.

    def make(self, values: Values, folder: str = "") -> tuple[bytes, bool]:
        """Compressed, and whether it has all its first blocks. `folder` leads from its address to what lies below."""
        requests = first_requests(self.config, values)
        blocks = SCHEDULER.ready(requests)
        addresses = {name: folder + address for name, address in self.addresses.items()}
        variables = page_variables(self.config, values, blocks, "page/served.js", addresses)
        html = render("page/base.html", **variables, additions=self._additions)
        return gzip.compress(html.encode(), compresslevel=6, mtime=0), len(blocks) == len(requests)

    async def compressed(self, values: Values, folder: str = "") -> bytes:
        key = (folder, *map(as_text, values.values()))
        if (page := self._pages.get(key)) is None:
            page, is_whole = await asyncio.to_thread(self.make, values, folder)
            if is_whole:
                self._pages[key] = page
        return page


@cache
def compressed_bokeh() -> bytes:
    return gzip.compress(bokeh_js(), compresslevel=6, mtime=0)


def write_compressed(handler: RequestHandler, compressed: bytes, media_type: str) -> None:
    """Compressing for each student would hold up the whole class."""
    handler.set_header("Content-Type", f"{media_type}; charset=utf-8")
    handler.set_header("Vary", "Accept-Encoding")
    if "gzip" in handler.request.headers.get("Accept-Encoding", ""):
        handler.set_header("Content-Encoding", "gzip")
        handler.write(compressed)
    else:
        handler.write(gzip.decompress(compressed))


class _Handler(RequestHandler):
    def initialize(self, page: ServedPage) -> None:
        self.page = page

    def compute_etag(self) -> None:
        """Nothing here is revalidated, so hashing each answer would be wasted."""


class Page(_Handler):
    """It depends on the link's good settings and on nothing else in the request."""

    async def get(self) -> None:
        values = read_arguments(self.page.config, self.request.query_arguments)
        name = self.request.path.rpartition("/")[2]
        self.set_header("Cache-Control", "no-store")
        write_compressed(self, await self.page.compressed(values, f"./{name}/" if name else ""), "text/html")

    head = get


class Block(_Handler):
    """The packed block, or an error as JSON. Slow work first sends its progress, a line at a time."""

    _task: asyncio.Task[Any] | None = None

    async def get(self, part: str) -> None:
        self.set_header("Content-Type", "text/plain; charset=utf-8")
        self.set_header("Cache-Control", "no-store")
        self._task = asyncio.current_task()
        with contextlib.suppress(asyncio.CancelledError):
            result = await self._last_result(f"{part}?{self.request.query}")
            if "block" in result:
                self.set_header("Cache-Control", self.page.caching)  # Once progress has gone out, this has no effect.
            self.write(result.get("block") or json.dumps(result))

    async def _last_result(self, key: str) -> Result:
        try:
            request = checked_request(self.page.config, key)
        except UserError as error:
            return {"error": str(error)}
        began, result = time.monotonic(), {}
        results = SCHEDULER.results(request, is_ahead=AHEAD_HEADER in self.request.headers)
        async with contextlib.aclosing(results):
            async for result in results:
                if "progress" in result and time.monotonic() - began > _SECONDS_BEFORE_PROGRESS:
                    self.set_header("X-Accel-Buffering", "no")  # nginx would hold the lines back.
                    self.write(f"{result['progress']}\n")
                    self.flush()
        return result

    def on_connection_close(self) -> None:
        if self._task:
            self._task.cancel()


class Bokeh(_Handler):
    def get(self) -> None:
        self.set_header("Cache-Control", self.page.caching)
        write_compressed(self, compressed_bokeh(), "text/javascript")


class Health(RequestHandler):
    def get(self) -> None:
        self.set_header("Cache-Control", "no-store")
        self.write({"status": "ok", "cached_bytes": SCHEDULER.cached_bytes})

    head = get


def page_routes(page: ServedPage) -> list[Route]:
    given = {"page": page}
    return [
        ("/?", Page, given),
        (rf"/{page.addresses['blocks']}(\w+)", Block, given),
        (f"/{page.addresses['bokeh']}", Bokeh, given),
    ]
