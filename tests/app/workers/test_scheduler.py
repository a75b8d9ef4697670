"""The scheduler's queueing, with makers that wait for the test, and then its real worker processes."""

import asyncio
import contextlib
import functools
import os
import queue
import subprocess
import sys
import threading

import psutil
import pytest
from nudgelab.app.errors import UserError
from nudgelab.app.page.config import PageConfig
from nudgelab.app.page.jobs import FAILURE, run_job
from nudgelab.app.page.requests import Request, request_for
from nudgelab.app.page.schema import DEFAULTS
from nudgelab.app.render.frame import Frame, pack
from nudgelab.app.render.section import Part
from nudgelab.app.workers.scheduler import LARGEST_CACHED, LONGEST_QUEUE_TO_JOIN_AHEAD, SLOW_MS, Scheduler
from nudgelab.app.workers.worker import Worker
from support.systems import WINDOWS

PATIENCE = 30  # s
QUICK, SLOW = 1, SLOW_MS + 1


class Asker:
    """A visitor who waits for one block."""

    def __init__(self, results):
        self.heard = []
        self.task = asyncio.create_task(self._listen(results))

    async def _listen(self, results):
        async with contextlib.aclosing(results):
            async for result in results:
                self.heard.append(result)

    async def last(self):
        await asyncio.wait_for(self.task, PATIENCE)
        return self.heard[-1]

    async def leave(self):
        self.task.cancel()
        await asyncio.wait([self.task])


class Maker:
    """A part whose jobs announce their seed, wait for the gate, and then report progress."""

    def __init__(self, cost=QUICK):
        self.begun, self.gate, self.finished = queue.Queue(), threading.Event(), []
        self.part = Part(self.make, ("seed",), cost=lambda values: cost)

    def make(self, values, progress):
        self.begun.put(values["seed"])
        assert self.gate.wait(PATIENCE)
        progress(0.5)
        self.finished.append(values["seed"])
        return block_of(values["seed"])

    def request(self, seed):
        return Request(self.part, f"test?seed={seed}")


def block_of(seed):
    return {"": Frame(data=seed)}


def in_a_loop(test):
    return functools.wraps(test)(lambda **fixtures: asyncio.run(test(**fixtures)))


def on_this_thread(niceness):
    return run_job


async def ask(scheduler, request, is_ahead=False, waited=0):
    asker = Asker(scheduler.results(request, is_ahead=is_ahead, waited=waited))
    await asyncio.sleep(0)
    return asker


async def answer(scheduler, request, is_ahead=False):
    return await (await ask(scheduler, request, is_ahead)).last()


async def occupy(scheduler, is_ahead=False):
    """Gives a maker whose job for seed 0 holds the quick lane until its gate opens, and who asked for that."""
    maker = Maker()
    asker = await ask(scheduler, maker.request(0), is_ahead)
    assert maker.begun.get(timeout=PATIENCE) == 0
    return maker, asker


@pytest.fixture
def scheduler(monkeypatch):
    monkeypatch.setattr("nudgelab.app.page.jobs._PROGRESS_INTERVAL", -1)
    return Scheduler(start_worker=on_this_thread)


@in_a_loop
async def test_one_job_serves_all_who_ask_before_during_and_after(scheduler):
    maker, first = await occupy(scheduler)
    askers = [await ask(scheduler, maker.request(seed)) for seed in (0, 1, 1)]
    maker.gate.set()
    assert [await each.last() for each in askers] == [{"block": pack(block_of(seed))} for seed in (0, 1, 1)]
    assert first.heard[-2:] == [{"progress": 0.5}, {"block": pack(block_of(0))}]
    assert await answer(scheduler, maker.request(1)) == {"block": pack(block_of(1))}
    assert maker.finished == [0, 1]


@in_a_loop
async def test_a_job_is_skipped_or_stopped_once_nobody_waits_for_it(scheduler):
    maker, first = await occupy(scheduler)
    other = await ask(scheduler, maker.request(2))
    for leaver in first, await ask(scheduler, maker.request(1)), await ask(scheduler, maker.request(2)):
        await leaver.leave()
    maker.gate.set()
    assert "block" in await other.last()
    assert maker.finished == [2]
    assert "block" in await answer(scheduler, maker.request(0))


@in_a_loop
async def test_whoever_asks_just_as_a_job_is_abandoned_still_gets_it():
    replies = iter([{}, {"block": "made"}])
    scheduler = Scheduler(start_worker=lambda niceness: lambda make, keep_going: next(replies))
    assert await answer(scheduler, Maker().request(1)) == {"block": "made"}


@in_a_loop
async def test_nothing_slow_is_made_ahead_and_nothing_at_all_when_the_queue_is_long(scheduler):
    assert await answer(scheduler, Maker(SLOW).request(9), is_ahead=True) == {}
    maker, _ = await occupy(scheduler, is_ahead=True)
    askers = [await ask(scheduler, maker.request(1 + seed), True) for seed in range(LONGEST_QUEUE_TO_JOIN_AHEAD + 1)]
    maker.gate.set()
    assert ["block" in await each.last() for each in askers] == [True] * LONGEST_QUEUE_TO_JOIN_AHEAD + [False]


@in_a_loop
async def test_nothing_is_made_ahead_while_anyone_waits(scheduler):
    maker, _ = await occupy(scheduler, is_ahead=True)
    queued, waiting = await ask(scheduler, maker.request(1), is_ahead=True), await ask(scheduler, maker.request(2))
    assert await queued.last() == {} == await answer(scheduler, maker.request(3), is_ahead=True)
    maker.gate.set()
    assert "block" in await waiting.last() and maker.finished == [0, 2]


@in_a_loop
async def test_whoever_has_waited_longest_goes_first_even_after_changing_her_mind(scheduler):
    maker, _ = await occupy(scheduler)
    seeds_and_waits = (1, 0), (2, 0), (3, 100), (4, 0), (4, 200), (4, 0)
    askers = [await ask(scheduler, maker.request(seed), waited=waited) for seed, waited in seeds_and_waits]
    maker.gate.set()
    await asyncio.gather(*(asker.last() for asker in askers))
    assert maker.finished == [0, 4, 3, 1, 2]


@in_a_loop
async def test_quick_work_passes_slow_work(scheduler):
    slow, quick = Maker(SLOW), Maker()
    askers = [await ask(scheduler, slow.request(seed)) for seed in range(3)]
    quick.gate.set()
    assert "block" in await answer(scheduler, quick.request(1))
    assert slow.finished == []
    slow.gate.set()
    assert ["block" in await each.last() for each in askers] == [True] * 3


@in_a_loop
async def test_the_cache_stays_within_its_bound_and_keeps_what_is_in_use():
    maker, bound = Maker(), 5 * len(pack(block_of(10)))
    maker.gate.set()
    scheduler = Scheduler(bound, on_this_thread)
    for seed in range(10, 40):
        await answer(scheduler, maker.request(seed))
        assert scheduler.cached(maker.request(10))
        assert 0 < scheduler.cached_bytes <= bound
    assert scheduler.cached(maker.request(11)) is None


@in_a_loop
async def test_a_huge_block_is_delivered_but_not_kept(scheduler):
    huge = Part(lambda values, progress: block_of(os.urandom(LARGEST_CACHED).hex()), ())
    assert len((await answer(scheduler, Request(huge, "huge?")))["block"]) > LARGEST_CACHED
    assert scheduler.cached_bytes == 0


@pytest.mark.parametrize(
    ("error", "told", "logged"),
    [(UserError("No such case."), {"error": "No such case."}, False), (KeyError("inner"), FAILURE, True)],
)
@in_a_loop
async def test_an_error_reaches_the_visitor_and_the_lane_goes_on(scheduler, caplog, error, told, logged):
    def fail(values, progress):
        raise error

    request = Request(Part(fail, ()), "failing?")
    for _ in range(2):
        assert await answer(scheduler, request) == told
    assert ("Traceback" in caplog.text) == logged
    assert scheduler.cached(request) is None


def lesson(name, **values):
    return request_for(PageConfig(), name, DEFAULTS | values).make


@pytest.fixture(scope="module")
def worker():
    worker = Worker(niceness=1)
    yield worker
    worker._connection.close()
    worker.process.join(PATIENCE)
    assert worker.process.exitcode == 0  # It ends by itself once its connection closes.


def test_a_worker_process_makes_the_same_block_as_this_one(worker):
    make = lesson("log", seed=3)
    assert worker(make, lambda done: True) == {"block": make()}
    if not WINDOWS:
        assert psutil.Process(worker.process.pid).nice() == min(19, psutil.Process().nice() + 1)
    assert "no ball 50" in worker(lesson("replay", episodes=30, episode=50), lambda done: True)["error"]


def test_a_worker_process_stops_when_told_and_takes_the_next_job(worker):
    heard = []
    assert worker(lesson("study", first_nudges=80), heard.append) == {}
    assert len(heard) == 1 and 0 <= heard[0] <= 1
    assert "block" in worker(lesson("ensemble"), lambda done: True)


def test_a_worker_process_that_dies_fails_one_job_and_is_replaced(worker):
    def kill(done):
        psutil.Process(worker.process.pid).kill()
        return True

    assert worker(lesson("study", first_nudges=80), kill)["passing"]
    assert "block" in worker(lesson("ensemble"), lambda done: True)


UNGUARDED = """
from nudgelab.app.workers.worker import Worker
print("the script ran")
print(Worker(0)(lambda progress: "made", print))
"""


def test_a_worker_does_not_run_a_teachers_script_again(tmp_path):
    (tmp_path / "course.py").write_text(UNGUARDED)
    result = subprocess.run([sys.executable, tmp_path / "course.py"], capture_output=True, text=True, timeout=PATIENCE)
    assert (result.stdout, result.stderr) == ("the script ran\n{'block': 'made'}\n", "")
