"""Time and peak memory of the Courtyard library, and of the report, log and export commands."""

import os
import tempfile
from functools import partial
from pathlib import Path

from nudgelab import sim

from benchmarks.timing import REPEATS, measure_call, measure_command

EPISODES = (30, 1000, 20_000, 200_000)
OWN = [-3, 3, 1.5, -1.5, 2, -2, 2.5, -2.5]

WITH_EPISODES = {
    "make_log": lambda count: partial(sim.make_log, episodes=count),
    "analyse": lambda count: partial(sim.analyse, episodes=count),
    "sweep": lambda count: partial(sim.sweep, episodes=count),
    "sweep, 16 steps watched": lambda count: partial(sim.sweep, episodes=count, watched=16),
    "bootstrap": lambda count: partial(sim.bootstrap, sim.make_log(episodes=count)),
}
CALLS = {
    "replay": partial(sim.replay, 0),
    "one ensemble": sim.spend,
    "one ensemble, 80 first nudges": partial(sim.spend, first_nudges=80),
    "three rounds of three strategies": partial(sim.spend, rounds=3),
    "three rounds of three strategies, 80 first nudges": partial(sim.spend, rounds=3, first_nudges=80),
    "study, random and disagreement": partial(sim.study, ["random", "disagreement"]),
    "study, all five strategies": partial(sim.study, own=OWN, question=2),
    "study, three strategies, 80 first nudges": partial(sim.study, first_nudges=80),
}
COMMANDS = (
    "--help",
    "report --rounds 3",
    "report --study",
    "report --episodes 200000 --bootstrap",
    "report --seeds 1-40",
    "report --seeds 1-40 --rounds 2",
)


def show_growth(measures):
    (short_time, short_peak), (long_time, long_peak) = measures[-2:]
    growth = f"{long_time / short_time:.1f} x the time, {long_peak / short_peak:.1f} x the memory"
    print(f"    {EPISODES[-1] // EPISODES[-2]} x the episodes: {growth}", flush=True)


def main():
    print(f"Library: median of {REPEATS} runs; peak allocations")
    for name, call_with in WITH_EPISODES.items():
        show_growth([measure_call(f"{name}, {count:,} episodes", call_with(count)) for count in EPISODES])
    for name, call in CALLS.items():
        measure_call(name, call)
    if os.name == "nt":
        print("The commands are not measured on Windows, which has no `resource` module.")
        return
    print(f"Commands: median of {REPEATS} runs, from start to exit; peak resident memory")
    for words in COMMANDS:
        measure_command(words, *words.split())
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "lesson.html")
        for name, *file in ["report"], ["log", Path(folder, "log.csv")], ["export", page]:
            show_growth([measure_command(f"{name} --episodes {n}", name, *file, "--episodes", n) for n in EPISODES])
        largest = "export --episodes 200000 --first-nudges 80"
        measure_command(largest, *largest.split(), page)


if __name__ == "__main__":
    main()
