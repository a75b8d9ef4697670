"""A process that makes blocks for the scheduler.

A thread would not do: making a block holds the interpreter's lock, for which every visitor's messages would then wait.
"""

import contextlib
import logging
import os
import pickle
import subprocess
import sys
import time
from collections.abc import Callable
from typing import IO, Any

from ..errors import UserError
from ..page.requests import Request
from ..render.frame import pack

_PROGRESS_INTERVAL = 0.1  # s
_FAILURE = {"error": "The server could not work this out.", "passing": True}
_log = logging.getLogger(__name__)

Result = dict[str, Any]
"""{"progress": share} now and then, and at the end {"block": packed} or {"error": message}."""
KeepGoing = Callable[[float], bool]
"""Hears the share of a job that is done, and says whether to go on."""


class _AbandonedError(Exception):
    """Nobody is waiting for this job any longer."""


def outcome(
    make: Callable[..., Any], values: dict[str, Any], impossible: frozenset[str], keep_going: KeepGoing
) -> Result | None:
    """A job's last result, or None if it was abandoned."""
    last_told = time.monotonic()

    def progress(done: float) -> None:
        nonlocal last_told
        if time.monotonic() - last_told > _PROGRESS_INTERVAL:
            if not keep_going(round(float(done), 3)):
                raise _AbandonedError
            last_told = time.monotonic()

    try:
        return {"block": pack(make(values, progress), impossible)}
    except _AbandonedError:
        return None
    except UserError as error:
        return {"error": str(error)}
    except Exception:
        _log.exception("Could not make a block for %s", values)
        return _FAILURE


def _post(pipe: IO[bytes], message: Any) -> None:
    pipe.write(pickle.dumps(message))
    pipe.flush()


class Worker:
    """Runs `outcome` in a process of its own, which starts with the first job and ends when its pipes close."""

    def __init__(self, niceness: int) -> None:
        self._niceness = niceness
        self._process: Any = None

    def __call__(self, request: Request, keep_going: KeepGoing) -> Result | None:
        try:
            if self._process is None or self._process.poll() is not None:
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-c", f"import {__name__} as w; w.work_for_parent({self._niceness})"],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
                    process_group=0,  # Ctrl+C is for the server alone.
                )
            _post(self._process.stdin, (request.part.make, request.values, request.impossible))
            while isinstance(reply := pickle.load(self._process.stdout), float):
                _post(self._process.stdin, keep_going(reply))
        except (OSError, EOFError, pickle.PickleError) as error:
            _log.error("A worker failed while making %s: %r", request.key, error)
            self._process = None
            return _FAILURE
        return reply


def work_for_parent(niceness: int) -> None:
    """The other end of a Worker."""
    jobs, replies, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    if sys.platform != "win32":
        os.nice(niceness)

    def keep_going(done: float) -> bool:
        with contextlib.suppress(OSError, EOFError):
            _post(replies, done)
            return pickle.load(jobs)
        return False

    with contextlib.suppress(OSError, EOFError, KeyboardInterrupt):
        while True:
            _post(replies, outcome(*pickle.load(jobs), keep_going=keep_going))
    os._exit(0)  # An ordinary exit would try the closed pipe again, and complain.
