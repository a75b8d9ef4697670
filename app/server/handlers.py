"""What the server answers: the page, its blocks and BokehJS. Each depends on its address alone."""

import asyncio
import contextlib
import gzip
import hashlib
import json
import re
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from cachetools import LRUCache, cached
from tornado.routing import Matcher
from tornado.web import HTTPError, RequestHandler

from ... import sim
from ..errors import UserError
from ..page.config import PageConfig
from ..page.html import browser_config, page_variables, plot_block
from ..page.jobs import Result
from ..page.lessons import lessons_with, load_lesson
from ..page.links import read_arguments
from ..page.requests import checked_request, first_requests
from ..render.assets import render
from ..render.bokehjs import bokeh_js
from ..settings.parameters import Values
from ..settings.text import as_text
from ..workers.scheduler import SCHEDULER

Route = tuple[str | Matcher, type[RequestHandler], dict[str, Any]]
"""A pattern for the path after the prefix, or a Matcher; a Tornado handler; and the keywords of its `initialize`."""

AHEAD_HEADER = "Nudgelab-Ahead"  # on a request for a block that nobody needs yet
WAITED_HEADER = "Nudgelab-Waited"  # the seconds for which the visitor's screen has been out of date
_SECONDS_BEFORE_PROGRESS = 0.2
_FOR_GOOD = "max-age=31536000, immutable"


def _digest(*contents: bytes) -> str:
    return hashlib.sha256(b"".join(contents)).hexdigest()[:12]


@cache
def _source_code() -> bytes:
    folders = Path(sim.__file__).parent, Path(__file__).parents[1]
    sources = sorted(path for folder in folders for ending in ("py", "html") for path in folder.rglob(f"*.{ending}"))
    return _digest(*(path.read_bytes() for path in sources)).encode()


class ServedPage:
    """One page, and the addresses of what it loads. Those change with their content, so caches may keep it."""

    def __init__(self, config: PageConfig, additions: str = "", lesson_file: Path | None = None) -> None:
        """`additions` are HTML that a command puts after the widget's script."""
        self._additions, self.lesson_file = additions, lesson_file
        self.on_change: Callable[[PageConfig], object] = lambda config: None
        # The teacher's blocks hold the answers, which no shared cache may hand to a phone.
        self.caching = f"{'private' if config.host == 'live' else 'public'}, {_FOR_GOOD}"
        self.bokeh = f"scripts/bokeh-{_digest(bokeh_js())}.js"
        self.plots = f"scripts/plots-{_digest(bokeh_js(), _source_code())}.txt"
        self._saved = self._lesson_as_saved()
        self._use(config)

    def _use(self, config: PageConfig, fault: str = "") -> None:
        self.config, self._fault = config, fault
        self.version = _digest(json.dumps(browser_config(config)).encode(), _source_code())
        self._pages: LRUCache[tuple[str, ...], bytes] = LRUCache(64)  # A class follows one link, or a few.

    def _lesson_as_saved(self) -> tuple[int, int] | None:
        if self.lesson_file:
            with contextlib.suppress(OSError):
                status = self.lesson_file.stat()
                return status.st_mtime_ns, status.st_size
        return None

    def follow_lesson(self) -> None:
        """Read the teacher's file again if it has changed. A fault in it must not take the lesson from a class."""
        saved = self._lesson_as_saved()
        if saved == self._saved or not self.lesson_file or self.config.defaults["lesson"]:
            return
        self._saved = saved
        try:
            self._use(replace(self.config, lessons=lessons_with(load_lesson(self.lesson_file))))
            self.on_change(self.config)
        except UserError as error:
            print(f"nudgelab: {error}", file=sys.stderr)
            fault = str(error).replace(str(self.lesson_file), self.lesson_file.name)
            self._use(self.config, f"The lesson’s file has a fault, so this is the lesson as it was before. {fault}")

    def make(self, values: Values, folder: str = "") -> tuple[bytes, bool]:
        """Compressed, and whether it has all its first blocks. `folder` leads from its address to what lies below."""
        requests = first_requests(self.config, values)
        blocks = SCHEDULER.ready(requests)
        addresses = {"blocks": f"{folder}blocks/{self.version}/", "bokeh": folder + self.bokeh}
        addresses["plots"] = folder + self.plots
        variables = page_variables(self.config, values, blocks, "page/served.js", addresses)
        variables["for_browser"]["fault"] = self._fault
        html = render("page/base.html", **variables, additions=self._additions)
        return gzip.compress(html.encode(), compresslevel=6, mtime=0), len(blocks) == len(requests)

    async def compressed(self, values: Values, folder: str = "") -> bytes:
        key = (folder, *map(as_text, values.values()))
        pages = self._pages  # The lesson may change while the page is made.
        if (page := pages.get(key)) is None:
            page, is_whole = await asyncio.to_thread(self.make, values, folder)
            if is_whole:
                pages[key] = page
        return page


@cached({}, condition=threading.Condition())  # Those who ask meanwhile wait for the first.
def compressed_bokeh() -> bytes:
    return gzip.compress(bokeh_js(), compresslevel=6, mtime=0)


@cached({}, condition=threading.Condition())
def compressed_plots() -> bytes:
    return gzip.compress(plot_block().encode(), compresslevel=6, mtime=0)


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
        self.page.follow_lesson()
        values = read_arguments(self.page.config, self.request.query_arguments)
        name = self.request.path.rpartition("/")[2]
        self.set_header("Cache-Control", "no-store")
        write_compressed(self, await self.page.compressed(values, f"./{name}/" if name else ""), "text/html")

    head = get


class Block(_Handler):
    """The packed block, or an error as JSON. Slow work first sends its progress, a line at a time."""

    _task: asyncio.Task[Any] | None = None

    async def get(self, version: str, part: str) -> None:
        if version != self.page.version:
            self.page.follow_lesson()  # Another process may have served a page with the new one.
        if version != self.page.version:
            raise HTTPError(404)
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
        results = SCHEDULER.results(request, is_ahead=AHEAD_HEADER in self.request.headers, waited=self._waited())
        async with contextlib.aclosing(results):
            async for result in results:
                if "progress" in result and time.monotonic() - began > _SECONDS_BEFORE_PROGRESS:
                    self.set_header("X-Accel-Buffering", "no")  # nginx would hold the lines back.
                    self.write(f"{result['progress']}\n")
                    self.flush()
        return result

    def _waited(self) -> float:
        seconds = self.request.headers.get(WAITED_HEADER, "")
        return float(seconds) if re.fullmatch(r"[0-9]{1,3}\.[0-9]", seconds) else 0

    def on_connection_close(self) -> None:
        if self._task:
            self._task.cancel()


class Lasting(RequestHandler):
    """BokehJS or the empty plots. The server answers other requests while it first makes them."""

    def initialize(self, page: ServedPage, make: Callable[[], bytes], media_type: str) -> None:
        self.page, self.make, self.media_type = page, make, media_type

    def compute_etag(self) -> None:
        """It is never revalidated."""

    async def get(self) -> None:
        self.set_header("Cache-Control", self.page.caching)
        write_compressed(self, await asyncio.to_thread(self.make), self.media_type)


class Health(RequestHandler):
    def get(self) -> None:
        self.set_header("Cache-Control", "no-store")
        self.write({"status": "ok", "cached_bytes": SCHEDULER.cached_bytes})

    head = get


def page_routes(page: ServedPage) -> list[Route]:
    given: dict[str, Any] = {"page": page}
    return [
        ("/?", Page, given),
        (r"/blocks/(\w+)/(\w+)", Block, given),
        (f"/{page.bokeh}", Lasting, given | {"make": compressed_bokeh, "media_type": "text/javascript"}),
        (f"/{page.plots}", Lasting, given | {"make": compressed_plots, "media_type": "text/plain"}),
    ]
