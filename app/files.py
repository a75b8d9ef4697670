"""Writing a file so that nothing is lost."""

import uuid
from collections.abc import Iterable
from pathlib import Path

from .errors import UserError

_OPENING_BYTES = 256


def check_writable(path: Path, *, force: bool, signatures: Iterable[str] = ()) -> None:
    """Refuse to replace a file unless forced, or unless it opens with one of the signatures of our own output."""
    try:
        if path.is_dir():
            raise UserError(f"{path} is a folder; name a file")
        if not path.parent.is_dir():
            raise UserError(f"cannot write {path}: there is no folder {path.parent}")
        if not path.exists():
            return
        if not path.is_file():
            raise UserError(f"{path} is not an ordinary file")
        with path.open("rb") as existing:
            opening = existing.read(_OPENING_BYTES)
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}") from error
    is_ours = any(not opening or opening.startswith(signature.encode()) for signature in signatures)
    if not (force or is_ours):
        raise UserError(f"{path} exists already; add --force to replace it")


def write_whole(path: Path, text: str) -> None:
    """Write all of `text` or, on any failure, leave what was there."""
    target = path.resolve()
    draft = target.with_name(f".nudgelab-{uuid.uuid4().hex}.part")
    try:
        draft.write_text(text, encoding="utf-8", newline="")
        if target.exists():
            draft.chmod(target.stat().st_mode)
        draft.replace(target)
    except OSError as error:
        raise UserError(f"cannot write {path}: {error.strerror}") from error
    finally:
        draft.unlink(missing_ok=True)
