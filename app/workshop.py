"""Where blocks are made for all visitors: off the event loop, once each, and kept in a cache bounded by bytes."""

import itertools
import logging
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from enum import IntEnum
from queue import PriorityQueue
from typing import Any

from cachetools import LRUCache

from ..sim.arrays import Progress, unwatched
from .errors import UserError
from .frames.frame import pack
from .parts import Order

CACHE_BYTES = 64 * 2**20
LARGEST_CACHED = 2**20  # so that a few downloads of huge logs cannot push the class's frames out
SLOW_MS = 200
_PROGRESS_INTERVAL = 0.1  # s
_THREADS = {"quick": 1, "slow": 2}  # Quick jobs hold the interpreter's lock, and would only hinder one another.

Listener = Callable[[dict[str, Any]], None]
"""Hears {"progress": share} now and then, and at the end {"block": packed} or {"error": message}."""


class Urgency(IntEnum):
    NOW = 0
    SOON = 1  # next to what a visitor is looking at
    SOMEDAY = 2


class _AbandonedError(Exception):
    """Nobody is waiting for this job any longer."""


@dataclass(eq=False)
class _Job:
    order: Order
    listeners: set[Listener] = field(default_factory=set)
    started: bool = False


class Workshop:
    def __init__(self, cache_bytes: int = CACHE_BYTES) -> None:
        self._cache: LRUCache[Order, str] = LRUCache(cache_bytes, getsizeof=len)
        self._jobs: dict[Order, _Job] = {}
        self._queues: dict[str, PriorityQueue[tuple[Urgency, int, _Job]]] = {}
        self._tickets = itertools.count()
        self._lock = threading.Lock()

    @property
    def cached_bytes(self) -> int:
        return int(self._cache.currsize)

    def cached(self, order: Order) -> str | None:
        with self._lock:
            return self._cache.get(order)

    def make(self, order: Order, progress: Progress = unwatched) -> str:
        """The packed block, made on this thread if it is not in the cache."""
        if (block := self.cached(order)) is None:
            block = pack(order.part.make(order.values, progress))
            if len(block) <= min(LARGEST_CACHED, self._cache.maxsize):
                with self._lock:
                    self._cache[order] = block
        return block

    def request(self, order: Order, listener: Listener, urgency: Urgency = Urgency.NOW) -> None:
        """Slow work is done only for someone who needs it now. Asking again raises a waiting job's urgency."""
        if (block := self.cached(order)) is not None:
            listener({"block": block})
            return
        lane = "slow" if order.cost > SLOW_MS else "quick"
        if lane == "slow" and urgency > Urgency.NOW:
            return
        with self._lock:
            job = self._jobs.setdefault(order, _Job(order))
            job.listeners.add(listener)
            if lane not in self._queues:  # Threads start late, because they would not survive a fork.
                self._queues[lane] = PriorityQueue()
                for _ in range(_THREADS[lane]):
                    threading.Thread(target=self._work, args=[lane], name=f"nudgelab-{lane}", daemon=True).start()
            self._queues[lane].put((urgency, next(self._tickets), job))

    def withdraw(self, order: Order, listener: Listener) -> None:
        """A job that loses its last listener is skipped, or stops at its next report of progress."""
        with self._lock:
            if job := self._jobs.get(order):
                job.listeners.discard(listener)
                if not job.listeners and not job.started:
                    del self._jobs[order]

    def _work(self, lane: str) -> None:
        while True:
            *_, job = self._queues[lane].get()
            with self._lock:
                if job.started or not job.listeners:
                    continue
                job.started = True
            try:
                news = {"block": self.make(job.order, self._progress_of(job))}
            except _AbandonedError:
                continue
            except UserError as error:
                news = {"error": str(error)}
            except Exception:
                logging.getLogger(__name__).exception("Could not make %s", job.order.key)
                news = {"error": "The server could not work this out."}
            with self._lock:
                del self._jobs[job.order]
            self._tell(job, news)

    def _progress_of(self, job: _Job) -> Progress:
        last_told = time.monotonic()

        def progress(done: float) -> None:
            nonlocal last_told
            with self._lock:
                if not job.listeners:
                    del self._jobs[job.order]
                    raise _AbandonedError
            if time.monotonic() - last_told > _PROGRESS_INTERVAL:
                last_told = time.monotonic()
                self._tell(job, {"progress": round(float(done), 3)})

        return progress

    def _tell(self, job: _Job, news: dict[str, Any]) -> None:
        with self._lock:
            listeners = list(job.listeners)
        for listener in listeners:
            try:
                listener(news)
            except Exception:  # One visitor leaving at this instant must not stop the thread that serves the rest.
                logging.getLogger(__name__).debug("Could not deliver %s", job.order.key, exc_info=True)


WORKSHOP = Workshop()
