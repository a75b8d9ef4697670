"""What a browser asks for is checked before any work is done."""

import pytest
from nudgelab.app.errors import UserError
from nudgelab.app.page.config import PageConfig
from nudgelab.app.page.requests import checked_request, request_for
from nudgelab.app.page.schema import DEFAULTS, SPECS
from support.values import bad_texts

CONFIG = PageConfig()


def key_of(part, **texts):
    return request_for(CONFIG, part, DEFAULTS | texts).key


def test_every_value_in_a_key_is_checked():
    for part_name, part in CONFIG.parts.items():
        for name in set(part.keys) - part.pinned.keys():
            for text in bad_texts(SPECS[name]):
                with pytest.raises(UserError, match=f"The setting {name} allows"):
                    checked_request(CONFIG, key_of(part_name, **{name: text}))


def test_a_key_that_names_no_block_is_refused():
    log = key_of("log")
    keys = ["", "?", "nothing?seed=0", "log", log.replace("&watched=4", ""), f"{log}&seed=1", f"{log}&x=1", "\ud800"]
    keys += [key_of("replay", episodes=30, episode=30), "case?case=1000&seed=0", key_of("question")]
    for key in keys:
        with pytest.raises(UserError):
            checked_request(CONFIG, key).make()
