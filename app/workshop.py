"""Where blocks are made for all visitors: by workers, once each, and kept in a cache bounded by bytes."""

import logging
import math
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum
from typing import NamedTuple

from cachetools import LRUCache

from ..sim.arrays import Progress, no_progress
from .frames.frame import pack
from .parts import Order
from .worker import News, Wanted, Worker

CACHE_BYTES = 64 * 2**20
LARGEST_CACHED = 2**20  # so that a few downloads of huge logs cannot push the class's frames out
SLOW_MS = 200
_log = logging.getLogger(__name__)

Listener = Callable[[News], None]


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

    def make(self, order: Order, progress: Progress = no_progress) -> str:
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
