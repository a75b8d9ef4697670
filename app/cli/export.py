"""`nudgelab export`: the widget for a static host."""

import argparse

from ..files import check_writable, write_whole
from .arguments import file_ending, progress_counter
from .settings import add_page_settings, page_settings


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_page_settings(parser)
    parser.add_argument("file", type=file_ending(".html", ".htm"), metavar="FILE.html")
    parser.add_argument("--force", action="store_true", help="replace the file if it exists")
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> None:
    from ..export.single_file import export_html

    check_writable(arguments.file, force=arguments.force)
    write_whole(arguments.file, export_html(*page_settings(arguments, "file"), progress_counter("Making frames")))
    print(f"Wrote {arguments.file} ({arguments.file.stat().st_size / 1e6:.1f} MB)")
