"""Hands all visitors' requests to the workers, once each, and keeps their blocks in a cache bounded by bytes."""

import asyncio
import contextlib
import logging
import math
import threading
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from cachetools import LRUCache

from ..errors import UserError
from ..page.requests import Request
from .worker import KeepGoing, Make, Result, Worker

CACHE_BYTES = 64 * 2**20
LARGEST_CACHED = 2**20  # so that a few downloads of huge logs cannot push the class's frames out
SLOW_MS = 200
_log = logging.getLogger(__name__)

Listener = Callable[[Result], object]
RunJob = Callable[[Make, KeepGoing], Result | None]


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


@dataclass(eq=False)
class _Job:
    request: Request
    lane: Lane
    listeners: dict[Listener, Urgency] = field(default_factory=dict)
    started: bool = False


class Scheduler:
    def __init__(self, cache_bytes: int = CACHE_BYTES, start_worker: Callable[[int], RunJob] = Worker) -> None:
        self._cache: LRUCache[Request, str] = LRUCache(cache_bytes, getsizeof=len)
        self._start_worker = start_worker
        self._jobs: dict[Request, _Job] = {}  # the oldest first
        self._lock = threading.Lock()
        self._job_added: dict[Lane, threading.Condition] = {}

    @property
    def cached_bytes(self) -> int:
        return int(self._cache.currsize)

    def cached(self, request: Request) -> str | None:
        with self._lock:
            return self._cache.get(request)

    def ready(self, requests: Iterable[Request]) -> dict[str, str]:
        """Those blocks that are in the cache, or so quick that a page may wait while this thread makes them."""
        blocks = {}
        for request in requests:
            if (block := self.cached(request)) is None and request.cost <= LANES[0].longest_ms:
                with contextlib.suppress(UserError):  # The browser will ask for it, and be told why.
                    self._store(request, block := request.make())
            blocks |= {request.key: block} if block else {}
        return blocks

    def submit(self, request: Request, listener: Listener, urgency: Urgency = Urgency.NOW) -> None:
        """Slow work is done only for someone who needs it now. Submitting again changes a waiting job's urgency."""
        if (block := self.cached(request)) is not None:
            listener({"block": block})
            return
        cost = request.cost
        if cost > SLOW_MS and urgency > Urgency.NOW:
            return
        lane = next(lane for lane in LANES if cost <= lane.longest_ms)
        with self._lock:
            self._jobs.setdefault(request, _Job(request, lane)).listeners[listener] = urgency
            if lane not in self._job_added:  # Threads start late, because they would not survive a fork.
                self._job_added[lane] = threading.Condition(self._lock)
                for _ in range(lane.workers):
                    threading.Thread(target=self._work, args=[lane], name="nudgelab-scheduler", daemon=True).start()
            self._job_added[lane].notify()

    async def result(self, request: Request) -> Result:
        """The last result, for a caller that shows no progress."""
        loop, results = asyncio.get_running_loop(), asyncio.Queue[Result]()
        self.submit(request, lambda result: loop.call_soon_threadsafe(results.put_nowait, result))
        while "progress" in (result := await results.get()):
            pass
        return result

    def withdraw(self, request: Request, listener: Listener) -> None:
        """A job that loses its last listener is skipped, or stops at its next report of progress."""
        with self._lock:
            if job := self._jobs.get(request):
                job.listeners.pop(listener, None)
                if not job.listeners and not job.started:
                    del self._jobs[request]

    def _store(self, request: Request, block: str) -> None:
        if len(block) <= min(LARGEST_CACHED, self._cache.maxsize):
            with self._lock:
                self._cache[request] = block

    def _next_job(self, lane: Lane) -> _Job:
        with self._lock:
            while not (waiting := [job for job in self._jobs.values() if job.lane is lane and not job.started]):
                self._job_added[lane].wait()
            job = min(waiting, key=lambda job: min(job.listeners.values()))
            job.started = True
            return job

    def _work(self, lane: Lane) -> None:
        worker = self._start_worker(lane.niceness)
        while True:
            self._run(self._next_job(lane), worker)

    def _run(self, job: _Job, worker: RunJob) -> None:
        result = worker(job.request.make, lambda done: self._notify(job, {"progress": done}))
        if result and "block" in result:
            self._store(job.request, result["block"])
        with self._lock:
            if result is None and job.listeners:  # Someone asked for it just as it was abandoned.
                job.started = False
                return
            del self._jobs[job.request]
        if result:
            self._notify(job, result)

    def _notify(self, job: _Job, result: Result) -> bool:
        """Was anyone listening?"""
        with self._lock:
            listeners = list(job.listeners)
        for listener in listeners:
            try:
                listener(result)
            except Exception:  # One visitor leaving at this instant must not stop the thread that serves the rest.
                _log.debug("Could not deliver %s", job.request.key, exc_info=True)
        return bool(listeners)


SCHEDULER = Scheduler()
