"""Set up .venv if needed, then run nudgelab, its tests or its benchmarks. Needs only Python 3.11+.

python run.py [ARGUMENTS]         the nudgelab command
python run.py test [ARGUMENTS]    pytest
python run.py bench [NAMES]       the benchmarks
"""

from __future__ import annotations  # So that an older Python, such as macOS's own, gets as far as being told so.

import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
WINDOWS = sys.platform == "win32"


def program(name: str) -> str:
    """The whole name of a program in .venv, since pip looks for just that file."""
    return str(VENV / "Scripts" / f"{name}.exe" if WINDOWS else VENV / "bin" / name)


PYTHON = program("python")


def install(extras: str) -> None:
    """Install the project into .venv, unless this pyproject.toml has been installed already."""
    stamp = VENV / f"installed{extras}.toml"
    wanted = (ROOT / "pyproject.toml").read_bytes()
    if stamp.exists() and stamp.read_bytes() == wanted:
        return
    print("Setting up .venv (needed once) ...", file=sys.stderr)
    for step in (
        [sys.executable, "-m", "venv", "--without-pip", str(VENV)],  # Debian's Python cannot seed a pip of its own.
        [sys.executable, "-m", "pip", "--python", PYTHON, "install", "--quiet", "pip", "uv>=0.9,<1"],
        [PYTHON, "-m", "uv", "pip", "install", "--quiet", "--python", PYTHON, "--editable", f".{extras}"],
    ):
        if subprocess.call(step, cwd=ROOT, stdout=sys.stderr):
            sys.exit(f"Set-up failed at: {' '.join(step)}")
    stamp.write_bytes(wanted)


def run(command: list[str], folder: Path | None = None) -> None:
    if not WINDOWS:  # Become the command, so that signals reach it. Windows has no true exec.
        os.chdir(folder or ".")
        os.execv(command[0], command)
    # Ctrl+C reaches the command too. Were it raised here, `call` would kill the command before it had tidied up.
    signal.signal(signal.SIGINT, lambda *_: None)
    sys.exit(subprocess.call(command, cwd=folder))


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("nudgelab needs Python 3.11 or newer.")
    if arguments[:1] in (["test"], ["bench"]):
        # They start hundreds of processes, each of which would otherwise compile NumPy and Panel afresh.
        os.environ.pop("PYTHONDONTWRITEBYTECODE", None)
        if WINDOWS:  # They read and write their own files as UTF-8, which is not its default.
            os.environ["PYTHONUTF8"] = "1"
    if arguments[:1] == ["test"]:
        install("[test]")
        run([program("pytest"), "-n", "2", *arguments[1:]], ROOT)
    elif arguments[:1] == ["bench"]:
        install("[test]")
        run([PYTHON, "-m", "benchmarks", *arguments[1:]], ROOT / "tests")
    else:
        install("[site]" if any(word.startswith("--site") for word in arguments) else "")
        run([program("nudgelab"), *arguments])


if __name__ == "__main__":
    main(sys.argv[1:])
