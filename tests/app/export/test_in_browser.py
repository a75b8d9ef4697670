import json
import pickle

import pytest
from nudgelab.app.export.in_browser import block_maker
from nudgelab.app.page.config import PageConfig
from nudgelab.app.page.requests import request_for

SITE = PageConfig(host="site")


@pytest.mark.parametrize(
    ("part", "changes", "answer"),
    [
        ("play", {}, "block"),
        ("play", {"seed": -1}, "error"),
        ("study", {}, "declined"),
        ("log", {"episodes": 200_000}, "declined"),
    ],
)
def test_a_site_does_only_quick_work_ahead(part, changes, answer):
    make, key = block_maker(pickle.dumps({})), request_for(SITE, part, SITE.defaults | changes).key
    assert list(json.loads(make(key, lambda done: True, is_ahead=True))) == [answer]
