"""What runs under Pyodide in a site's web worker (static/js/site/worker.js)."""

import json
import pickle
import time
import traceback
from collections.abc import Callable

from ..errors import UserError
from ..page.config import PageConfig
from ..page.requests import checked_request

_PROGRESS_INTERVAL = 0.05  # s


class _OvertakenError(Exception):
    """Nobody is waiting for this block any longer."""


def block_maker(options: bytes) -> Callable[[str, Callable[[float], bool]], str]:
    """`options` are the export's settings and cases, pickled by `site.py`."""
    values, cases = pickle.loads(options)
    config = PageConfig(values, cases, "site")

    def make(key: str, keep_going: Callable[[float], bool]) -> str:
        """JSON with the block or an error, or with neither if `keep_going`, which hears the progress, said no."""
        last_told = time.monotonic()

        def progress(done: float) -> None:
            nonlocal last_told
            if time.monotonic() - last_told > _PROGRESS_INTERVAL:
                if not keep_going(float(done)):
                    raise _OvertakenError
                last_told = time.monotonic()

        try:
            result = {"block": checked_request(config, key).make(progress)}
        except _OvertakenError:
            result = {}
        except UserError as error:
            result = {"error": str(error)}
        except MemoryError:
            result = {"error": "This device has too little memory for these settings. Try a shorter log."}
        except Exception:
            traceback.print_exc()
            result = {"error": "This browser could not work this out. Try other settings."}
        return json.dumps(result)

    return make
