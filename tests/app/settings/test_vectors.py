"""One set of vectors, through Python's readers and rules here, and through the browser's in tests/js."""

import json
import os
import shutil
import subprocess
from urllib.parse import parse_qsl

import numpy as np
import pytest
from nudgelab.app.errors import UserError
from nudgelab.app.page.html import browser_config
from nudgelab.app.page.links import read_link
from nudgelab.app.page.schema import DEFAULTS, DERIVED, PageSettings, parse
from nudgelab.app.render.frame import Frame, PackedRows, Shared, pack
from nudgelab.app.settings.conditions import flags_of
from support.frames import SERVED
from support.servers import ROOT

VECTORS = json.loads((ROOT / "tests/data/settings-vectors.json").read_text(encoding="utf-8"))


def linked(query):
    return read_link(parse_qsl(query, keep_blank_values=True), specs=SERVED.specs)


@pytest.mark.parametrize(("name", "text", "value"), VECTORS["texts"])
def test_texts(name, text, value):
    if value == "refused":
        with pytest.raises(UserError):
            parse(name, text)
    else:
        assert parse(name, text) == value


@pytest.mark.parametrize(("query", "values", "refused"), VECTORS["links"])
def test_links(query, values, refused):
    assert linked(query) == (DEFAULTS | values, refused)


@pytest.mark.parametrize(("query", "given", "following"), VECTORS["changes"])
def test_the_rules_live_in_param(query, given, following):
    settings = PageSettings(**(before := linked(query)[0]))
    settings.param.update(given)
    assert settings.as_dict() == before | given | following


@pytest.mark.parametrize(("query", "held", "not_held"), VECTORS["flags"])
def test_flags(query, held, not_held):
    assert flags_of(linked(query)[0], DERIVED) & {*held, *not_held} == set(held)


def test_the_browsers_pure_modules(tmp_path):
    if not (node := shutil.which("node")):
        (pytest.fail if os.environ.get("CI") else pytest.skip)("the JavaScript's unit tests need node on PATH")
    rows = PackedRows(np.random.default_rng(0).normal(0, 30, (5, 40)), 4)
    block = {str(row): Frame(data={"row": rows[row], "lone": PackedRows(rows.rows[:1], 2)[0]}) for row in range(5)}
    once = Shared(["once"])
    block |= {name: Frame(data={"shared": once}) for name in "ab"}
    handed = {"config": browser_config(SERVED), "block": pack(block), "rows": rows.rows.tolist()}
    (tmp_path / "handed.json").write_text(json.dumps(handed))
    environment = os.environ | {"NUDGELAB_HANDED": str(tmp_path / "handed.json")}
    files = sorted((ROOT / "tests/js").glob("*.test.js"))
    run = subprocess.run([node, "--test", *files], env=environment, capture_output=True, text=True)
    assert run.returncode == 0 and files, run.stdout[-4000:]
