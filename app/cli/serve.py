"""`nudgelab serve`: its flags."""

import argparse
import os
import re

from ..errors import UserError
from ..page.config import PageConfig
from ..settings.parameters import pick
from .arguments import path_prefix, whole_number
from .settings import add_page_settings, page_settings


def _host(text: str) -> str:
    """A whole address, as copied from a browser, gives its host and port."""
    if not (found := re.fullmatch(r"(?:https?://)?([\w.-]+(?::\d{1,5})?)(?:/.*)?", text.strip().lower())):
        raise argparse.ArgumentTypeError(f"allows a host such as lab.example.edu or lab:8080, not {text[:40]!r}")
    return found[1]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_page_settings(parser)
    parser.add_argument("--port", type=whole_number(0, 65535), default=5006, help="default 5006; 0 is any")
    parser.add_argument("--address", default="127.0.0.1", help="default 127.0.0.1; 0.0.0.0 lets other computers in")
    parser.add_argument("--prefix", type=path_prefix, default="", help="serve under this path, such as /lab")
    parser.add_argument("--processes", type=whole_number(1, 64), default=1, metavar="N", help="default 1")
    parser.add_argument(
        "--allow-websocket-origin",
        dest="origins",
        type=_host,
        action="append",
        default=[],
        metavar="HOST",
        help="the host in students' links, if a proxy keeps it from the server",
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> None:
    config = PageConfig(*page_settings(arguments))
    if arguments.processes > 1 and os.name == "nt":
        raise UserError("--processes allows only 1 on Windows")
    from ..server.serve import serve

    options = pick(vars(arguments), ("address", "port", "prefix", "processes", "origins"))
    serve(config, **options, browser=not arguments.no_browser)
