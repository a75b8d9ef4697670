import threading
import time

import pytest
from nudgelab.sim import cores


@pytest.fixture(params=[1, 3], autouse=True)
def core_count(request, monkeypatch):
    monkeypatch.setattr(cores, "CORES", request.param)
    monkeypatch.setattr(cores, "_REPORT_SECONDS", 0.001)


def test_every_task_runs_and_only_the_caller_hears_of_progress_which_never_falls():
    done, heard = [], []

    def task(progress):
        for share in 0, 0.5:
            progress(share)
            time.sleep(0.01)
        done.append(True)

    cores.side_by_side([task] * 5, lambda share: heard.append((share, threading.current_thread())))
    shares, threads = zip(*heard, strict=True)
    assert len(done) == 5 and set(threads) == {threading.current_thread()}
    assert list(shares) == sorted(shares) and shares[0] >= 0 and shares[-1] <= 1


def test_abandoning_the_work_stops_every_task():
    def endless(progress):
        while True:
            progress(0.5)
            time.sleep(0.001)

    def give_up(share):
        raise InterruptedError

    before = set(threading.enumerate())
    with pytest.raises(InterruptedError):
        cores.side_by_side([endless] * 5, give_up)
    assert set(threading.enumerate()) <= before


def test_a_tasks_error_reaches_the_caller():
    def fail(progress):
        raise MemoryError

    with pytest.raises(MemoryError):
        cores.side_by_side([lambda progress: None, fail], lambda share: None)
