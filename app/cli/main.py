"""Choosing a command, and turning whatever a person can put right into one line."""

import errno
import io
import os
import sys
from importlib import import_module
from importlib.metadata import version

from ..errors import UserError
from .arguments import Parser

COMMANDS = {  # Each has a module of its name, with `add_arguments`.
    "serve": "serve the widget; settings are where each visitor starts",
    "live": "run a class in the hall, with votes from phones",
    "lesson": "write one of our lessons as a file for you to edit",
    "export": "write the widget for a static host",
    "report": "print the readouts",
    "log": "write the log as CSV",
    "assign": "write a homework link, with a world of its own, for each student",
    "mark": "mark the links that students handed in",
    "cases": "make and score experiment-choice cases",
}


def build_parser(chosen: str) -> Parser:
    """Only the chosen command is imported."""
    parser = Parser(prog="nudgelab", description="Why seeing is not doing. With no command, serves the widget.")
    parser.add_argument("--version", action="version", version=f"nudgelab {version('nudgelab')}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")
    for name, about in COMMANDS.items():
        command = commands.add_parser(name, help=about, description=about)
        if name == chosen:
            import_module(f".{name}", __package__).add_arguments(command)
    return parser


def _discard_output() -> None:
    """Python would try to write it again on exit, and complain."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


def _is_closed_pipe(error: OSError) -> bool:
    """The reader, such as `head`, has seen enough. Windows calls that an invalid argument."""
    if sys.platform == "win32" and error.errno == errno.EINVAL and error.filename is None:
        return True
    return isinstance(error, BrokenPipeError)


def main(given: list[str] | None = None) -> None:
    # Before NumPy loads. Our matrices are small, and BLAS threads would only spin against the server's own.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    if isinstance(sys.stdout, io.TextIOWrapper):  # A console's encoding may lack the letters of a student's name.
        sys.stdout.reconfigure(errors="backslashreplace")
    words = sys.argv[1:] if given is None else given
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words = ["serve", *words]
    try:
        arguments = build_parser(words[0]).parse_args(words)
        arguments.run(arguments)
        sys.stdout.flush()
    except UserError as error:
        sys.exit(f"nudgelab: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
    except MemoryError:
        sys.exit("nudgelab: there is not enough memory for this; use a smaller input, or close other programs")
    except OSError as error:
        _discard_output()
        if not _is_closed_pipe(error):
            sys.exit(f"nudgelab: cannot use {error.filename or 'the output'}: {error.strerror}")
