"""Time and peak memory of the experiment-choice engine and the `nudgelab cases` commands."""

import os
import tempfile
from pathlib import Path

import numpy as np
from nudgelab.sim.choice import CHOICES, baselines, make_cases, make_contrasting_cases, score

from benchmarks.timing import REPEATS, measure_call, measure_command

SMALL, LARGE = 450, 100_000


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
            measure_command(f"cases make --count {count}", "cases", "make", path, "--count", count, "--force")
            measure_command(
                f"cases score, {count:,} cases ({path.stat().st_size / 1e6:.1f} MB)", "cases", "score", path
            )
        for students, answered in (30, 18), (1000, SMALL):
            answers = Path(folder, "answers.csv")
            write_answers(answers, students, answered)
            name = f"cases score --answers, {students:,} students, {answered} answers each"
            measure_command(name, "cases", "score", Path(folder, f"{SMALL}.json"), "--answers", answers)


if __name__ == "__main__":
    main()
