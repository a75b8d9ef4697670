"""The commands, with what Windows does differently put in by mocks."""

import errno
import sys
from pathlib import Path

import pytest
from nudgelab.app.cli import main as cli
from nudgelab.app.errors import UserError
from nudgelab.app.files.writing import write_whole


def test_a_file_that_is_open_in_excel_is_kept_and_the_cause_is_named(tmp_path, monkeypatch):
    def refuse(*_):
        raise PermissionError(errno.EACCES, "Access is denied")

    (marks := tmp_path / "marks.csv").write_text("old")
    with monkeypatch.context() as patch, pytest.raises(UserError, match="open in another program"):
        patch.setattr(sys, "platform", "win32")
        patch.setattr(Path, "replace", refuse)
        write_whole(marks, "new")
    assert list(tmp_path.iterdir()) == [marks] and marks.read_text() == "old"


def test_a_reader_that_leaves_early_is_no_error_but_a_bad_name_is(monkeypatch):
    def fail_with(*details):
        def build_parser(_):
            raise OSError(errno.EINVAL, "Invalid argument", *details)

        with monkeypatch.context() as patch:
            patch.setattr(sys, "platform", "win32")
            patch.setattr(cli, "build_parser", build_parser)
            patch.setattr(cli, "_discard_output", lambda: None)
            cli.main(["report"])

    fail_with()
    with pytest.raises(SystemExit, match=r"cannot use what\?\.csv"):
        fail_with("what?.csv")
