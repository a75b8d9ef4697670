"""`nudgelab serve`: the page at /, ready for a class."""

import contextlib
import errno
import gc
import os
import re
import signal
import sys
import webbrowser
from collections.abc import Callable, Sequence
from functools import partial
from itertools import product
from typing import Any
from urllib.parse import quote

import panel as pn
from bokeh.application.handlers.function import FunctionHandler
from panel.io.application import Application
from panel.io.server import Server, get_server
from tornado.ioloop import PeriodicCallback
from tornado.process import task_id
from tornado.web import ErrorHandler, RedirectHandler, RequestHandler

from ..errors import UserError
from ..page.config import PageConfig, plot_block
from ..page.schema import PageSettings
from ..settings.text import every_value
from . import handlers
from .document import fill_document
from .scheduler import SCHEDULER, Urgency

_LARGEST_MESSAGE = 64 * 1024  # bytes; the longest that the page sends is about 2 kB
_MOST_SOCKETS = 10_240  # as many as macOS allows
_EVERYWHERE = ("0.0.0.0", "::")

Route = tuple[str, type[RequestHandler], dict[str, Any]]
"""A pattern for the path after the prefix, a Tornado handler, and the keywords of its `initialize`."""


def allow_many_sockets() -> None:
    """A browser opens several, and a shell's usual limit of 256 or 1,024 open files is too few for a class."""
    if sys.platform != "win32":
        import resource

        now, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(now, min(most, _MOST_SOCKETS)), most))


def _warm_first_screen(config: PageConfig) -> None:
    """Before any fork, so that every process shares the result."""
    SCHEDULER.ready(config.first_requests(config.defaults))
    _ = config.for_browser, plot_block(), [handlers.compressed(name) for name in handlers.SCRIPTS]
    gc.freeze()  # Panel collects garbage whenever visitors leave, and need not walk the libraries each time.


def _warm_the_rest(config: PageConfig) -> None:
    for name, varied in {"ensemble": ("log_range", "rounds"), "log": ("who", "watched")}.items():
        for values in product(*(every_value(PageSettings.param[each]) for each in varied)):
            request = config.request(name, config.defaults | dict(zip(varied, values, strict=True)))
            SCHEDULER.request(request, lambda result: None, Urgency.SOMEDAY)


def _replace_routes(server: Server, config: PageConfig, prefix: str, page_path: str, more: Sequence[Route]) -> None:
    """Bokeh's own routes would come before any `extra_patterns`."""
    routes = server._tornado
    routes.settings.update(config=config, count_visitors=lambda: len(server.get_sessions("/")))
    options = {"application_context": routes.applications["/"], "bokeh_websocket_path": f"{prefix}{page_path}/ws"}
    scripts = "|".join(re.escape(path) for name in handlers.SCRIPTS for path in (name, quote(name, safe="/@")))
    ours = [
        ("/?", handlers.Page, options),
        ("/ws", handlers.Socket, options),
        (f"/static/({scripts})", handlers.Script, {}),
        ("/app", RedirectHandler, {"url": "./", "permanent": False}),  # where `panel serve app` has it
        ("/autoload.js", ErrorHandler, {"status_code": 404}),  # Embedding is by iframe.
    ]
    ours = [*more, ("/health", handlers.Health, {}), *((re.escape(page_path) + path, *rest) for path, *rest in ours)]
    routes.add_handlers(".*", [(re.escape(prefix) + path, handler, given) for path, handler, given in ours])


def listen(
    config: PageConfig,
    address: str,
    port: int,
    prefix: str,
    processes: int,
    *,
    routes: Sequence[Route] = (),
    page_path: str = "",
) -> Server:
    """A server that holds its port and is ready to start. With several processes, this returns in each of them.

    `routes` come before the server's own. With a `page_path` such as "/lesson", the page is at PREFIX/lesson/.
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
            websocket_max_message_size=_LARGEST_MESSAGE,
            # Bokeh would copy every cookie and header of the request into the page's token.
            include_cookies=[],
            include_headers=[],
            session_token_expiration=7 * 86400,  # s. It guards nothing, and a tab in the background may connect late.
            # If a slow page opens its socket later than this, its document is made again from its token.
            unused_session_lifetime_milliseconds=5000,
            check_unused_sessions_milliseconds=1000,
            http_server_kwargs={"idle_connection_timeout": 30},  # s; by default a browser's six stay for an hour
        )
    except UnicodeError:
        raise UserError(f"--address allows a name or address of this computer, not {address[:40]!r}") from None
    except OSError as error:
        flag = "--port" if error.errno in (errno.EADDRINUSE, errno.EACCES) else "--address"
        raise UserError(f"cannot listen on {address}, port {port}: {error.strerror}; choose another {flag}") from None
    _replace_routes(server, config, prefix, page_path, routes)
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
    announce: Callable[[str, str], str] = _say_where,
) -> None:
    """`announce` is given the server's own URL, ending in PREFIX/, and `address`. It returns the URL to open."""
    pn.config.browser_info = False
    sys.setswitchinterval(0.001)  # The event loop waits this long, at most, for a thread that makes first blocks.
    allow_many_sockets()
    _warm_first_screen(config)
    parent = os.getpid()
    server = listen(config, address, port, prefix, processes, routes=routes, page_path=page_path)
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
