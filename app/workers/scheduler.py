"""Hands all visitors' requests to the workers, once each, and keeps their blocks in a cache bounded by bytes."""

import asyncio
import contextlib
import math
import threading
import time
from collections.abc import AsyncGenerator, Callable, Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from cachetools import LRUCache

from ..errors import UserError
from ..page.jobs import SLOW_MS, KeepGoing, Make, Result
from ..page.requests import Request
from .worker import Worker

CACHE_BYTES = 64 * 2**20
LARGEST_CACHED = 2**20  # so that a few downloads of huge logs cannot push the class's frames out
INSTANT_MS = 60  # A page waits for such a block, to come with it.
LONGEST_QUEUE_TO_JOIN_AHEAD = 4
HEARTBEAT_SECONDS = 2

Listener = Callable[[Result], object]
RunJob = Callable[[Make, KeepGoing], Result]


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
    listeners: dict[Listener, bool] = field(default_factory=dict)  # whether each only looks ahead
    started: bool = False
    since: float = math.inf  # when the first of its listeners began to wait

    @property
    def is_awaited(self) -> bool:
        return not all(self.listeners.values())


class Scheduler:
    def __init__(self, cache_bytes: int = CACHE_BYTES, start_worker: Callable[[int], RunJob] = Worker) -> None:
        self._cache: LRUCache[Request, str] = LRUCache(cache_bytes, getsizeof=len)
        self._start_worker = start_worker
        self._jobs: dict[Request, _Job] = {}
        self._lock = threading.RLock()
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
            block = self.cached(request)
            if block is None and request.cost <= INSTANT_MS:
                with contextlib.suppress(UserError):  # The browser will ask for it, and be told why.
                    block = request.make()
                    self._store(request, block)
            if block is not None:
                blocks[request.key] = block
        return blocks

    async def results(self, request: Request, *, is_ahead: bool = False, waited: float = 0) -> AsyncGenerator[Result]:
        """Progress, at least every few seconds, and then the last result. To stop listening is to withdraw.

        `waited` counts the seconds spent on requests that this one replaces, so that changing one's mind in a crowd
        does not send one to the back of the queue.
        """
        if (block := self.cached(request)) is not None:
            yield {"block": block}
            return
        loop, inbox = asyncio.get_running_loop(), asyncio.Queue[Result]()

        def listener(result: Result) -> None:
            with contextlib.suppress(RuntimeError):  # The loop has closed.
                loop.call_soon_threadsafe(inbox.put_nowait, result)

        if not self._submit(request, listener, is_ahead, time.monotonic() - waited):
            yield {}
            return
        try:
            result: Result = {"progress": 0}
            while "progress" in result:
                with contextlib.suppress(TimeoutError):
                    async with asyncio.timeout(HEARTBEAT_SECONDS):
                        result = await inbox.get()
                yield result
        finally:
            self._withdraw(request, listener)

    def _queue(self, lane: Lane) -> list[_Job]:
        return [job for job in self._jobs.values() if job.lane is lane and not job.started]

    def _submit(self, request: Request, listener: Listener, is_ahead: bool, since: float) -> bool:
        """A block that nobody needs yet is made only if it is quick, the queue is short, and nobody is waiting."""
        cost = request.cost
        lane = next(lane for lane in LANES if cost <= lane.longest_ms)
        with self._lock:
            is_busy = len(self._queue(lane)) >= LONGEST_QUEUE_TO_JOIN_AHEAD
            if is_ahead and (cost > SLOW_MS or is_busy or any(job.is_awaited for job in self._jobs.values())):
                return False
            job = self._jobs.setdefault(request, _Job(request, lane))
            job.listeners[listener], job.since = is_ahead, min(job.since, since)
            if not is_ahead:
                self._decline_jobs_ahead()
            if lane not in self._job_added:  # Threads start late, because they would not survive a fork.
                self._job_added[lane] = threading.Condition(self._lock)
                for _ in range(lane.workers):
                    threading.Thread(target=self._work, args=[lane], name="nudgelab-scheduler", daemon=True).start()
            self._job_added[lane].notify()
        return True

    def _decline_jobs_ahead(self) -> None:
        for job in list(self._jobs.values()):
            if not (job.started or job.is_awaited):
                del self._jobs[job.request]
                self._notify(job, {})

    def _withdraw(self, request: Request, listener: Listener) -> None:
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

    def _work(self, lane: Lane) -> None:
        worker = self._start_worker(lane.niceness)
        while True:
            with self._lock:
                job = min(self._job_added[lane].wait_for(lambda: self._queue(lane)), key=lambda job: job.since)
                job.started = True
            self._run(job, worker)

    def _run(self, job: _Job, worker: RunJob) -> None:
        result = worker(job.request.make, lambda done: self._notify(job, {"progress": done}))
        if "block" in result:
            self._store(job.request, result["block"])
        with self._lock:
            if not result and job.listeners:  # Someone asked for it just as it was abandoned.
                job.started = False
                return
            del self._jobs[job.request]
            self._notify(job, result)

    def _notify(self, job: _Job, result: Result) -> bool:
        """Was anyone listening?"""
        with self._lock:
            for listener in job.listeners:
                listener(result)
            return bool(job.listeners)


SCHEDULER = Scheduler()
