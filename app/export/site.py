"""`nudgelab export --site`: the whole widget as files for a static host."""

import contextlib
import hashlib
import json
import pickle
import zlib
from dataclasses import replace
from pathlib import PurePosixPath

from ...sim.arrays import Progress, no_progress
from ..errors import UserError
from ..page.config import PageConfig
from ..page.html import page_variables
from ..page.requests import Request, checked_request, first_requests
from ..render.assets import STATIC, bundle, render
from ..render.bokehjs import bokeh_js
from ..settings.parameters import pick
from .folder import ASSETS, LICENCES, PAGE
from .ready_made import every_request, make_blocks
from .runtime import Files, runtime


def ready_made_requests(config: PageConfig) -> list[Request]:
    """The first screen, and what a single file of the whole lesson holds, where a site names it alike."""
    requests = first_requests(config, config.defaults)
    as_a_file = replace(config, defaults=config.defaults | {"view": "lesson", "plot": ""}, host="file")
    for request in every_request(as_a_file):
        with contextlib.suppress(UserError):
            requests.append(checked_request(config, request.key))
    return list(dict.fromkeys(requests))


def site_files(config: PageConfig, progress: Progress = no_progress) -> Files:
    """Every file, by its path in the folder."""
    python, licences = runtime()
    python["options.bin"] = zlib.compress(pickle.dumps(pick(vars(config), ("defaults", "cases", "lessons"))))
    files = {f"{LICENCES}/{name}": text for name, text in licences.items()}

    def add(name: str, content: bytes) -> str:
        """A name follows from the content, so a browser's cache never mixes two exports."""
        path = PurePosixPath(name)
        address = f"{ASSETS}/{path.stem}-{hashlib.sha256(content).hexdigest()[:12]}{path.suffix}"
        files[address] = content
        return address

    blocks = make_blocks(config, ready_made_requests(config), progress)
    first = {request.key: blocks.pop(request.key) for request in first_requests(config, config.defaults)}
    contents = {
        "blocks": {key: add(f"{key.partition('?')[0]}.txt", block.encode()) for key, block in blocks.items()},
        "worker": add("worker.js", bundle(STATIC / "js/site/worker.js").encode()),
        "python": {name: {"address": add(name, content), "size": len(content)} for name, content in python.items()},
    }
    variables = page_variables(config, config.defaults, first, "site/start.js", {"bokeh": add("bokeh.js", bokeh_js())})
    variables["later"]["contents"] = json.dumps(contents, separators=(",", ":"))
    return files | {PAGE: render("page/base.html", **variables).encode()}
