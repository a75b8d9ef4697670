"""Time and peak memory of the experiment-choice engine and the `nudgelab cases` commands."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
import tracemalloc
from pathlib import Path

import numpy as np
from nudgelab.sim.choice import CHOICES, baselines, make_cases, make_contrasting_cases, score

SMALL, LARGE = 450, 100_000
REPEATS = 3

# Linux carries a parent's peak memory over to its child, so a small process starts the command and measures it.
LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
command = [sys.executable, "-c", "from nudgelab.app.cli import main; main()", "cases", *sys.argv[1:]]
subprocess.run(command, stdout=subprocess.DEVNULL, check=True)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def show(name, seconds, peak_bytes):
    print(f"{name:<58}{statistics.median(seconds):7.3f} s{peak_bytes / 1e6:7.0f} MB", flush=True)


def measure_call(name, work):
    seconds = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    tracemalloc.start()  # in a run of its own, as tracing slows the work
    work()
    show(name, seconds, tracemalloc.get_traced_memory()[1])
    tracemalloc.stop()


def measure_command(name, *words):
    launch = [sys.executable, "-c", LAUNCHER, *map(str, words)]
    runs = [subprocess.check_output(launch, text=True).split() for _ in range(REPEATS)]
    unit = 1 if sys.platform == "darwin" else 1024
    show(name, [float(seconds) for seconds, _ in runs], max(int(peak) for _, peak in runs) * unit)


def score_afresh(cases):
    uncached = cases.select(slice(None))
    return [score(uncached, choices) for choices in baselines(uncached).values()]


def write_answers(path, students, cases):
    choices = np.random.default_rng(0).choice(CHOICES, (students, cases))
    rows = (f"s{student:04},{case + 1},{choice}\n" for (student, case), choice in np.ndenumerate(choices))
    path.write_text("student,case,choice\n" + "".join(rows))


def main():
    print(f"Engine: median of {REPEATS} runs; peak allocations")
    measure_call("make 12 contrasting cases", lambda: make_contrasting_cases(12))
    for count in SMALL, LARGE:
        cases = make_cases(count)
        measure_call(f"make {count:,} balanced cases", lambda count=count: make_cases(count))
        measure_call(f"score {count:,} cases: risks, six baselines, intervals", lambda cases=cases: score_afresh(cases))
    if os.name == "nt":
        print("The commands are not measured on Windows, which has no `resource` module.")
        return
    print(f"Commands: median of {REPEATS} runs, from start to exit; peak resident memory")
    with tempfile.TemporaryDirectory() as folder:
        for count in SMALL, LARGE:
            path = Path(folder, f"{count}.json")
            measure_command(f"cases make --count {count}", "make", path, "--count", count, "--force")
            measure_command(f"cases score, {count:,} cases ({path.stat().st_size / 1e6:.1f} MB)", "score", path)
        for students, answered in (30, 18), (1000, SMALL):
            answers = Path(folder, "answers.csv")
            write_answers(answers, students, answered)
            name = f"cases score --answers, {students:,} students, {answered} answers each"
            measure_command(name, "score", Path(folder, f"{SMALL}.json"), "--answers", answers)


if __name__ == "__main__":
    main()
