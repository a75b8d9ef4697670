"""`nudgelab serve`: the page at /, ready for a class."""

import asyncio
import contextlib
import errno
import gc
import os
import signal
import sys
import webbrowser
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import panel as pn
from bokeh.application.application import ServerContext
from bokeh.application.handlers.function import FunctionHandler
from panel.io.application import Application
from panel.io.server import Server, get_server
from tornado.ioloop import PeriodicCallback
from tornado.process import task_id
from tornado.web import RedirectHandler

from ..errors import UserError
from ..page.config import PageConfig
from ..page.links import read_link
from ..page.requests import request_for
from ..page.schema import PageSettings
from ..settings.text import every_value
from ..workers.scheduler import SCHEDULER, Urgency
from .document import STANDARD, fill_document
from .handlers import Health, Route, add_routes, compressed_page, compressed_script, page_routes
from .internals import LARGEST_MESSAGE, SCRIPTS, host_of, web_application
from .sockets import allow_many_sockets

_EVERYWHERE = ("0.0.0.0", "::")


def _warm_first_screen(config: PageConfig) -> None:
    """Before any fork, so that every process shares the result."""
    with asyncio.Runner(loop_factory=asyncio.new_event_loop) as runner:  # Its thread ends here.
        runner.run(compressed_page(config, read_link([], config.defaults, config.specs)[0]))
    for name in SCRIPTS:
        compressed_script(name)
    gc.freeze()  # Panel collects garbage whenever visitors leave, and need not walk the libraries each time.


def _warm_the_rest(config: PageConfig) -> None:
    """For a first jump along the longest slider. The page fetches all else ahead in good time."""
    for watched in every_value(PageSettings.param.watched):
        request = request_for(config, "log", config.defaults | {"watched": watched})
        SCHEDULER.submit(request, lambda result: None, Urgency.SOMEDAY)


def on_server_loaded(server_context: ServerContext) -> None:
    """The hook of `panel serve app`."""
    host, context = host_of(server_context)
    add_routes(host, host.prefix + context.url.rstrip("/"), page_routes(STANDARD, context))
    allow_many_sockets()


def listen(
    config: PageConfig,
    address: str,
    port: int,
    prefix: str,
    processes: int,
    *,
    routes: Sequence[Route] = (),
    page_path: str = "",
    origins: Sequence[str] = (),
) -> Server:
    """A server that holds its port and is ready to start. With several processes, this returns in each of them.

    `routes` come before the server's own. With a `page_path` such as "/lesson", the page is at PREFIX/lesson/.
    `origins` are hosts, besides the page's own, whose pages may connect.
    """
    if not address.strip():  # Tornado would take it for every interface.
        raise UserError("--address is empty; 127.0.0.1 is this computer alone, and 0.0.0.0 lets others in")
    application: Any = Application(FunctionHandler(partial(fill_document, config=config)))
    try:
        server = get_server(
            application,
            address=address,
            port=port,
            prefix=prefix + page_path,
            num_procs=processes,
            compress_response=True,
            websocket_origin=list(origins),
            websocket_max_message_size=LARGEST_MESSAGE,
            unused_session_lifetime_milliseconds=2000,
            check_unused_sessions_milliseconds=1000,
            http_server_kwargs={"idle_connection_timeout": 30},  # s; by default a browser's six stay for an hour
        )
    except UnicodeError:
        raise UserError(f"--address allows a name or address of this computer, not {address[:40]!r}") from None
    except OSError as error:
        flag = "--port" if error.errno in (errno.EADDRINUSE, errno.EACCES) else "--address"
        raise UserError(f"cannot listen on {address}, port {port}: {error.strerror}; choose another {flag}") from None
    host = web_application(server)
    context = host.applications["/"]
    add_routes(host, prefix, [*routes, ("/health", Health, {"context": context})])
    moved = ("/app", RedirectHandler, {"url": "./", "permanent": False})  # from where `panel serve app` has the page
    add_routes(host, prefix + page_path, [*page_routes(config, context), moved])
    return server


def _say_where(url: str, address: str) -> str:
    others = " Other computers use this one's name or address in place of 127.0.0.1." if address in _EVERYWHERE else ""
    print(f"nudgelab is at {url} (Ctrl+C stops it).{others}", flush=True)
    return url


def serve(
    config: PageConfig,
    address: str,
    port: int,
    prefix: str,
    processes: int,
    browser: bool,
    *,
    routes: Sequence[Route] = (),
    page_path: str = "",
    origins: Sequence[str] = (),
    announce: Callable[[str, str], str] = _say_where,
) -> None:
    """`announce` is given the server's own URL, ending in PREFIX/, and `address`. It returns the URL to open."""
    pn.config.browser_info = False
    sys.setswitchinterval(0.001)  # The event loop waits this long, at most, for a thread that makes a page.
    allow_many_sockets()
    _warm_first_screen(config)
    parent = os.getpid()
    server = listen(config, address, port, prefix, processes, routes=routes, page_path=page_path, origins=origins)
    server.start()
    _warm_the_rest(config)
    signal.signal(signal.SIGTERM, signal.getsignal(signal.SIGINT))
    if processes > 1:  # Tornado's children would otherwise outlive a parent that is killed.
        PeriodicCallback(lambda: None if os.getppid() == parent else server.io_loop.stop(), 500).start()
    if not task_id():
        host = "127.0.0.1" if address in _EVERYWHERE else f"[{address}]" if ":" in address else address
        url = announce(f"http://{host}:{server.port}{prefix}/", address)
        if browser:
            server.io_loop.run_in_executor(None, webbrowser.open, url)
    with contextlib.suppress(KeyboardInterrupt):
        server.io_loop.start()
