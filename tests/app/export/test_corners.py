"""The site's Python, whose default integer has 32 bits, makes what the server makes at the ends of every setting."""

import json
import os
import pickle
import re
import shutil
import subprocess
import sys
import zlib
from pathlib import Path

import numpy as np
from nudgelab.app.export.packages import NODE
from nudgelab.app.export.runtime import runtime
from nudgelab.app.page.config import PageConfig
from nudgelab.app.page.requests import request_for
from nudgelab.app.page.schema import with_role
from support.frames import unpack

SITE = PageConfig(host="site")
# To save time, only these parts take the largest logs, and a slow part has one corner, unless EVERY_EDITION=1.
LARGEST_IN = {"episodes": ("data", "replay"), "first_nudges": ("own",)}
SLOW_MS = 500
NAMES_UNDER_NODE = {
    "pyodide.js": "pyodide.mjs",
    "emscripten.js": "pyodide.asm.mjs",
    "wasm.bin": "pyodide.asm.wasm",
    "lock.bin": "pyodide-lock.json",
    "stdlib.bin": "python_stdlib.zip",
    "libraries.bin": "libraries.zip",
    "lesson.bin": "lesson.zip",
}


def ends(spec):
    match spec["kind"]:
        case "number":
            return spec["min"], spec["max"]
        case "numbers":
            return [], np.resize([spec["max"], spec["min"]], spec["most"]).tolist()
        case "names":
            return [], spec["choices"]
        case "switch":
            return False, True
        case "choice":
            return spec["choices"][0], spec["choices"][-1]
    return spec["default"], spec["default"]  # Text has no ends.


def corners(part_name):
    """Every key at its least, every key at its most, and the largest seed at each step or case."""
    part = SITE.parts[part_name]
    least = SITE.defaults | {name: ends(SITE.specs[name])[0] for name in part.keys}
    most = SITE.defaults | {name: ends(SITE.specs[name])[1] for name in part.keys}
    largest_seed = least | {"seed": most["seed"]}
    if not os.environ.get("EVERY_EDITION"):
        if part.cost(least) > SLOW_MS:
            return [largest_seed]
        most |= {name: least[name] for name, parts in LARGEST_IN.items() if part_name not in parts}
        most["episode"] = most["episodes"] - 1
    found = [least, most]
    for name in part.keys:
        if name in with_role("place") and SITE.specs[name]["kind"] == "number":
            found += [largest_seed | {name: place} for place in range(least[name], most[name])]
    if part_name == "tour":  # The steps that draw what the tour does not.
        found += [largest_seed | {"lesson": "world-models", "step": step} for step in (7, 10, 14, 15)]
        found += [largest_seed | {"lesson": "causal-inference", "step": step} for step in (13, 14)]
    return [
        values
        for values in found
        if os.environ.get("EVERY_EDITION") or not values["step"] or part.cost(values) <= SLOW_MS
    ]


def words_and_numbers(block):
    text = json.dumps(unpack(block), default=np.ndarray.tolist, ensure_ascii=False).replace("−", "-")
    pieces = re.split(r"(-?\d+(?:\.\d+(?:e[-+]\d+)?|e[-+]\d+))", text)
    return pieces[::2], np.array(pieces[1::2], dtype=float)


def start_pyodide(folder, keys):
    for name, content in runtime()[0].items():
        (folder / NAMES_UNDER_NODE[name]).write_bytes(zlib.decompress(content) if name.endswith(".bin") else content)
    (folder / "options.pickle").write_bytes(pickle.dumps({"defaults": SITE.defaults, "lessons": SITE.lessons}))
    (folder / "keys.json").write_text(json.dumps(keys))
    shutil.copy(Path(__file__).with_name("make-blocks.js"), folder / "make-blocks.mjs")
    return subprocess.Popen([sys.executable, *NODE, "make-blocks.mjs"], cwd=folder)


def test_every_part_has_the_servers_words_figures_and_plots_at_its_corners(tmp_path):
    """This also finds a module that the site's Python lacks."""
    every = (request_for(SITE, name, values) for name in SITE.parts for values in corners(name))
    requests = {request.key: request for request in every}
    with start_pyodide(tmp_path, list(requests)) as node:
        served = [request.make() for request in requests.values()]
    assert node.returncode == 0
    results = map(json.loads, (tmp_path / "made.jsonl").read_text().splitlines())
    for request, expected, result in zip(requests.values(), served, results, strict=True):
        assert "block" in result, (request.key, result)
        if result["block"] != expected:
            words, numbers = words_and_numbers(result["block"])
            served_words, served_numbers = words_and_numbers(expected)
            # Training a network amplifies the last bit of a sum. Otherwise only a plot's fourth decimal may differ.
            slack = 0.025 if "first_nudges" in request.part.keys else 1.5e-4
            assert words == served_words, request.key
            np.testing.assert_allclose(numbers, served_numbers, rtol=0, atol=slack, err_msg=request.key)
