"""Writing a site into a folder, so that nothing of the teacher's is lost and a failure changes nothing."""

import contextlib
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from ..errors import UserError

PAGE, ASSETS, LICENCES = "index.html", "nudgelab", "licences"
LISTING = f"{ASSETS}/files.txt"  # what the last export wrote, which is all that the next may replace or delete


def _earlier_files(folder: Path) -> set[str]:
    """The listing only picks among the files that are there, so it cannot name one elsewhere."""
    if not (folder / LISTING).is_file():
        return set()
    found = {
        f"{inner}/{path.name}" for inner in (ASSETS, LICENCES) for path in (folder / inner).glob("*") if path.is_file()
    }
    found |= {PAGE} if (folder / PAGE).is_file() else set()
    return found & set((folder / LISTING).read_text(encoding="utf-8", errors="replace").splitlines())


def _refuse_to_replace(folder: Path, names: set[str]) -> None:
    for name in sorted(names - _earlier_files(folder)):
        if (folder / name).exists() or (folder / name).is_symlink():
            raise UserError(f"{folder / name} is not from an earlier export; move it away, or name another folder")


def check_folder(folder: Path, *, force: bool) -> None:
    if not folder.exists():
        if not folder.parent.is_dir():
            raise UserError(f"cannot write {folder}: there is no folder {folder.parent}")
        return
    if not folder.is_dir():
        raise UserError(f"{folder} is a file; name a folder")
    _refuse_to_replace(folder, {PAGE, LISTING})
    if not force and any(folder.iterdir()):
        raise UserError(f"{folder} is not empty; add --force to write the site there, which keeps your own files")


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """All is written aside first. It then moves in by renames, which any failure undoes."""
    files = {**files, LISTING: "\n".join([*files, LISTING, ""]).encode()}
    _refuse_to_replace(folder, set(files))
    earlier = _earlier_files(folder)
    try:
        with contextlib.ExitStack() as undo:

            def move(source: Path, target: Path) -> None:
                undo.callback(lambda: source.exists() or target.rename(source))
                source.rename(target)

            for inner in (folder, folder / ASSETS, folder / LICENCES):
                if not inner.is_dir():
                    inner.mkdir()
                    undo.callback(inner.rmdir)
            aside = Path(tempfile.mkdtemp(prefix=".nudgelab-", dir=folder))
            undo.callback(shutil.rmtree, aside)
            for number, content in enumerate(files.values()):
                (aside / f"new-{number}").write_bytes(content)
            for number, name in enumerate(earlier):
                move(folder / name, aside / f"old-{number}")
            for number, name in enumerate(files):
                move(aside / f"new-{number}", folder / name)
            undo.pop_all()
    except OSError as error:
        raise UserError(f"cannot write {folder}: {error.strerror}") from error
    shutil.rmtree(aside)
