"""How well the assigned worlds tell students apart, and how long a large class takes to mark."""

import csv
import tempfile
import zlib
from pathlib import Path
from urllib.parse import parse_qsl

import numpy as np
from nudgelab import sim
from nudgelab.app.classroom.assignment import link_to, world_for
from support.truth import homework_key

from .timing import measure_command

STUDENTS = 1000
CLASS_SIZE, CLASSES = 120, 20
OWN_SEEDS = 20
TIME = "1798915505"
URL = "https://example.edu/lab/"


def telling_apart():
    worlds = [world_for(f"s{n}@example.edu", seed) for seed in range(CLASSES) for n in range(CLASS_SIZE)]
    keys = np.array([list(homework_key(world).values()) for world in worlds])
    classes = keys.reshape(CLASSES, CLASS_SIZE, -1)
    others = ~np.eye(CLASS_SIZE, dtype=bool)
    fitting = (np.abs(classes.round(3)[:, :, None] - classes[:, None]) <= 0.01).sum(axis=-1) * others
    lessons = (np.abs(keys - list(homework_key(vars(sim.LogSetup())).values())) <= 0.01).sum(axis=1)
    misses = np.abs(keys[:, 2] - [sim.LogSetup(**world).world.nudge_gain for world in worlds])
    print(f"{CLASSES} classes of {CLASS_SIZE}, marked to within {0.01}")
    print(f"Mean mark out of 3 for copying a classmate: {fitting[:, others].mean():.2f}")
    print(f"Copies that get all 3: {(fitting == 3).sum()} of {CLASSES * others.sum():,}")
    print(f"Most classmates that one student's slopes fit: {(fitting == 3).sum(axis=-1).max()}")
    print(f"The lesson's own slopes: mean mark {lessons.mean():.2f}, and all 3 for {(lessons == 3).sum()} students")
    print(f"State slope also passes as the belief slope: {(np.abs(keys[:, 0] - keys[:, 1]) <= 0.01).mean():.1%}")
    print(
        f"Instrument's miss of the true effect: median {np.median(misses):.2f}, over 1 for {(misses > 1).mean():.1%}\n"
    )


def write_class(path, count, *, own_seeds, tour_and_game=True, own_nudges=False):
    rng = np.random.default_rng(0)

    def link(student):
        world = world_for(student, 0) | ({} if own_seeds else {"seed": 0})
        work = {f"{name}_slope": f"{rng.normal():.3f}" for name in ("state", "belief", "instrument")}
        work["choices"] = "".join(rng.choice(list("abcs"), 13))
        if tour_and_game:
            work["guesses"] = "".join(rng.choice(list("abc"), 12))
            nudges = rng.integers(-60, 61, 12) / 20 if own_nudges else np.linspace(-2.75, 2.75, 12)
            work["own"] = ",".join(f"{nudge:g}" for nudge in nudges)
        query = link_to(URL, world).partition("?")[2] + "".join(f"&{name}={text}" for name, text in work.items())
        lines = sorted(f"{name}={text}" for name, text in parse_qsl(query, keep_blank_values=True))
        check = zlib.crc32("\n".join([TIME, *lines]).encode())
        return f"{URL}?handed_in={TIME}-{check:08x}&{query}"

    students = [f"s{n}@example.edu" for n in range(count)]
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([("student", "link"), *((student, link(student)) for student in students)])
    return path


def main():
    telling_apart()
    with tempfile.TemporaryDirectory() as folder:
        links, path = Path(folder, "links.csv"), Path(folder, "hand-ins.csv")
        write_class(path, STUDENTS, own_seeds=True, tour_and_game=False)
        measure_command(f"assign {STUDENTS:,} students", "assign", path, links, "--url", URL, "--force")
        measure_command("mark their homework and cases", "mark", path, "--assigned", links)
        into = "--into", links, "--csv", Path(folder, "out.csv"), "--force"
        measure_command("and add them to a gradebook", "mark", path, "--assigned", links, *into)
        measure_command(
            "with a tour and one game, all at one seed", "mark", write_class(path, STUDENTS, own_seeds=False)
        )
        write_class(path, STUDENTS, own_seeds=False, own_nudges=True)
        measure_command("with different nudges in every game", "mark", path)
        write_class(path, OWN_SEEDS, own_seeds=True, own_nudges=True)
        measure_command(f"{OWN_SEEDS} students with tours and games at their own seeds", "mark", path)


if __name__ == "__main__":
    main()
