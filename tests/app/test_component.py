"""The Panel component's messages, with a list in place of the browser."""

import asyncio
import json
import threading

import pytest
from nudgelab.app import component
from nudgelab.app.component import MOST_WAITING, Widget
from nudgelab.app.page.config import PageConfig
from nudgelab.app.page.jobs import run_job
from nudgelab.app.page.schema import DEFAULTS, SPECS, PageSettings
from nudgelab.app.render.frame import Frame
from nudgelab.app.render.section import Part
from nudgelab.app.settings.text import as_text
from nudgelab.app.workers.scheduler import Scheduler
from support.values import bad_texts


class Browser:
    """One visitor to a page with an extra part, "slow", which waits at a gate."""

    def __init__(self):
        self.gate, self.settings, self.heard = threading.Event(), PageSettings(), []
        config = PageConfig(host="panel")
        config.parts["slow"] = Part(lambda values, progress: self.gate.wait(30) and {"": Frame()}, ("seed",))
        self.widget = Widget(config, self.settings)
        self.widget.send = self.heard.append

    def say(self, **message):
        """Gives what Python says at once."""
        self.heard.clear()
        self.widget.receive(json.dumps(message))
        return self.heard


@pytest.fixture
def browser(monkeypatch):
    monkeypatch.setattr(component, "SCHEDULER", Scheduler(start_worker=lambda niceness: run_job))
    yield (browser := Browser())
    browser.gate.set()


def test_every_setting_refuses_bad_values_and_the_browser_is_corrected(browser):
    for name, spec in SPECS.items():
        for text in bad_texts(spec):
            assert browser.say(settings={name: text}) == [{"settings": {name: as_text(DEFAULTS[name])}}], (name, text)
    assert browser.settings.as_dict() == DEFAULTS


def test_good_values_stand_beside_a_bad_one_and_are_not_echoed(browser):
    heard = browser.say(settings={"noise": "1.5", "watched": "17", "episodes": "200000", "name": "x", "param": "x"})
    assert heard == [{"settings": {"watched": as_text(DEFAULTS["watched"])}}]
    assert browser.settings.as_dict() == DEFAULTS | {"noise": 1.5, "episodes": 200_000}


def test_malformed_messages_change_nothing(browser):
    fields = [{"settings": 3}, {"settings": None}, {"ask": "log"}, {"ask": [[1, 1]], "ahead": True}, {"drop": 7}]
    for data in ["", "{", "[]", "null", "[" * 5000, None, 7, ["ping"], *map(json.dumps, fields)]:
        browser.widget.receive(data)
    assert (browser.heard, browser.settings.as_dict()) == ([], DEFAULTS)


def test_a_visitor_waits_for_only_so_many_blocks_and_gets_none_that_she_dropped(browser):
    async def visit():
        for seed in range(50):
            browser.say(ask=f"slow?seed={seed}", ahead=False)
            await asyncio.sleep(0)
        browser.say(drop="slow?seed=40")
        browser.say(ask="nothing?seed=1", ahead=False)
        await asyncio.sleep(0)
        browser.gate.set()
        async with asyncio.timeout(30):
            while not any(each["key"] == "slow?seed=49" and "block" in each for each in browser.heard):
                await asyncio.sleep(0.01)

    asyncio.run(visit())
    assert [each["key"] for each in browser.heard if "error" in each] == ["nothing?seed=1"]
    expected = [f"slow?seed={seed}" for seed in range(50 - MOST_WAITING, 50) if seed != 40]
    assert [each["key"] for each in browser.heard if "block" in each] == expected
