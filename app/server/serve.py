"""Starting the server: its port, its processes, and what is made before the class arrives."""

import asyncio
import contextlib
import errno
import gc
import logging
import os
import signal
import socket
import sys
import webbrowser
from collections.abc import Callable, Sequence
from typing import NamedTuple

from tornado.httpserver import HTTPServer
from tornado.netutil import bind_sockets
from tornado.process import fork_processes, task_id
from tornado.web import Application, RedirectHandler

from ..errors import UserError
from ..page.links import read_arguments
from ..page.requests import request_for
from ..page.schema import PageSettings
from ..settings.text import every_value
from ..workers.scheduler import SCHEDULER
from .handlers import Health, Route, ServedPage, compressed_plots, page_routes
from .sockets import allow_many_sockets

_EVERYWHERE = ("0.0.0.0", "::")
_IDLE_SECONDS = 30  # By default a browser's six connections would stay for an hour.


class Listening(NamedTuple):
    """Where the server can be reached."""

    address: str
    port: int
    prefix: str


def _bind(address: str, port: int) -> list[socket.socket]:
    if not address.strip():  # Tornado would take it for every interface.
        raise UserError("--address is empty; 127.0.0.1 is this computer alone, and 0.0.0.0 lets others in")
    try:
        return bind_sockets(port, address, backlog=1024)
    except UnicodeError:
        raise UserError(f"--address allows a name or address of this computer, not {address[:40]!r}") from None
    except OSError as error:
        flag = "--port" if error.errno in (errno.EADDRINUSE, errno.EACCES) else "--address"
        raise UserError(f"cannot listen on {address}, port {port}: {error.strerror}; choose another {flag}") from None


def application(page: ServedPage, prefix: str = "", routes: Sequence[Route] = (), page_path: str = "") -> Application:
    """`routes` come before the server's own. With a `page_path` such as "/lesson", the page is at PREFIX/lesson/."""
    from_panel: Route = ("/app", RedirectHandler, {"url": "./", "permanent": False})  # where `panel serve app` has it
    own = [(f"{page_path}{path}", handler, given) for path, handler, given in (*page_routes(page), from_panel)]
    every = [*routes, ("/health", Health, {}), *own]
    return Application([(prefix + path if isinstance(path, str) else path, *rest) for path, *rest in every])


async def _make_ahead(page: ServedPage) -> None:
    """The plots, and blocks for a first jump along the longest slider. The page fetches all else ahead in good time."""
    await asyncio.to_thread(compressed_plots)
    for watched in every_value(PageSettings.param.watched):
        request = request_for(page.config, "log", page.config.defaults | {"watched": watched})
        async for _ in SCHEDULER.results(request, is_ahead=True):
            pass


def _say_where(url: str, address: str) -> str:
    others = " Other computers use this one's name or address in place of 127.0.0.1." if address in _EVERYWHERE else ""
    print(f"nudgelab is at {url} (Ctrl+C stops it).{others}", flush=True)
    return url


def serve(
    page: ServedPage,
    where: Listening,
    *,
    processes: int = 1,
    browser: bool = False,
    routes: Sequence[Route] = (),
    page_path: str = "",
    announce: Callable[[str, str], str] = _say_where,
) -> None:
    """`announce` is given the server's own URL, ending in PREFIX/, and its address. It returns the URL to open."""
    sys.setswitchinterval(0.001)  # The event loop waits this long, at most, for a thread that makes a page.
    logging.getLogger("tornado.access").setLevel(logging.ERROR)  # Refusals would scroll the address out of sight.
    allow_many_sockets()
    sockets, parent = _bind(where.address, where.port), os.getpid()
    page.make(read_arguments(page.config, {}))  # Before any fork, so that every process shares the work.
    gc.freeze()
    signal.signal(signal.SIGTERM, signal.default_int_handler)

    async def run() -> None:
        routed = application(page, where.prefix, routes, page_path)
        HTTPServer(routed, idle_connection_timeout=_IDLE_SECONDS, max_body_size=2**16).add_sockets(sockets)
        if not task_id():
            host = "127.0.0.1" if where.address in _EVERYWHERE else where.address
            host = f"[{host}]" if ":" in host else host
            url = announce(f"http://{host}:{sockets[0].getsockname()[1]}{where.prefix}/", where.address)
            if page.lesson_file and not routes:
                url += "?step=1"
                print(f"The lesson begins at {url}", flush=True)
            if browser:
                asyncio.get_running_loop().run_in_executor(None, webbrowser.open, url)
        await _make_ahead(page)
        while processes == 1 or os.getppid() == parent:  # Tornado's children would outlive a parent that is killed.
            await asyncio.sleep(0.5)

    with contextlib.suppress(KeyboardInterrupt):
        if processes > 1:
            fork_processes(processes)
        # `asyncio.run` would cancel the requests that are under way, and Tornado would log each one.
        asyncio.new_event_loop().run_until_complete(run())
