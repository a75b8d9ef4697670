"""What both kinds of export hold ready-made: every block that the lesson's controls can ask for."""

from concurrent.futures import ThreadPoolExecutor
from itertools import product
from typing import Any

from ...sim.arrays import Progress
from ..page.config import PageConfig
from ..page.requests import Request, request_for
from ..page.schema import PageSettings
from ..settings.text import every_value


def every_request(config: PageConfig) -> list[Request]:
    """For a page with no Python behind it, whose settings are narrowed to what it can hold."""

    def offered(name: str) -> list[Any]:
        spec = config.specs[name]
        values = spec.get("only") or every_value(PageSettings.param[name])
        return [each for each in values if each is not None and (spec["kind"] != "number" or each <= spec["max"])]

    requests = (
        request_for(config, name, dict(zip(part.keys, values, strict=True)))
        for name, part in config.parts.items()
        for values in product(*map(offered, part.keys))
    )
    return list(dict.fromkeys(requests))


def make_blocks(config: PageConfig, requests: list[Request], progress: Progress) -> dict[str, str]:
    blocks = {}
    # Long logs are worked in large arrays, outside the interpreter's lock, so a second thread helps them alone.
    pool = ThreadPoolExecutor(2 if config.defaults["episodes"] > 10_000 else 1)
    try:
        for request, block in zip(requests, pool.map(Request.make, requests), strict=True):
            blocks[request.key] = block
            progress(len(blocks) / len(requests))
    finally:
        pool.shutdown(cancel_futures=True)
    return blocks
