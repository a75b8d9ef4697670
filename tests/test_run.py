"""run.py, with the system and the programs that it starts replaced by mocks."""

import os
import runpy
import shutil
import signal
import subprocess
import sys

import pytest
from pip._internal.cli.main_parser import identify_python_interpreter
from support.servers import ROOT


@pytest.fixture
def script(tmp_path):
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    return shutil.copy(ROOT / "run.py", tmp_path)


@pytest.mark.parametrize(("arguments", "program"), [([], "nudgelab.exe"), (["test"], "pytest.exe")])
def test_on_windows_it_sets_up_and_waits_for_the_command(script, tmp_path, monkeypatch, arguments, program):
    programs, handlers, started = tmp_path / ".venv/Scripts", {}, []

    def call(command, **_):
        started.append(command[0])
        if "venv" in command:
            programs.mkdir(parents=True)
            (programs / "python.exe").touch()
        elif "--python" in command:
            assert identify_python_interpreter(command[command.index("--python") + 1])
        else:
            handlers[signal.SIGINT](signal.SIGINT, None)  # Ctrl+C, after which the command ends in its own way.
            return 130
        return 0

    with monkeypatch.context() as patch, pytest.raises(SystemExit) as stop:
        patch.setattr(sys, "platform", "win32")
        patch.setattr(os, "environ", environment := {})
        patch.setattr(subprocess, "call", call)
        patch.setattr(signal, "signal", handlers.__setitem__)
        runpy.run_path(script)["main"](arguments)
    assert stop.value.code == 130 and started[-1] == str(programs / program)
    assert ("PYTHONUTF8" in environment) == (program == "pytest.exe")


def test_an_older_python_is_told_which_it_needs(script, monkeypatch):
    """Python 3.9, which comes with macOS, cannot evaluate an annotation such as `Path | None`."""
    names = runpy.run_path(script)
    assert all(isinstance(each, str) for each in names["run"].__annotations__.values())
    with monkeypatch.context() as patch, pytest.raises(SystemExit, match=r"needs Python 3\.11"):
        patch.setattr(sys, "version_info", (3, 9, 6))
        names["main"]([])
