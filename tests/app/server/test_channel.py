"""The channel, over real websockets to a server in this process, whose objects the tests can therefore see."""

import asyncio
import contextlib
import gc
import json
import signal
import threading
import weakref
from functools import wraps

import pytest
from bokeh.application.handlers.function import FunctionHandler
from nudgelab.app import LogCard
from nudgelab.app.page.config import PageConfig
from nudgelab.app.page.requests import request_for
from nudgelab.app.page.schema import DEFAULTS, SPECS
from nudgelab.app.render.frame import Frame
from nudgelab.app.render.section import Part
from nudgelab.app.server import channel as channel_module
from nudgelab.app.server.channel import MOST_WAITING, PIECE, Channel
from nudgelab.app.server.serve import listen
from nudgelab.app.settings.text import as_text
from nudgelab.app.workers.scheduler import SLOW_MS, Scheduler
from nudgelab.app.workers.worker import run_job
from panel.io.application import Application
from panel.io.server import get_server
from panel.io.state import state
from support.visitor import Page, Visitor, visiting

PATIENCE = 30  # s
CONFIG = PageConfig()


class Lab:
    """A server with one extra part, "slow", which waits at a gate."""

    def __init__(self):
        self.gate, self.begun = threading.Event(), threading.Event()
        self.config = PageConfig()
        self.config.parts["slow"] = Part(self._slow, ("seed",), cost=lambda values: SLOW_MS + 1)
        self.server = listen(self.config, "127.0.0.1", 0, "", 1)
        self.url = f"http://127.0.0.1:{self.server.port}/"

    def _slow(self, values, progress):
        self.begun.set()
        assert self.gate.wait(PATIENCE)
        return {"": Frame()}

    def channel_of(self, visitor):
        return state._views[visitor.model["id"]][0]

    def values_of(self, visitor):
        return {name: getattr(self.channel_of(visitor)._settings, name) for name in SPECS}


@pytest.fixture(autouse=True)
def scheduler(monkeypatch):
    """On threads, which can share the gate."""
    scheduler = Scheduler(start_worker=lambda niceness: run_job)
    monkeypatch.setattr(channel_module, "SCHEDULER", scheduler)
    return scheduler


@pytest.fixture(autouse=True)
def ctrl_c_restored():
    """Panel's servers take it over."""
    handler = signal.getsignal(signal.SIGINT)
    yield
    signal.signal(signal.SIGINT, handler)


@contextlib.asynccontextmanager
async def started(server):
    server.start()
    try:
        yield
    finally:
        server.stop()


def in_lab(test):
    """Run an async test with a lab, a visitor to it and the scheduler. Nothing may be logged as an error."""

    def run(caplog, scheduler):
        async def main():
            lab = Lab()
            try:
                async with started(lab.server), visiting(lab.url) as visitor:
                    await test(lab, visitor, scheduler)
                    assert [record.getMessage() for record in caplog.records if record.levelname == "ERROR"] == []
            finally:
                lab.gate.set()

        asyncio.run(main())

    run = wraps(test)(run)
    del run.__wrapped__  # or pytest would take the test's own arguments for fixtures
    return run


async def eventually(condition):
    async with asyncio.timeout(PATIENCE):
        while not condition():
            await asyncio.sleep(0.05)


def key_of(name, **texts):
    return request_for(CONFIG, name, DEFAULTS | texts).key


def bad_texts(spec):
    """Nonsense, and the nearest values that the setting does not allow."""
    texts = ["9" * 400] + ([] if spec["kind"] == "text" else ["<script>", "nan", "inf", "1e999", "²"])
    if spec["kind"] == "number":
        step = spec["step"]
        texts += [as_text(value) for value in (spec["min"] - step, spec["max"] + step, spec["min"] + step / 2)]
    if spec["kind"] == "numbers":
        texts += [as_text(spec["max"] + 0.01), as_text(spec["min"] - 0.01), as_text([0] * (spec["most"] + 1))]
    return texts


@in_lab
async def test_every_setting_refuses_bad_values_and_the_browser_is_corrected(lab, visitor, _):
    for name, spec in SPECS.items():
        for text in bad_texts(spec):
            visitor.send(settings={name: text})
            assert await visitor.answers() == [{"settings": {name: as_text(DEFAULTS[name])}}], (name, text)
    assert lab.values_of(visitor) == DEFAULTS


@in_lab
async def test_good_values_stand_beside_a_bad_one_and_are_not_echoed(lab, visitor, _):
    visitor.send(settings={"noise": "1.5", "watched": "17", "episodes": "200000", "name": "x", "param": "x"})
    assert await visitor.answers() == [{"settings": {"watched": as_text(DEFAULTS["watched"])}}]
    assert lab.values_of(visitor) == DEFAULTS | {"noise": 1.5, "episodes": 200_000}


@in_lab
async def test_every_value_in_a_key_is_checked_before_any_work(lab, visitor, scheduler):
    for part_name, part in CONFIG.parts.items():
        for name in part.keys:
            keys = [key_of(part_name, **{name: text}) for text in bad_texts(SPECS[name])]
            visitor.send(ask=dict.fromkeys(keys, True))
            errors = [answer["error"] for answer in await visitor.answers()]
            assert len(errors) == len(keys) and all(f"The setting {name} allows" in error for error in errors)
    assert not scheduler._jobs and not scheduler.cached_bytes


@in_lab
async def test_keys_that_name_no_block_get_an_error(lab, visitor, _):
    log = key_of("log")
    keys = ["", "?", "nothing?seed=0", "log", log.replace("&watched=4", ""), f"{log}&seed=1", f"{log}&x=1", "\ud800"]
    keys += [key_of("replay", episodes=30, episode=30), "case?case=1000&seed=0", key_of("question")]
    for key in keys:
        visitor.send(ask={key: True})
        answer = await visitor.hear()
        assert answer["key"] == key and "error" in answer, key


@in_lab
async def test_malformed_messages_get_an_error_and_the_connection_lives(lab, visitor, _):
    fields = [{"settings": 3}, {"settings": {"noise": 0.5}}, {"settings": None}, {"ask": "log"}, {"ask": [[1, 1]]}]
    fields += [{"drop": [[[], 1]]}, {"drop": 7}, {"settings": [[1, 2, 3]]}]
    for data in ["", "{", "[]", "null", "[" * 5000, None, 7, ["ping"], *map(json.dumps, fields)]:
        visitor.send_raw(data)
        assert await visitor.answers() == [{"error": "The server could not read that message."}], data
    visitor.event("dom_event", model={"id": visitor.model["id"]}, node="msg", data="{}")
    assert await visitor.answers() == []
    assert lab.values_of(visitor) == DEFAULTS


def test_a_patch_does_not_reach_a_card_in_a_teachers_own_server():
    """There any patch is applied to the visitor's document. A card's `start` is markup, which others may be sent."""
    channel = LogCard().__panel__()
    start = channel.start

    async def main():
        application = Application(FunctionHandler(lambda document: channel.server_doc(document, location=False)))
        server = get_server(application, address="127.0.0.1", port=0, websocket_origin="lab.test")
        async with started(server):
            url = f"http://127.0.0.1:{server.port}/"
            visitor = await Visitor.connect(await Page.at(url), {"Origin": "http://lab.test:80"})
            data = visitor.model["attributes"]["data"]
            visitor.patch(kind="ModelChanged", model={"id": data["id"]}, attr="start", new="<script>")
            await visitor.answers()
            visitor.leave()

    asyncio.run(main())
    assert channel.start == start and not channel._events  # where Panel holds a change for 50 ms


@in_lab
async def test_two_visitors_do_not_affect_each_other(lab, visitor, _):
    async with visiting(lab.url) as other:
        visitor.send(settings={"noise": "0.5", "own": "1,2", "hide": "answers"}, ask={key_of("log", seed=7): True})
        assert (await visitor.hear_until("block"))[-1]["key"] == key_of("log", seed=7)
        assert await other.answers() == []
        assert lab.values_of(other) == DEFAULTS != lab.values_of(visitor)

        for each in visitor, other:
            each.send(ask={"slow?seed=1": True})
            await each.answers()
        visitor.send(drop={"slow?seed=1": 1})
        await visitor.answers()
        lab.gate.set()
        assert "block" in await other.hear()
        assert await visitor.answers() == []
    async with visiting(lab.url) as later:
        assert lab.values_of(later) == DEFAULTS


@in_lab
async def test_slow_work_holds_up_nobody(lab, visitor, scheduler):
    visitor.send(ask={f"slow?seed={seed}": True for seed in range(5)})
    await eventually(lab.begun.is_set)
    async with visiting(f"{lab.url}?seed=11") as other:
        for each in other, visitor:
            each.send(ask={key_of("ensemble", seed=11, rounds=1): True})
            assert (await each.hear_until("block"))[-1]["key"].startswith("ensemble")
    assert len(scheduler._jobs) == 5


@in_lab
async def test_one_visitor_can_queue_only_so_much(lab, visitor, scheduler):
    for first in range(0, 200, 50):
        visitor.send(ask={f"slow?seed={seed}": True for seed in range(first, first + 50)})
    await visitor.answers()
    assert len([job for job in scheduler._jobs.values() if job.listeners]) == MOST_WAITING


@in_lab
async def test_all_is_released_on_leaving(lab, visitor, scheduler):
    visitor.send(settings={"noise": "0.5"}, ask={f"slow?seed={seed}": True for seed in range(5)})
    await visitor.answers()
    await Page.at(lab.url)  # One who never opens the socket holds nothing.
    documents = [session.document for session in lab.server.get_sessions("/")]
    channels = [view for view, _, document, _ in state._views.values() if document in documents]
    assert [type(channel) for channel in channels] == [Channel]
    held = [weakref.ref(each) for each in (*documents, *channels, *(channel._settings for channel in channels))]
    del documents, channels

    visitor.leave()
    await eventually(lambda: not lab.server.get_sessions("/"))
    assert not any(job.listeners for job in scheduler._jobs.values())
    gc.collect()
    assert [each() for each in held] == [None] * 3


@in_lab
async def test_a_long_block_comes_in_pieces_in_order_whether_made_or_cached(lab, visitor, scheduler):
    request = request_for(CONFIG, "table", DEFAULTS | {"episodes": 20_000})
    for _ in range(2):
        visitor.send(ask={request.key: True})
        *first, last = await visitor.hear_until("block")
        pieces = [each["piece"] for each in first if "piece" in each]
        assert len(pieces) > 2 and max(map(len, pieces)) == PIECE
        assert "".join(pieces) + last["block"] == scheduler.cached(request) == request.make()
