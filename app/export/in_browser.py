"""What runs under Pyodide in a site's web worker (static/js/site/worker.js)."""

import json
import pickle
from collections.abc import Callable

from ..errors import UserError
from ..page.config import PageConfig
from ..page.jobs import SLOW_MS, KeepGoing, run_job
from ..page.requests import checked_request


def block_maker(options: bytes) -> Callable[[str, KeepGoing, bool], str]:
    """`options` are the export's settings, cases and lessons, pickled by `site.py`. Each result is JSON."""
    config = PageConfig(**pickle.loads(options), host="site")

    def is_slow(key: str) -> bool:
        try:
            return checked_request(config, key).cost > SLOW_MS
        except UserError:
            return False

    def make(key: str, keep_going: KeepGoing, is_ahead: bool) -> str:
        if is_ahead and is_slow(key):
            return json.dumps({"declined": True})
        return json.dumps(run_job(lambda progress: checked_request(config, key).make(progress), keep_going))

    return make
