"""`nudgelab lesson`: one of our lessons as a file for a teacher to make her own."""

import argparse
import json
import tomllib

from ..files.writing import check_writable, write_whole
from ..lessons.lesson import BUILT_IN
from ..lessons.lesson_file import FOLDER, FORMAT_VERSION, built_in_text, our_steps
from .arguments import file_ending

_WORDS = ("title", "story", "question", "options", "why")


def _line(key: str, value: object) -> str:
    return f"{key} = {json.dumps(value, ensure_ascii=False)}"  # JSON's strings and lists are TOML's too.


def lesson_to_edit(name: str) -> str:
    """Each step uses ours, and has its words written out."""
    lesson = tomllib.loads(built_in_text(name))
    lines = [_line("format_version", FORMAT_VERSION), _line("title", lesson["title"])]
    for table in lesson["step"]:
        use = table.get("use") or table["name"]
        step = our_steps()[use] | table
        lines += ["", "[[step]]", _line("use", use), *(_line(key, step[key]) for key in _WORDS if key in step)]
        if "options" in step and "answer" in step:
            lines.append(
                "# Keep the order and meaning of these options, since the right one is worked out by its place."
            )
    return (FOLDER / "preface.txt").read_text(encoding="utf-8") + "\n".join(lines) + "\n"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("file", type=file_ending(".toml"), metavar="FILE.toml")
    parser.add_argument("--from", dest="name", choices=BUILT_IN, default="tour", help="default tour")
    parser.add_argument("--force", action="store_true", help="replace the file if it exists")
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> None:
    check_writable(arguments.file, force=arguments.force)
    write_whole(arguments.file, lesson_to_edit(arguments.name))
    print(f"Wrote {arguments.file}. Edit it as plain text, and look at it with:")
    print(f'  nudgelab serve --lesson "{arguments.file}"')
