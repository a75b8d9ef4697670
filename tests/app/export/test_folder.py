"""Writing a site loses nothing of the teacher's, and a failure changes nothing."""

import shutil
from itertools import count
from pathlib import Path

import pytest
from nudgelab.app.cli.main import main
from nudgelab.app.errors import UserError
from nudgelab.app.export.folder import LISTING, check_folder, write_folder
from support.systems import posix_only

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
@pytest.mark.parametrize("method", ["write_bytes", "rename", "replace"])
@pytest.mark.parametrize("name", ["site", "new"])
def test_a_failure_at_any_step_changes_nothing(earlier, monkeypatch, method, error, name):
    before, real = contents(earlier.parent), getattr(Path, method)
    steps = {"write_bytes": 5, "rename": 3 if name == "new" else 6, "replace": 2}
    for failing in range(steps[method]):

        def step(*arguments, failing=failing, calls=count()):  # noqa: B008
            if next(calls) == failing:
                raise error
            return real(*arguments)

        monkeypatch.setattr(Path, method, step)
        with pytest.raises((UserError, KeyboardInterrupt)):
            write_folder(earlier.parent / name, NEW)
        assert contents(earlier.parent) == before


@pytest.mark.parametrize("is_first", [True, False])
def test_a_kill_at_any_step_does_not_block_the_next_export(tmp_path, monkeypatch, is_first):
    """A copy of the folder before each step is what a kill at that moment would leave."""
    put(folder := tmp_path / "site", TEACHERS)
    if not is_first:
        write_folder(folder, OLD)
    left = []

    def copying_first(real):
        def step(*arguments):
            left.append(shutil.copytree(folder, tmp_path / f"killed-{len(left)}"))
            return real(*arguments)

        return step

    with monkeypatch.context() as patch:
        for method in ("write_bytes", "rename", "replace"):
            patch.setattr(Path, method, copying_first(getattr(Path, method)))
        patch.setattr(shutil, "rmtree", copying_first(shutil.rmtree))
        write_folder(folder, NEW)
    assert len(left) > 2 * len(NEW)
    write_folder(folder, OLD)
    assert {name: each for name, each in contents(folder).items() if each and name != LISTING} == OLD | TEACHERS
    for killed in left:
        check_folder(killed, force=True)
        write_folder(killed, OLD)
        assert contents(killed) == contents(folder)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("CNAME", "is a file"), ("no/such", "no folder"), pytest.param("x" * 300, "too long", marks=posix_only)],
)
def test_a_place_that_cannot_hold_a_site_gets_one_line(earlier, name, cause):
    with pytest.raises(SystemExit, match=cause):
        main(["export", "--force", "--site", str(earlier / name)])
