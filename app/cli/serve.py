"""`nudgelab serve`: its flags."""

import argparse
import os

from ..errors import UserError
from ..server.handlers import ServedPage
from ..server.serve import Listening, serve
from .arguments import path_prefix, whole_number
from .settings import add_page_settings, page_config


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_page_settings(parser)
    parser.add_argument("--port", type=whole_number(0, 65535), default=5006, help="default 5006; 0 is any")
    parser.add_argument("--address", default="127.0.0.1", help="default 127.0.0.1; 0.0.0.0 lets other computers in")
    parser.add_argument("--prefix", type=path_prefix, default="", help="serve under this path, such as /lab")
    parser.add_argument("--processes", type=whole_number(1, 64), default=1, metavar="N", help="default 1")
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser")
    parser.set_defaults(run=_run)


def listening(arguments: argparse.Namespace) -> Listening:
    return Listening(arguments.address, arguments.port, arguments.prefix)


def _run(arguments: argparse.Namespace) -> None:
    config = page_config(arguments)
    if arguments.processes > 1 and os.name == "nt":
        raise UserError("--processes allows only 1 on Windows")
    page = ServedPage(config, lesson_file=arguments.lesson_file)
    serve(page, listening(arguments), processes=arguments.processes, browser=not arguments.no_browser)
