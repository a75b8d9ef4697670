"""A class at once, on real connections to one `nudgelab serve` on loopback. docs/deployment.md has the method.

For one scenario, or a shorter run, from tests/: python -m benchmarks.load busy --students 50 --arrival 5 --stay 10
"""

import argparse
import asyncio
import contextlib
import gc
import itertools
import json
import random
import sys
import time
import tracemalloc
from dataclasses import dataclass, field

import numpy as np
import psutil
from nudgelab.app.page.config import PageConfig
from nudgelab.app.page.requests import request_for
from nudgelab.app.page.schema import DEFAULTS, SPECS, PageSettings
from nudgelab.app.server.sockets import allow_many_sockets
from nudgelab.app.settings.text import every_value
from nudgelab.app.workers.scheduler import CACHE_BYTES
from support.fetching import fetch, text_of
from support.servers import nudgelab_server

from .student import Student

TARGET_WAIT = 0.25  # s, for 95 % of server-answered actions
LAST_ANSWER = 10  # s after the end. A student who is still waiting then counts as an error.
DOOR_SHARE = 0.9  # Students open the link over this share of the time in which all must have their page.
REPLAY_SHARE = 10  # One student in so many has the replay open, whose frames are rarely in any cache.
CLASS_SIZES = range(100, 851, 50)
MB = 1e6


@dataclass
class Lesson:
    """What one class met."""

    students: list = field(default_factory=list)
    heavy: dict = field(default_factory=dict)
    arrivals: list = field(default_factory=list)  # (s since the first student came, s that this one took)
    actions: int = 0
    errors: list = field(default_factory=list)
    memory: float = 0  # growth of the server's peak resident memory, in bytes
    cached: int = 0
    server_cores: float = 0
    client_cores: float = 0

    @property
    def waits(self):
        return [wait for student in self.students for wait in student.waits]

    @property
    def slow_wait(self):
        return np.percentile(self.waits or [np.inf], 95)

    @property
    def all_in(self):
        return max(at for at, _ in self.arrivals) if len(self.arrivals) == len(self.students) else np.inf


def move_a_control(state, rng):
    """One control, to any other of its values. Unlike single steps, jumps defeat the page's look-ahead."""
    name = rng.choice(["noise", "watched", "who", "log_range", "rounds", *["episode"] * ("replay" in state["open"])])
    if name == "rounds":
        return {name: (state[name] + 1) % (SPECS[name]["max"] + 1)}
    values = range(state["episodes"]) if name == "episode" else every_value(PageSettings.param[name])
    return {name: rng.choice([value for value in values if value != state[name]])}


async def attend(lesson, student, rng, start, comes, ends):
    await asyncio.sleep(comes - time.monotonic())
    await student.arrive()
    now = time.monotonic()
    lesson.arrivals.append((now - start, now - comes))
    for at in np.arange(now + rng.random(), ends):
        await asyncio.sleep(at - time.monotonic())
        student.change(at, **move_a_control(student.state, rng))
        lesson.actions += 1
    await student.up_to_date.wait()


async def keep_asking(student, seeds, ends):
    await student.arrive()
    while (now := time.monotonic()) < ends:
        student.change(now, seed=next(seeds))
        await student.up_to_date.wait()


def family(server):
    process = psutil.Process(server.process.pid)
    return [process, *process.children()]


def memory(server):
    """Resident, in the server and its workers."""
    return sum(process.memory_info().rss for process in family(server))


def cpu_seconds(server):
    """Used so far by the server with its workers, and by the students."""
    return np.array([sum(sum(process.cpu_times()[:2]) for process in family(server)), time.process_time()])


async def teach(server, size, arrival, stay, own_seeds=False, heavy=False):
    lesson, start = Lesson(), time.monotonic()
    ends, idle, work = start + arrival + stay, memory(server), []
    if heavy:
        seeds = itertools.count(500_000)
        lesson.heavy["200,000 episodes"] = Student(server.url, episodes=200_000, seed=next(seeds))
        lesson.heavy["the study"] = Student(server.url, open=["study"], seed=next(seeds))
        work += [keep_asking(student, seeds, ends) for student in lesson.heavy.values()]
    for number in range(size - len(lesson.heavy)):
        link = {"open": ["replay"], "episode": 0} if number % REPLAY_SHARE == 1 else {}
        lesson.students.append(student := Student(server.url, **link, seed=number + 1 if own_seeds else 0))
        comes = start + DOOR_SHARE * arrival * number / size
        work.append(attend(lesson, student, random.Random(number), start, comes, ends))
    tasks = [asyncio.create_task(each) for each in work]

    await asyncio.sleep(arrival)
    used = cpu_seconds(server)
    while time.monotonic() < ends:
        lesson.memory = max(lesson.memory, memory(server) - idle)
        await asyncio.sleep(0.5)
    lesson.server_cores, lesson.client_cores = (cpu_seconds(server) - used) / (time.monotonic() - start - arrival)
    done, unanswered = await asyncio.wait(tasks, timeout=LAST_ANSWER)
    lesson.errors += [repr(task.exception()) for task in done if task.exception()] + ["no answer"] * len(unanswered)
    for task in unanswered:
        task.cancel()
    for student in (*lesson.students, *lesson.heavy.values()):
        lesson.errors += student.errors
        await student.leave()
    lesson.errors += server.output.splitlines()[1:]  # After its address, the server prints only faults.
    lesson.cached = json.loads(text_of(fetch(f"{server.url}health")))["cached_bytes"]
    return lesson


@contextlib.contextmanager
def warm_server():
    """A fresh server that has finished the work that it does at start-up."""
    with nudgelab_server() as server:
        for _ in range(40):
            used = cpu_seconds(server)[0]
            time.sleep(0.5)
            if cpu_seconds(server)[0] - used < 0.02:
                break
        yield server


def run_class(size, options, stay=None, **kind):
    with warm_server() as server:
        return asyncio.run(teach(server, size, options.arrival, stay or options.stay, **kind))


def report(title, lesson):
    size, waits = len(lesson.students) + len(lesson.heavy), lesson.waits
    cells = [
        f"{title}, {size} students",
        len(lesson.errors),
        f"{lesson.all_in:.1f} s ({max((took for _, took in lesson.arrivals), default=np.inf):.2f} s)",
        f"{len(waits):,} of {lesson.actions:,}",
        f"{1000 * np.median(waits or [np.inf]):,.0f} ms",
        f"{1000 * lesson.slow_wait:,.0f} ms",
        f"{lesson.memory / size / MB:.2f} MB",
        f"{lesson.cached / MB:.0f} MB",
        f"{lesson.server_cores:.2f} ({lesson.client_cores:.2f})",
    ]
    print("| " + " | ".join(map(str, cells)) + " |", flush=True)
    return [f"{title}: error: {error[:200]}" for error in list(dict.fromkeys(lesson.errors))[:5]]


def shared(options):
    return report("One seed", run_class(options.students, options))


def busy(options):
    lesson = run_class(options.students, options, heavy=True)
    served = [
        f"{name} {len(student.waits)} times, in a median of {np.median(student.waits or [np.inf]):.1f} s"
        for name, student in lesson.heavy.items()
    ]
    return [*report("One seed, two heavy users", lesson), f"The heavy users were served {' and '.join(served)}."]


def seeds(options):
    return report("A seed each", run_class(options.students, options, own_seeds=True))


def largest(options):
    """Bisect for the largest class with no errors, every page in time and the target wait."""
    sizes, held = list(CLASS_SIZES), None
    while sizes:
        middle = len(sizes) // 2
        lesson = run_class(sizes[middle], options, stay=min(options.stay, 8))
        if not lesson.errors and lesson.all_in <= options.arrival and lesson.slow_wait <= TARGET_WAIT:
            held, sizes = lesson, sizes[middle + 1 :]
        else:
            sizes = sizes[:middle]
    if held is None:
        return [f"No class of {CLASS_SIZES[0]} or more met the targets."]
    return report("The largest that meets the targets", held)


def caches(options):
    """What the caches of fits in app/views/ hold when full of their largest entries."""
    modules = [module for name, module in sys.modules.items() if name.startswith("nudgelab.app.views.")]
    found = {each for module in modules for each in vars(module).values() if hasattr(each, "cache_info")}
    most = {name: SPECS[name]["max"] for name in ("episodes", "watched", "first_nudges", "rounds")}
    values = DEFAULTS | most | {"episode": 0, "question": 2.0, "own": [0.5] * SPECS["own"]["most"], "step": 1}
    tracemalloc.start()
    for name in (config := PageConfig()).parts:
        if name not in ("table", "study"):  # They keep nothing, and are slow to trace.
            request_for(config, name, values).make()
    full = 0
    for cache in (each for each in found if each.cache_info().maxsize and each.cache_info().currsize):
        gc.collect()
        info, before = cache.cache_info(), tracemalloc.get_traced_memory()[0]
        cache.cache_clear()
        gc.collect()
        full += (before - tracemalloc.get_traced_memory()[0]) / info.currsize * info.maxsize
    tracemalloc.stop()
    return [f"Full caches hold {CACHE_BYTES / MB:.0f} MB of blocks and {full / MB:.0f} MB of fits in each process."]


SCENARIOS = {each.__name__: each for each in (shared, busy, seeds, largest, caches)}
COLUMNS = (
    *("class", "errors", "all have their page (slowest page)", "server-answered actions", "median", "95 %"),
    *("memory a student", "blocks cached", "cores: server (students)"),
)


def main(arguments=()):
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario", nargs="?", choices=SCENARIOS, help="default: all")
    parser.add_argument("--students", type=int, default=100)
    parser.add_argument("--arrival", type=float, default=30, help="seconds in which all must have their page")
    parser.add_argument("--stay", type=float, default=15, help="seconds that the class then goes on for")
    options = parser.parse_args(arguments)
    allow_many_sockets()
    gc.freeze()  # The students' own pauses would count as waits.
    print(f"| {' | '.join(COLUMNS)} |\n{'|---' * len(COLUMNS)}|", flush=True)
    notes = [note for name, run in SCENARIOS.items() if options.scenario in (None, name) for note in run(options)]
    print("", *(f"- {note}" for note in notes), sep="\n")


if __name__ == "__main__":
    main(None)
