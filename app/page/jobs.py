"""Making a block for someone who may stop waiting: in a server's worker, or under Pyodide in a site's."""

import logging
import time
from collections.abc import Callable
from typing import Any

from ...sim.arrays import Progress
from ..errors import UserError

SLOW_MS = 200  # Work that costs more is never done ahead.
_PROGRESS_INTERVAL = 0.05  # s
FAILURE = {"error": "This could not be worked out.", "passing": True}

Result = dict[str, Any]
"""{"progress": share} now and then, and at the end {"block": packed} or {"error": message}.

An error that is `passing` is worth another try. The empty result means that the job was declined or abandoned.
"""
Make = Callable[[Progress], str]
"""Makes a packed block, and reports its progress."""
KeepGoing = Callable[[float], bool]
"""Hears the share of a job that is done, and says whether to go on."""


class _AbandonedError(Exception):
    """Nobody is waiting for this job any longer."""


def run_job(make: Make, keep_going: KeepGoing) -> Result:
    last_told = time.monotonic()

    def progress(done: float) -> None:
        nonlocal last_told
        if time.monotonic() - last_told > _PROGRESS_INTERVAL:
            if not keep_going(round(float(done), 3)):
                raise _AbandonedError
            last_told = time.monotonic()

    try:
        return {"block": make(progress)}
    except _AbandonedError:
        return {}
    except UserError as error:
        return {"error": str(error)}
    except MemoryError:
        return {"error": "There is too little memory for these settings. Try a shorter log."}
    except Exception:
        logging.getLogger(__name__).exception("Could not make a block")
        return FAILURE
