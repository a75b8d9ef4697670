"""The scheduler's queueing, with makers that wait for the test, and then its real worker processes."""

import os
import queue
import subprocess
import sys
import threading

import psutil
import pytest
from nudgelab.app.errors import UserError
from nudgelab.app.page.config import PageConfig
from nudgelab.app.page.requests import Request, request_for
from nudgelab.app.page.schema import DEFAULTS
from nudgelab.app.render.frame import Frame, pack
from nudgelab.app.render.section import Part
from nudgelab.app.server import scheduler as module
from nudgelab.app.workers.scheduler import SLOW_MS, Scheduler, Urgency
from nudgelab.app.workers.worker import Worker, run_job
from support.systems import WINDOWS

PATIENCE = 30  # s
QUICK, SLOW = 1, SLOW_MS + 1


class Inbox(queue.Queue):
    __call__ = queue.Queue.put

    def next(self):
        return self.get(timeout=PATIENCE)

    def last(self):
        while "progress" in (result := self.next()):
            pass
        return result


class Maker:
    """A part whose jobs announce their seed, wait for the gate, and then report progress."""

    def __init__(self, cost=QUICK):
        self.begun, self.gate, self.finished = Inbox(), threading.Event(), []
        self.part = Part(self.make, ("seed",), cost=lambda values: cost)

    def make(self, values, progress):
        self.begun(values["seed"])
        assert self.gate.wait(PATIENCE)
        progress(0.5)
        self.finished.append(values["seed"])
        return block_of(values["seed"])

    def request(self, seed):
        return Request(self.part, f"test?seed={seed}")


def block_of(seed):
    return {"": Frame(data=seed)}


def on_this_thread(niceness):
    return run_job


def ask(scheduler, request, urgency=Urgency.NOW):
    scheduler.submit(request, inbox := Inbox(), urgency)
    return inbox


@pytest.fixture
def scheduler(monkeypatch):
    monkeypatch.setattr("nudgelab.app.workers.worker._PROGRESS_INTERVAL", -1)
    return Scheduler(start_worker=on_this_thread)


@pytest.fixture
def busy(scheduler):
    """A maker whose job for seed 0 occupies the quick lane until its gate opens."""
    maker = Maker()
    ask(scheduler, maker.request(0))
    assert maker.begun.next() == 0
    return maker


def test_one_job_serves_all_who_ask_before_during_and_after(scheduler, busy):
    inboxes = [ask(scheduler, busy.request(seed)) for seed in (0, 0, 1, 1)]
    busy.gate.set()
    assert [inbox.last() for inbox in inboxes] == [{"block": pack(block_of(seed))} for seed in (0, 0, 1, 1)]
    assert ask(scheduler, busy.request(1)).get_nowait() == {"block": pack(block_of(1))}
    assert busy.finished == [0, 1]


def test_urgent_jobs_go_first_and_equals_in_turn(scheduler, busy):
    urgencies = {1: Urgency.SOMEDAY, 2: Urgency.SOON, 3: Urgency.NOW, 4: Urgency.SOON, 5: Urgency.NOW}
    inboxes = [ask(scheduler, busy.request(seed), urgency) for seed, urgency in urgencies.items()]
    busy.gate.set()
    inboxes[0].last()
    assert busy.finished == [0, 3, 5, 2, 4, 1]


def test_a_job_is_as_urgent_as_its_keenest_remaining_listener(scheduler, busy):
    inboxes = [ask(scheduler, busy.request(seed), Urgency.SOON) for seed in (1, 2, 3)]
    scheduler.withdraw(busy.request(2), ask(scheduler, busy.request(2)))
    scheduler.submit(busy.request(3), inboxes[2], Urgency.NOW)
    busy.gate.set()
    inboxes[1].last()
    assert busy.finished == [0, 3, 1, 2]


def test_an_overtaken_job_is_skipped_unless_another_visitor_wants_it(scheduler, busy):
    other = ask(scheduler, busy.request(2))
    overtaken = {seed: ask(scheduler, busy.request(seed)) for seed in (1, 2)}
    for seed, inbox in overtaken.items():
        scheduler.withdraw(busy.request(seed), inbox)
    latest = ask(scheduler, busy.request(3))
    busy.gate.set()
    assert "block" in other.last() and "block" in latest.last()
    assert busy.finished == [0, 2, 3]
    assert all(inbox.empty() for inbox in overtaken.values())


def test_an_overtaken_job_stops_part_way_and_can_be_asked_for_again(scheduler):
    maker = Maker()
    first = ask(scheduler, maker.request(1))
    maker.begun.next()
    scheduler.withdraw(maker.request(1), first)
    maker.gate.set()
    ask(scheduler, maker.request(2)).last()
    assert maker.finished == [2]
    assert "block" in ask(scheduler, maker.request(1)).last()


def test_whoever_asks_just_as_a_job_is_abandoned_still_gets_it():
    late, replies, request = Inbox(), iter([None, {"block": "made"}]), Maker().request(1)

    def worker(make, keep_going):
        scheduler.submit(request, late)
        return next(replies)

    scheduler = Scheduler(start_worker=lambda niceness: worker)
    ask(scheduler, request)
    assert late.next() == {"block": "made"}


def test_progress_comes_before_the_block(scheduler, busy):
    inbox = ask(scheduler, busy.request(0))
    busy.gate.set()
    assert [inbox.next(), inbox.next()] == [{"progress": 0.5}, {"block": pack(block_of(0))}]


def test_quick_work_passes_slow_work_which_is_never_done_ahead(scheduler):
    slow, quick = Maker(SLOW), Maker()
    ask(scheduler, slow.request(9), Urgency.SOON)
    inboxes = [ask(scheduler, slow.request(seed)) for seed in range(3)]
    quick.gate.set()
    assert "block" in ask(scheduler, quick.request(1)).last()
    assert slow.finished == []
    slow.gate.set()
    assert all("block" in inbox.last() for inbox in inboxes)
    assert sorted(slow.finished) == [0, 1, 2]


def test_the_cache_stays_within_its_bound_and_keeps_what_is_in_use():
    maker, bound = Maker(), 5 * len(pack(block_of(10)))
    maker.gate.set()
    scheduler = Scheduler(bound, on_this_thread)
    for seed in range(10, 40):
        ask(scheduler, maker.request(seed)).last()
        assert scheduler.cached(maker.request(10))
        assert 0 < scheduler.cached_bytes <= bound
    assert scheduler.cached(maker.request(11)) is None


def test_a_huge_block_is_delivered_but_not_kept(scheduler):
    huge = Part(lambda values, progress: block_of(os.urandom(module.LARGEST_CACHED).hex()), ())
    assert len(ask(scheduler, Request(huge, "huge?")).last()["block"]) > module.LARGEST_CACHED
    assert scheduler.cached_bytes == 0


@pytest.mark.parametrize(
    ("error", "told", "logged"),
    [(UserError("No such case."), "No such case.", False), (KeyError("inner"), "could not work this out", True)],
)
def test_an_error_reaches_the_visitor_and_the_lane_goes_on(scheduler, caplog, error, told, logged):
    def fail(values, progress):
        raise error

    request = Request(Part(fail, ()), "failing?")
    for _ in range(2):
        assert told in ask(scheduler, request).last()["error"]
    assert ("Traceback" in caplog.text) == logged
    assert scheduler.cached(request) is None


def test_a_listener_that_raises_does_not_stop_the_others(scheduler, busy):
    scheduler.submit(busy.request(1), lambda result: 1 / 0)
    inbox = ask(scheduler, busy.request(1))
    busy.gate.set()
    assert "block" in inbox.last()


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
    assert worker(lesson("study", first_nudges=80), heard.append) is None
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
