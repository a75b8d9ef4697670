"""`nudgelab export`: the widget for a static host."""

import argparse
from pathlib import Path

from ..files.writing import check_writable, write_whole
from .arguments import file_ending, progress_counter
from .settings import add_page_settings, page_config


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_page_settings(parser)
    output = parser.add_mutually_exclusive_group(required=True)
    output.add_argument(
        "file",
        nargs="?",
        type=file_ending(".html", ".htm"),
        metavar="FILE.html",
        help="one file, without what needs a new fit",
    )
    output.add_argument("--site", type=_folder, metavar="FOLDER", help="a folder, in which all but live voting works")
    parser.add_argument("--force", action="store_true", help="replace the file, or an earlier site in the folder")
    parser.set_defaults(run=lambda arguments: _write_site(arguments) if arguments.site else _write_file(arguments))


def _folder(text: str) -> Path:
    if not text or Path(text).suffix.lower() in (".html", ".htm", ".zip"):
        raise argparse.ArgumentTypeError(f"allows the name of a folder, not {text[-40:]!r}")
    return Path(text)


def _write_file(arguments: argparse.Namespace) -> None:
    from ..export.single_file import export_html

    check_writable(arguments.file, force=arguments.force, inputs=[arguments.cases, arguments.lesson_file])
    write_whole(arguments.file, export_html(page_config(arguments, "file"), progress_counter("Making frames")))
    print(f"Wrote {arguments.file} ({arguments.file.stat().st_size / 1e6:.1f} MB)")


def _write_site(arguments: argparse.Namespace) -> None:
    from ..export.folder import check_folder, write_folder
    from ..export.site import site_files

    check_folder(arguments.site, force=arguments.force)
    files = site_files(page_config(arguments, "site"), progress_counter("Making frames"))
    write_folder(arguments.site, files)
    size = sum(map(len, files.values())) / 1e6
    print(f"Wrote {arguments.site} ({size:.0f} MB). Upload the whole folder, or try it here with:")
    print(f'  python -m http.server --bind 127.0.0.1 --directory "{arguments.site}"')
