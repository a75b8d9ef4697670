"""Writing a site loses nothing of the teacher's, and a failure changes nothing."""

from itertools import count
from pathlib import Path

import pytest
from nudgelab.app.cli.main import main
from nudgelab.app.errors import UserError
from nudgelab.app.export.folder import LISTING, check_folder, write_folder

OLD = {"index.html": b"old page", "nudgelab/log-1.txt": b"old block", "licences/numpy.txt": b"BSD"}
NEW = {"index.html": b"new page", "nudgelab/log-2.txt": b"new block", "licences/numpy.txt": b"BSD"}
TEACHERS = {"CNAME": b"example.org", "nudgelab/notes.txt": b"mine", ".git/HEAD": b"main"}


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.is_file() and path.read_bytes() for path in folder.rglob("*")}


def put(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


@pytest.fixture
def earlier(tmp_path):
    write_folder(folder := tmp_path / "site", OLD)
    put(folder, TEACHERS)
    return folder


def test_without_force_nothing_is_replaced(earlier):
    before = contents(earlier)
    with pytest.raises(SystemExit, match="add --force"):
        main(["export", "--site", str(earlier)])
    assert contents(earlier) == before


def test_a_new_export_replaces_the_last_and_keeps_what_the_teacher_added(earlier):
    check_folder(earlier, force=True)
    write_folder(earlier, NEW)
    assert {name: each for name, each in contents(earlier).items() if each and name != LISTING} == NEW | TEACHERS


@pytest.mark.parametrize("name", NEW)
def test_a_file_that_no_export_wrote_is_never_replaced(tmp_path, name):
    put(tmp_path, {name: b"My course"})
    before = contents(tmp_path)
    with pytest.raises(UserError, match="not from an earlier export"):
        write_folder(tmp_path, NEW)
    assert contents(tmp_path) == before


def test_an_edited_listing_deletes_nothing_outside_the_site(earlier):
    (beside := earlier.parent / "marks.csv").write_text("marks")
    (earlier / LISTING).write_text((earlier / LISTING).read_text() + f"../marks.csv\n{beside}\nCNAME\n")
    write_folder(earlier, NEW)
    assert beside.exists() and (earlier / "CNAME").exists()


@pytest.mark.parametrize("error", [OSError(28, "No space left on device"), KeyboardInterrupt()])
@pytest.mark.parametrize("method", ["write_bytes", "rename"])
@pytest.mark.parametrize("name", ["site", "new"])
def test_a_failure_at_any_step_changes_nothing(earlier, monkeypatch, method, error, name):
    before, real = contents(earlier.parent), getattr(Path, method)
    for failing in range(4 if method == "write_bytes" or name == "new" else 8):

        def step(*arguments, failing=failing, calls=count()):  # noqa: B008
            if next(calls) == failing:
                raise error
            return real(*arguments)

        monkeypatch.setattr(Path, method, step)
        with pytest.raises((UserError, KeyboardInterrupt)):
            write_folder(earlier.parent / name, NEW)
        assert contents(earlier.parent) == before


@pytest.mark.parametrize(("name", "cause"), [("CNAME", "is a file"), ("no/such", "no folder"), ("x" * 300, "too long")])
def test_a_place_that_cannot_hold_a_site_gets_one_line(earlier, name, cause):
    with pytest.raises(SystemExit, match=cause):
        main(["export", "--force", "--site", str(earlier / name)])
