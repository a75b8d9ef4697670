"""Blocks as the browser gets them: packed, unpacked again, and seen under the flags of some settings."""

import base64
import json
import re
import zlib
from html import unescape
from types import SimpleNamespace

import numpy as np
from nudgelab.app.lessons.lesson import settings_at
from nudgelab.app.lessons.quiz import quiz
from nudgelab.app.page import first_screen
from nudgelab.app.page.config import PageConfig
from nudgelab.app.page.requests import request_for
from nudgelab.app.page.schema import DERIVED, opened
from nudgelab.app.settings.conditions import flags_of, holds

SERVED = PageConfig()


def _rows(planes, rows, columns, decimals):
    folded = 256 ** np.arange(4) @ np.frombuffer(planes, np.uint8).reshape(4, -1).astype(np.int64)
    whole = np.where(folded % 2, -(folded + 1) // 2, folded // 2).reshape(rows, columns)
    if rows > 1:
        gaps = np.vstack([np.zeros((2, columns)), whole[2:].cumsum(axis=0)])
        whole = (whole[0] + np.arange(rows)[:, None] * whole[1]) / 64 + gaps
    return whole / 10**decimals


def unpack(packed):
    """Each frame of a block by name, as plain values, with all that waits for a condition."""
    text, _, rest = zlib.decompress(base64.b64decode(packed)).partition(b"\0")
    header, *lines = text.split(b"\n")
    header, arrays, shared = json.loads(header), [], {}
    for shape in header["arrays"]:
        size = 4 * shape[0] * shape[1]
        arrays.append(_rows(rest[:size], *shape))
        rest = rest[size:]

    def resolve(value):
        if "$shared" in value:
            number = len(header["frames"]) + value["$shared"]
            if number not in shared:
                shared[number] = json.loads(lines[number], object_hook=resolve)
            return shared[number]
        return arrays[value["$rows"]][value["row"]] if "$rows" in value else value

    return {name: json.loads(line, object_hook=resolve) for name, line in zip(header["frames"], lines, strict=False)}


def visible(frame, flags):
    """`text`, `html`, `data` and `flags`; `plots`, with only the pieces on show; and `about`, each plot in words."""
    seen = SimpleNamespace(**first_screen.visible(frame, flags))
    seen.flags = set(seen.flags)

    def shown(items):
        return [item for item in items if holds(item.get("when", ""), flags)]

    seen.about = {name: " ".join(each["text"] for each in shown(plot["about"])) for name, plot in seen.plots.items()}
    seen.plots = {
        name: plot | {"layers": {layer: shown(pieces) for layer, pieces in plot["layers"].items()}}
        for name, plot in seen.plots.items()
    }
    return seen


def frames(part, config=SERVED, **settings):
    """Each frame of a part's block by name, as it shows at these settings."""
    values = opened(settings, config.defaults)
    flags = flags_of(values, DERIVED)
    return {name: visible(frame, flags) for name, frame in unpack(request_for(config, part, values).make()).items()}


def words_of(html):
    return " ".join(filter(None, unescape(re.sub("<[^>]*>", "", html)).replace("\n", " ").split(" ")))


def slide(config=SERVED, **settings):
    """A step before its reveal and after it. `text` has its words too, without their tags."""
    values = opened(settings, config.defaults)
    frame, flags = unpack(request_for(config, "tour", values).make())[""], flags_of(values, DERIVED)
    both = [visible(frame, flags), visible(frame, flags | {"revealed"})]
    for seen in both:
        seen.text |= {name: words_of(html) for name, html in seen.html.items()}
    return both


def tour_quiz(step, **settings):
    tour = SERVED.lessons["tour"].steps[step - 1]
    return quiz(tour, settings_at(tour, settings))
