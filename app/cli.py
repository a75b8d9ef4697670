"""The nudgelab command. Each subcommand imports what it needs when it runs, so only `serve` waits for Panel."""

import argparse
import json
import os
import sys
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING

# Before NumPy loads. Our matrices are small, and BLAS threads would only spin against the server's own.
os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from ..sim.arrays import Progress
from . import flags
from .cases import command as cases
from .errors import UserError
from .files import check_writable, write_whole
from .settings import LessonSettings, LogSettings
from .values import Values, names_of, pick

if TYPE_CHECKING:
    from ..sim.choice import Cases

_LESSON = names_of(LessonSettings)
_PAGE = [*_LESSON, "view", "theme", "hide", "wind", "episode", "twin", "step", "case"]


def _progress(doing: str) -> Progress:
    """A counter on a terminal, and a line for each quarter in a log file."""
    step, end, shown = (1, "", -1) if sys.stderr.isatty() else (25, "\n", -1)

    def show(done: float) -> None:
        nonlocal shown
        if (percent := int(100 * done) // step * step) > shown:
            shown = percent
            print(f"{'' if end else chr(13)}{doing}: {percent} %", end="\n" if done == 1 else end, file=sys.stderr)

    return show


def _page_settings(arguments: argparse.Namespace) -> "tuple[Values, Cases | None]":
    from .frames.deck import read_deck, standard_deck

    values, deck = flags.settings_given(arguments), read_deck(arguments.cases) if arguments.cases else None
    if values["case"] > (last := len(deck or standard_deck())):
        raise UserError(f"--case allows 0 to {last} with these cases, not {values['case']}")
    return values, deck


def _serve(arguments: argparse.Namespace) -> None:
    values, deck = _page_settings(arguments)
    if arguments.processes > 1 and os.name == "nt":
        raise UserError("--processes allows only 1 on Windows")
    from .edition import Edition
    from .server import serve

    options = pick(vars(arguments), ("address", "port", "prefix", "processes"))
    serve(Edition(values, deck), **options, browser=not arguments.no_browser)


def _report(arguments: argparse.Namespace) -> None:
    from . import report

    values, extras = flags.settings_given(arguments), pick(vars(arguments), ("bootstrap", "study"))
    if "twin" in arguments and values["episode"] is None:
        raise UserError("--twin needs --episode, the episode to replay")
    if arguments.seeds is None:
        (readouts,) = report.readouts_by_seed(values, [values["seed"]], **extras)
        print(json.dumps(readouts, indent=1) if arguments.json else report.as_table(values, readouts))
        return
    if "seed" in arguments:
        raise UserError("give --seed or --seeds, not both")
    if arguments.study:
        extras["progress"] = _progress("Running the study")
    rows = report.readouts_by_seed(values, arguments.seeds, **extras)
    sys.stdout.write(report.as_answer_key(arguments.seeds, rows))


def _log(arguments: argparse.Namespace) -> None:
    from ..sim import make_log
    from .logfile import HEADERS, log_csv

    check_writable(arguments.file, force=arguments.force, signatures=HEADERS.values())
    log = make_log(**pick(flags.settings_given(arguments), names_of(LogSettings)))
    write_whole(arguments.file, log_csv(log, arguments.with_wind))
    print(f"Wrote {log.setup.episodes:,} episodes to {arguments.file}")


def _export(arguments: argparse.Namespace) -> None:
    from .export import SIGNATURE, export_html

    check_writable(arguments.file, force=arguments.force, signatures=[SIGNATURE])
    write_whole(arguments.file, export_html(*_page_settings(arguments), _progress("Making frames")))
    print(f"Wrote {arguments.file} ({arguments.file.stat().st_size / 1e6:.1f} MB)")


def build_parser() -> flags.Parser:
    parser = flags.Parser(prog="nudgelab", description="Why seeing is not doing. With no command, serves the widget.")
    parser.add_argument("--version", action="version", version=f"nudgelab {version('nudgelab')}")
    commands = parser.add_subparsers(required=True, metavar="COMMAND")

    def command(name: str, about: str, run: object, settings: list[str]) -> argparse.ArgumentParser:
        added = commands.add_parser(name, help=about, description=about)
        added.set_defaults(run=run)
        flags.add_settings(added, settings)
        return added

    serve = command("serve", "serve the widget; settings are where each visitor starts", _serve, _PAGE)
    serve.add_argument("--port", type=flags.whole_number(0, 65535), default=5006, help="default 5006; 0 is any")
    serve.add_argument("--address", default="127.0.0.1", help="default 127.0.0.1; 0.0.0.0 lets other computers in")
    serve.add_argument("--prefix", type=flags.path_prefix, default="", help="serve under this path, such as /lab")
    serve.add_argument("--processes", type=flags.whole_number(1, 64), default=1, metavar="N", help="default 1")
    serve.add_argument("--no-browser", action="store_true", help="do not open a browser")

    report = command("report", "print the readouts", _report, [*_LESSON, "episode", "twin"])
    form = report.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="one flat object, unrounded")
    form.add_argument("--seeds", type=flags.seed_list, help="an answer key as CSV, for seeds such as 1-40 or 3,7,10-12")
    report.add_argument("--bootstrap", action="store_true", help="add the bootstrap's figures")
    report.add_argument("--study", action="store_true", help="add the 20-seed study's figures (about a second)")

    log = command("log", "write the log as CSV", _log, names_of(LogSettings))
    log.add_argument("--wind", dest="with_wind", action="store_true", help="include the hidden wind")
    export = command("export", "write the widget as one file that needs no server", _export, _PAGE)
    for writer, endings in ((log, (".csv", ".txt")), (export, (".html", ".htm"))):
        writer.add_argument("file", type=flags.file_ending(*endings), metavar=f"FILE{endings[0]}")
        writer.add_argument("--force", action="store_true", help="replace a file that this command did not write")
    for page in (serve, export):
        page.add_argument("--cases", type=Path, metavar="FILE.json", help="your own deck for the experiments page")

    cases.add_arguments(commands.add_parser("cases", help="make and score experiment-choice cases"))
    return parser


def main(given: list[str] | None = None) -> None:
    words = sys.argv[1:] if given is None else given
    if not words or (words[0].startswith("-") and words[0] not in ("-h", "--help", "--version")):
        words = ["serve", *words]
    arguments = build_parser().parse_args(words)
    try:
        arguments.run(arguments)
        sys.stdout.flush()
    except UserError as error:
        sys.exit(f"nudgelab: {error}")
    except KeyboardInterrupt:
        sys.exit(130)
    except BrokenPipeError:  # The reader, such as `head`, has seen enough.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
