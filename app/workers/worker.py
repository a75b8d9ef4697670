"""A process that does jobs for the scheduler.

A thread would not do: making a block holds the interpreter's lock, for which every visitor's requests would then wait.
A pool would not either, since it can neither hear a running job's progress nor stop it.
"""

import contextlib
import logging
import os
import signal
import sys
import threading
from multiprocessing import Pipe
from typing import Any

from loky import wrap_non_picklable_objects
from loky.backend.process import LokyProcess  # multiprocessing's own would run a teacher's script again

from ..page.jobs import FAILURE, KeepGoing, Make, Result, run_job

_ENVIRONMENT = {"OPENBLAS_NUM_THREADS": "1", "PYTHONSAFEPATH": "1"}
_log = logging.getLogger(__name__)


def _work_for(server: Any, niceness: int) -> None:
    """Ends when the server does, however that happens, because the connection then closes."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the server alone.
    if sys.platform != "win32":
        os.nice(niceness)

    def keep_going(done: float) -> bool:
        with contextlib.suppress(OSError, EOFError):
            server.send(done)
            return server.recv()
        return False

    with contextlib.suppress(OSError, EOFError):
        while True:
            server.send(run_job(server.recv(), keep_going))


def _is_exiting() -> bool:
    """Python then ends the workers, and would wait for ever for a new one."""
    return not threading.main_thread().is_alive()


class Worker:
    """Calls `run_job` in a process of its own, which starts with the first job and again after it has died."""

    def __init__(self, niceness: int) -> None:
        self._niceness = niceness
        self.process: Any = None

    def __call__(self, make: Make, keep_going: KeepGoing) -> Result:
        if _is_exiting():
            return FAILURE
        try:
            if not (self.process and self.process.is_alive()):
                self._start()
            self._connection.send(wrap_non_picklable_objects(make))
            while isinstance(reply := self._connection.recv(), float):
                self._connection.send(keep_going(reply))
        except (OSError, EOFError) as error:
            if not _is_exiting():
                _log.error("A worker stopped during a job: %r", error)
            self.process = None
            return FAILURE
        return reply

    def _start(self) -> None:
        self._connection, far_end = Pipe()
        with far_end:
            self.process = LokyProcess(target=_work_for, args=(far_end, self._niceness), daemon=True, env=_ENVIRONMENT)
            self.process.start()
