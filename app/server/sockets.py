"""Lifts the system's limits on open sockets. A browser opens several, so the usual limits are too low for a class."""

import math
import select
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

_MOST_FILES = 10_240  # as many as macOS allows
_MOST_IN_SELECT = 512  # on Windows
_POLL_INTERVAL = 0.005  # s

_Ready = tuple[list[Any], ...]


def _select_in_batches(plain: Callable[..., _Ready], *arguments: Any) -> _Ready:
    """`select.select` for any number of sockets. Past its limit it raises, and Tornado's thread then dies for good."""
    groups = [list(group) for group in arguments[:3]]
    timeout = arguments[3] if len(arguments) > 3 else None
    starts = range(0, max(map(len, groups)), _MOST_IN_SELECT)
    if len(starts) <= 1:
        return plain(*groups, timeout)
    deadline = time.monotonic() + (math.inf if timeout is None else timeout)
    while True:
        batches = [plain(*(group[start : start + _MOST_IN_SELECT] for group in groups), 0) for start in starts]
        ready = tuple([each for batch in batches for each in batch[kind]] for kind in range(3))
        if any(ready) or time.monotonic() >= deadline:
            return ready
        time.sleep(_POLL_INTERVAL)


def allow_many_sockets() -> None:
    if sys.platform == "win32":
        select.select = partial(_select_in_batches, select.select)
    else:
        import resource

        now, most = resource.getrlimit(resource.RLIMIT_NOFILE)
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(now, min(most, _MOST_FILES)), most))
