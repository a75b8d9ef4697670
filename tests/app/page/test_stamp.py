"""The time and the check of a link that was handed in. tests/js/stamp.test.js runs the same vectors."""

import json
from urllib.parse import parse_qsl

from nudgelab.app.page.links import read_stamp
from support.servers import ROOT

VECTORS = json.loads((ROOT / "tests/data/stamp-vectors.json").read_text(encoding="utf-8"))


def stamp_of(query):
    return read_stamp(parse_qsl(query.removeprefix("?"), keep_blank_values=True))


def test_the_check_passes_what_mail_does_and_fails_a_cut():
    for _, time, link in VECTORS["made"]:
        assert stamp_of(link) == (time, True)
    assert all(stamp_of(query).is_whole for query in VECTORS["whole"])
    assert not any(stamp_of(query).is_whole for query in VECTORS["cut"])
    assert stamp_of("seed=7") is None
