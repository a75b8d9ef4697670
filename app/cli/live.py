"""`nudgelab live`: the flags of `serve`, and those of a class in the hall."""

import argparse
import re

from ..errors import UserError
from ..live.server import live
from ..settings.parameters import pick
from . import serve
from .settings import page_config


def public_url(text: str) -> str:
    """Short enough for a QR code that scans from the back row."""
    if len(text) > 200 or not re.fullmatch(r"https?://([\w.-]+|\[[\da-f:]+\])(:\d{1,5})?(/[\w./~-]*)?", text, re.ASCII):
        raise argparse.ArgumentTypeError(f"allows an address such as http://192.168.1.20:5006, not {text[:40]!r}")
    return f"{text.rstrip('/')}/"


def _host(text: str) -> str:
    """A whole address, as copied from a browser, gives its host and port."""
    if not (found := re.fullmatch(r"(?:https?://)?([\w.-]+(?::\d{1,5})?)(?:/.*)?", text.strip().lower())):
        raise argparse.ArgumentTypeError(f"allows a host such as lab.example.edu or lab:8080, not {text[:40]!r}")
    return found[1]


def add_arguments(parser: argparse.ArgumentParser) -> None:
    serve.add_arguments(parser)
    parser.add_argument("--public-url", type=public_url, metavar="URL", help="the address that the QR code gives")
    parser.add_argument(
        "--allow-websocket-origin",
        dest="origins",
        type=_host,
        action="append",
        default=[],
        metavar="HOST",
        help="the host in students' links, if a proxy keeps it from the server",
    )
    which = parser.add_mutually_exclusive_group()
    which.add_argument("--new", dest="resume", action="store_false", help="begin a new class, even just after another")
    which.add_argument("--resume", action="store_true", help="carry on with the last class, however long ago")
    parser.set_defaults(run=_run, resume=None)


def _run(arguments: argparse.Namespace) -> None:
    if arguments.processes > 1:
        raise UserError("live allows only --processes 1, since one process counts all the votes")
    config = page_config(arguments, "live")
    given = pick(vars(arguments), ("origins", "public_url", "resume", "lesson_file"))
    live(config, serve.listening(arguments), **given, browser=not arguments.no_browser)
