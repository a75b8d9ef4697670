"""Writing a site into a folder, so that nothing of the teacher's is lost and a failure changes nothing."""

import contextlib
import shutil
from collections.abc import Iterable, Mapping
from pathlib import Path

from ..errors import UserError

PAGE, ASSETS, LICENCES = "index.html", "nudgelab", "licences"
LISTING = f"{ASSETS}/files.txt"  # what the last export wrote, which is all that the next may replace or delete
_ASIDE = ".nudgelab-export"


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


def _listing(names: Iterable[str]) -> bytes:
    return "".join(f"{name}\n" for name in sorted({*names, LISTING})).encode()


def write_folder(folder: Path, files: Mapping[str, bytes]) -> None:
    """All is written aside first. It then moves in by renames, which any failure undoes.

    A kill undoes nothing. So while files move, the listing names both the old and the new, for the next export.
    """
    _refuse_to_replace(folder, {*files, LISTING})
    earlier, listing, aside = _earlier_files(folder), folder / LISTING, folder / _ASIDE
    try:
        with contextlib.ExitStack() as undo:

            def move(source: Path, target: Path) -> None:
                undo.callback(lambda: source.exists() or target.rename(source))
                source.rename(target)

            for inner in (folder, folder / ASSETS, folder / LICENCES):
                if not inner.is_dir():
                    inner.mkdir()
                    undo.callback(inner.rmdir)
            if aside.exists():  # from an export that was killed
                shutil.rmtree(aside)
            aside.mkdir()
            undo.callback(shutil.rmtree, aside)
            for number, content in enumerate(files.values()):
                (aside / f"new-{number}").write_bytes(content)
            (aside / "listing-meanwhile").write_bytes(_listing([*earlier, *files]))
            (aside / "listing-after").write_bytes(_listing(files))
            if earlier:
                (aside / "listing-before").write_bytes(listing.read_bytes())
                undo.callback((aside / "listing-before").replace, listing)
            else:
                undo.callback(listing.unlink, missing_ok=True)
            (aside / "listing-meanwhile").replace(listing)
            for number, name in enumerate(earlier - {LISTING}):
                move(folder / name, aside / f"old-{number}")
            for number, name in enumerate(files):
                move(aside / f"new-{number}", folder / name)
            (aside / "listing-after").replace(listing)
            undo.pop_all()
    except OSError as error:
        raise UserError(f"cannot write {folder}: {error.strerror}") from error
    shutil.rmtree(aside)
