"""Measuring a call or a command. Each measure prints one line, and returns its seconds and peak bytes."""

import statistics
import subprocess
import sys
import time
import tracemalloc

REPEATS = 3

# Linux carries a parent's peak memory over to its child, so a small process starts the command and measures it.
LAUNCHER = """
import resource, subprocess, sys, time
start = time.perf_counter()
command = [sys.executable, "-c", "from nudgelab.app.cli.main import main; main()", *sys.argv[1:]]
run = subprocess.run(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
if run.returncode:
    sys.exit(run.stderr)
print(time.perf_counter() - start, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)
"""


def show(name, seconds, peak_bytes):
    print(f"{name:<58}{statistics.median(seconds):7.3f} s{peak_bytes / 1e6:7.0f} MB", flush=True)
    return statistics.median(seconds), peak_bytes


def measure_call(name, work):
    seconds = []
    for _ in range(REPEATS):
        start = time.perf_counter()
        work()
        seconds.append(time.perf_counter() - start)
    tracemalloc.start()  # in a run of its own, as tracing slows the work
    work()
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    return show(name, seconds, peak)


def measure_command(name, *words):
    launch = [sys.executable, "-c", LAUNCHER, *map(str, words)]
    runs = [subprocess.check_output(launch, text=True).split() for _ in range(REPEATS)]
    unit = 1 if sys.platform == "darwin" else 1024
    return show(name, [float(seconds) for seconds, _ in runs], max(int(peak) for _, peak in runs) * unit)
