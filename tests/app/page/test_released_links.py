"""Links that students stored with a release open whole."""

from urllib.parse import parse_qsl

import pytest
from nudgelab.app.page.links import read_link
from nudgelab.app.settings.text import as_text
from support.frames import SERVED
from support.servers import ROOT


@pytest.mark.parametrize("query", (ROOT / "tests/data/links-0.1.0.txt").read_text().split())
def test_every_value_of_a_link_holds(query):
    pairs = [(name, text) for name, text in parse_qsl(query) if name != "utm_source"]
    values, refused = read_link(pairs, specs=SERVED.specs)
    assert refused == []
    for name, text in pairs:
        arranged = sorted if name in ("hide", "open") else list
        assert arranged(as_text(values[name]).split(",")) == arranged(text.split(",")), name
