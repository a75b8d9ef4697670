"""Where blocks are made for all visitors: in worker processes, once each, and kept in a cache bounded by bytes.

Threads would not do: making a block holds the interpreter's lock, for which every visitor's messages would then wait.
"""

import contextlib
import logging
import math
import os
import pickle
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import IO, Any, NamedTuple

from cachetools import LRUCache

from ..sim.arrays import Progress, unwatched
from .errors import UserError
from .frames.frame import pack
from .parts import Order

CACHE_BYTES = 64 * 2**20
LARGEST_CACHED = 2**20  # so that a few downloads of huge logs cannot push the class's frames out
SLOW_MS = 200
_PROGRESS_INTERVAL = 0.1  # s
_FAILURE = {"error": "The server could not work this out."}
_log = logging.getLogger(__name__)

News = dict[str, Any]
"""{"progress": share} now and then, and at the end {"block": packed} or {"error": message}."""
Listener = Callable[[News], None]
Wanted = Callable[[float], bool]
"""Hears the share of a job that is done, and says whether to go on."""


class Urgency(IntEnum):
    NOW = 0
    SOON = 1  # next to what a visitor is looking at
    SOMEDAY = 2


class Lane(NamedTuple):
    """A job never queues behind a much longer one, and the longer ones give way when cores are short."""

    longest_ms: float
    workers: int
    niceness: int


LANES = (Lane(40, 1, 0), Lane(SLOW_MS, 1, 3), Lane(math.inf, 2, 6))


class _AbandonedError(Exception):
    """Nobody is waiting for this job any longer."""


def outcome(make: Callable[..., Any], values: dict[str, Any], wanted: Wanted) -> News | None:
    """A job's last news, or None if it was abandoned."""
    last_told = time.monotonic()

    def progress(done: float) -> None:
        nonlocal last_told
        if time.monotonic() - last_told > _PROGRESS_INTERVAL:
            if not wanted(round(float(done), 3)):
                raise _AbandonedError
            last_told = time.monotonic()

    try:
        return {"block": pack(make(values, progress))}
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

    def __call__(self, order: Order, wanted: Wanted) -> News | None:
        try:
            if self._process is None or self._process.poll() is not None:
                self._process = subprocess.Popen(
                    [sys.executable, "-P", "-c", f"import {__name__} as w; w.work_for_parent({self._niceness})"],
                    stdin=subprocess.PIPE,
                    stdout=subprocess.PIPE,
                    env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},
                    process_group=0,  # Ctrl+C is for the server alone.
                )
            _post(self._process.stdin, (order.part.make, order.values))
            while isinstance(reply := pickle.load(self._process.stdout), float):
                _post(self._process.stdin, wanted(reply))
        except (OSError, EOFError, pickle.PickleError) as error:
            _log.error("A worker failed while making %s: %r", order.key, error)
            self._process = None
            return _FAILURE
        return reply


def work_for_parent(niceness: int) -> None:
    """The other end of a Worker."""
    jobs, replies, sys.stdout = sys.stdin.buffer, sys.stdout.buffer, sys.stderr
    if sys.platform != "win32":
        os.nice(niceness)

    def wanted(done: float) -> bool:
        with contextlib.suppress(OSError, EOFError):
            _post(replies, done)
            return pickle.load(jobs)
        return False

    with contextlib.suppress(OSError, EOFError, KeyboardInterrupt):
        while True:
            make, values = pickle.load(jobs)
            _post(replies, outcome(make, values, wanted))
    os._exit(0)  # An ordinary exit would try the closed pipe again, and complain.


@dataclass(eq=False)
class _Job:
    order: Order
    lane: Lane
    listeners: dict[Listener, Urgency] = field(default_factory=dict)
    started: bool = False


class Workshop:
    def __init__(
        self, cache_bytes: int = CACHE_BYTES, hire: Callable[[int], Callable[[Order, Wanted], News | None]] = Worker
    ) -> None:
        self._cache: LRUCache[Order, str] = LRUCache(cache_bytes, getsizeof=len)
        self._hire = hire
        self._jobs: dict[Order, _Job] = {}  # the oldest first
        self._lock = threading.Lock()
        self._bells: dict[Lane, threading.Condition] = {}

    @property
    def cached_bytes(self) -> int:
        return int(self._cache.currsize)

    def cached(self, order: Order) -> str | None:
        with self._lock:
            return self._cache.get(order)

    def make(self, order: Order, progress: Progress = unwatched) -> str:
        """The packed block, made on this thread if it is not in the cache."""
        if (block := self.cached(order)) is None:
            self._keep(order, block := pack(order.part.make(order.values, progress)))
        return block

    def request(self, order: Order, listener: Listener, urgency: Urgency = Urgency.NOW) -> None:
        """Slow work is done only for someone who needs it now. Asking again changes a waiting job's urgency."""
        if (block := self.cached(order)) is not None:
            listener({"block": block})
            return
        cost = order.cost
        if cost > SLOW_MS and urgency > Urgency.NOW:
            return
        lane = next(lane for lane in LANES if cost <= lane.longest_ms)
        with self._lock:
            self._jobs.setdefault(order, _Job(order, lane)).listeners[listener] = urgency
            if lane not in self._bells:  # Threads start late, because they would not survive a fork.
                self._bells[lane] = threading.Condition(self._lock)
                for _ in range(lane.workers):
                    threading.Thread(target=self._work, args=[lane], name="nudgelab-workshop", daemon=True).start()
            self._bells[lane].notify()

    def withdraw(self, order: Order, listener: Listener) -> None:
        """A job that loses its last listener is skipped, or stops at its next report of progress."""
        with self._lock:
            if job := self._jobs.get(order):
                job.listeners.pop(listener, None)
                if not job.listeners and not job.started:
                    del self._jobs[order]

    def _keep(self, order: Order, block: str) -> None:
        if len(block) <= min(LARGEST_CACHED, self._cache.maxsize):
            with self._lock:
                self._cache[order] = block

    def _next_job(self, lane: Lane) -> _Job:
        with self._lock:
            while not (waiting := [job for job in self._jobs.values() if job.lane is lane and not job.started]):
                self._bells[lane].wait()
            job = min(waiting, key=lambda job: min(job.listeners.values()))
            job.started = True
            return job

    def _work(self, lane: Lane) -> None:
        worker = self._hire(lane.niceness)
        while True:
            self._do(self._next_job(lane), worker)

    def _do(self, job: _Job, worker: Callable[[Order, Wanted], News | None]) -> None:
        news = worker(job.order, lambda done: self._tell(job, {"progress": done}))
        if news and "block" in news:
            self._keep(job.order, news["block"])
        with self._lock:
            if news is None and job.listeners:  # Someone asked for it just as it was abandoned.
                job.started = False
                return
            del self._jobs[job.order]
        if news:
            self._tell(job, news)

    def _tell(self, job: _Job, news: News) -> bool:
        """Was anyone listening?"""
        with self._lock:
            listeners = list(job.listeners)
        for listener in listeners:
            try:
                listener(news)
            except Exception:  # One visitor leaving at this instant must not stop the thread that serves the rest.
                _log.debug("Could not deliver %s", job.order.key, exc_info=True)
        return bool(listeners)


WORKSHOP = Workshop()
