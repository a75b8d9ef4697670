"""Sharing long work among the processor's cores. NumPy lets go of the interpreter while it works on large arrays."""

import os
import sys
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from threading import Event

from .arrays import Progress, portion

# More than four would mostly wait for the interpreter, and Python in a browser has no threads.
CORES = 1 if sys.platform == "emscripten" else min(4, os.cpu_count() or 1)
_REPORT_SECONDS = 0.05


def side_by_side(tasks: Sequence[Callable[[Progress], None]], progress: Progress) -> None:
    """Only the caller's own thread calls `progress`. If that raises, every task stops at its next report."""
    if CORES == 1 or len(tasks) <= 1:
        for place, task in enumerate(tasks):
            task(portion(progress, place / len(tasks), (place + 1) / len(tasks)))
        return
    shares, abandoned = [0.0] * len(tasks), Event()

    def run(place: int) -> None:
        def report(done: float) -> None:
            if abandoned.is_set():
                raise CancelledError
            shares[place] = done

        tasks[place](report)
        shares[place] = 1

    pool = ThreadPoolExecutor(CORES)
    try:
        futures = [pool.submit(run, place) for place in range(len(tasks))]
        while wait(futures, _REPORT_SECONDS).not_done:
            progress(sum(shares) / len(shares))
    finally:
        abandoned.set()
        pool.shutdown(cancel_futures=True)
    for future in futures:
        future.result()
