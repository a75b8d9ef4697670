"""Time and peak memory of the Courtyard library and its commands, and how often its intervals cover."""

import os
import tempfile
import time
from functools import partial
from pathlib import Path

import numpy as np
from nudgelab import sim

from benchmarks.timing import REPEATS, measure_call, measure_command

EPISODES = (30, 1000, 20_000, 200_000)
OWN = [-3, 3, 1.5, -1.5, 2, -2, 2.5, -2.5]

WITH_EPISODES = {
    "make_log": lambda count: partial(sim.make_log, episodes=count),
    "analyse": lambda count: partial(sim.analyse, episodes=count),
    "sweep": lambda count: partial(sim.sweep, episodes=count),
    "sweep, 16 steps watched": lambda count: partial(sim.sweep, episodes=count, watched=16),
    "adjustments": lambda count: partial(sim.adjustments, episodes=count),
    "bootstrap": lambda count: partial(sim.bootstrap, sim.make_log(episodes=count)),
}
CALLS = {
    "replay": partial(sim.replay, 0),
    "rolls, 12 episodes at 31 noise levels": partial(sim.rolls, range(12), noises=np.arange(31) / 20),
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
    "report --study --first-nudges 70 --question 1.2",
    "report --seeds 1-40",
    "report --seeds 1-40 --rounds 2",
)
BOUNCIEST_WORLD = {"friction": 0.2, "gust": 0.6, "cancel": -1}
COVERAGE_SETTINGS = ({}, {"who": "coin"}, {"who": "coin", "watched": 16}, BOUNCIEST_WORLD)
COVERAGE_NOISES = (0.1, 0.7, 1.0, 1.5)
COVERAGE_SEEDS = 1000


def show_worlds():
    """Worlds drawn afresh from the page's ranges, so that nothing can have been tuned to them."""
    draw = np.random.default_rng().uniform
    drawn = [{"friction": draw(0.2, 1), "gust": draw(0.05, 0.6), "cancel": draw(-1, 2)} for _ in range(12)]
    for call in sim.analyse, sim.sweep:
        seconds = []
        for world in {}, BOUNCIEST_WORLD, *drawn:
            start = time.process_time()
            call(episodes=EPISODES[-1], **world)
            seconds.append(time.process_time() - start)
        lesson, bounciest, *others = seconds
        print(
            f"{call.__name__}, {EPISODES[-1]:,} episodes: the lesson's world {lesson:.2f} s, the bounciest "
            f"{bounciest:.2f} s, {len(others)} random worlds {min(others):.2f} to {max(others):.2f} s",
            flush=True,
        )


def show_coverage():
    print(f"Share of {COVERAGE_SEEDS} logs whose `state` slope ± 2 errors holds that of a million episodes")
    for settings in COVERAGE_SETTINGS:
        print(f"  {settings}, at noise {COVERAGE_NOISES}")
        target = sim.sweep(COVERAGE_NOISES, episodes=1_000_000, **settings).slopes("state")
        for count in 30, 100, 300, 1000:
            covered = np.zeros((2, len(target)))
            for seed in range(1, COVERAGE_SEEDS + 1):
                fits = [
                    each.fits["state"] for each in sim.sweep(COVERAGE_NOISES, episodes=count, seed=seed, **settings)
                ]
                slopes, *errors = np.transpose([(fit.slope, fit.robust_error, fit.standard_error) for fit in fits])
                covered += abs(slopes - target) < 2 * np.array(errors)
            robust, usual = (covered / COVERAGE_SEEDS).round(2)
            print(f"    {count:>5} episodes: robust {robust}, usual {usual}", flush=True)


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
    show_worlds()
    show_coverage()
    if os.name == "nt":
        print("The commands are not measured on Windows, which has no `resource` module.")
        return
    print(f"Commands: median of {REPEATS} runs, from start to exit; peak resident memory")
    for words in COMMANDS:
        measure_command(words, *words.split())
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder, "lesson.html")
        for name, *file in ["report"], ["log", "--force", Path(folder, "log.csv")], ["export", "--force", page]:
            show_growth([measure_command(f"{name} --episodes {n}", name, *file, "--episodes", n) for n in EPISODES])
        largest = "export --episodes 200000 --first-nudges 80"
        measure_command(largest, *largest.split(), "--force", page)


if __name__ == "__main__":
    main()
