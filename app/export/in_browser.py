"""What runs under Pyodide in a site's web worker (static/js/site/worker.js)."""

import json
import pickle
from collections.abc import Callable

from ..page.config import PageConfig
from ..page.jobs import KeepGoing, run_job
from ..page.requests import checked_request


def block_maker(options: bytes) -> Callable[[str, KeepGoing], str]:
    """`options` are the export's settings, cases and lessons, pickled by `site.py`. Each result is JSON."""
    config = PageConfig(**pickle.loads(options), host="site")

    def make(key: str, keep_going: KeepGoing) -> str:
        return json.dumps(run_job(lambda progress: checked_request(config, key).make(progress), keep_going))

    return make
