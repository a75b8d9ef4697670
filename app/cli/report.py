"""`nudgelab report`: the readouts as text, as JSON, or as a class's answer key."""

import argparse
import csv
import io
import json
import re
import sys
from collections.abc import Sequence

from ... import sim
from ...sim.arrays import Progress, no_progress
from ..errors import UserError
from ..lessons.figures import bootstrap_readouts, log_readouts, replay_readouts
from ..lessons.readouts import written
from ..page.schema import SPECS
from ..settings.lesson import AdjustSettings, EnsembleSettings, LessonSettings
from ..settings.parameters import Values, names_of, pick
from ..settings.text import as_text
from .arguments import progress_counter
from .settings import add_settings, settings_given

MOST_SEEDS = 1000
Readouts = dict[str, float | None]

ROUNDING_NOTE = (
    "Training amplifies rounding: on another processor a number after spending can move by a few hundredths."
)
_UNITS = {  # each with the starts of its readouts' names; the rest are in metres
    "m per m/s": "slope|standard_error|robust_error|closed_form|true_effect|marginal_effect|bootstrap|gap",
    "m/s": "wall_nudge|planner_nudge|replay_nudge",
    "m/s²": "replay_wind",
    "of the wind's prior variance": "unexplained",
    "of the nudge's variance": "free_share",
    "of episodes": "wall_share",
    "of 20 seeds": "study_wins",
}


def _log_readouts(values: Values, bootstrap: bool) -> Readouts:
    readouts = dict(log_readouts(values))
    if values["episode"] is not None:
        readouts |= replay_readouts(values)
    if bootstrap:
        readouts |= bootstrap_readouts(values)
    return readouts


def readouts_by_seed(
    values: Values,
    seeds: Sequence[int],
    *,
    bootstrap: bool = False,
    study: bool = False,
    progress: Progress = no_progress,
) -> list[Readouts]:
    settings, rows = pick(values, names_of(EnsembleSettings)), []
    for seed, spending in zip(seeds, sim.spend_each(seeds, **settings), strict=True):
        row = _log_readouts(values | {"seed": seed}, bootstrap) | spending.readouts()
        if study:
            row |= sim.study(**pick(values, ("log_range", "first_nudges", "own", "question")), seed=seed).readouts()
        if values["own"]:
            row["own_rounds"] = spending.setup.own_rounds
        rows.append(row)
        progress(len(rows) / len(seeds))
    return rows


def _spent(readouts: Readouts) -> bool:
    return readouts["worst_random"] is not None or "study_wins" in readouts


def as_table(values: Values, readouts: Readouts) -> str:
    """In plain ASCII where it can be, since terminals and pipes vary."""
    settings = dict.fromkeys([*names_of(AdjustSettings), *names_of(EnsembleSettings)])
    lines = ["  ".join(f"{name}={text}" for name in settings if (text := as_text(values[name]))), ""]
    width = max(map(len, readouts))
    for name, value in readouts.items():
        unit = next((unit for unit, starts in _UNITS.items() if re.match(starts, name)), "m")
        unit = "" if value is None or name == "own_rounds" else unit
        lines.append(f"{name:<{width}}  {written(name, value):>7}  {unit}".rstrip())
    if readouts["slope_wind"] is None:
        lines += ["", "A slope is none where the nudge never varied apart from the model's other inputs (positivity)."]
    if _spent(readouts):
        lines += ["", ROUNDING_NOTE]
    return "\n".join(lines).translate(str.maketrans({"−": "-", "\N{NO-BREAK SPACE}": " ", "²": "^2"}))


def as_answer_key(seeds: Sequence[int], rows: list[Readouts]) -> str:
    note = {"note": ROUNDING_NOTE} if _spent(rows[0]) else {}
    text = io.StringIO()
    writer = csv.DictWriter(text, ["seed", *rows[0], *note], lineterminator="\n")
    writer.writeheader()
    writer.writerows({"seed": seed} | row | note for seed, row in zip(seeds, rows, strict=True))
    return text.getvalue()


def seed_list(text: str) -> list[int]:
    """Seeds from `1-40` or `3,7,10-12`."""
    most, seeds = SPECS["seed"]["max"], []
    for item in text.split(","):
        match = re.fullmatch(r"\s*([0-9]{1,6})\s*(?:[-–]\s*([0-9]{1,6})\s*)?", item)
        run = range(int(match[1]), int(match[2] or match[1]) + 1) if match else range(0)
        if not run or len(seeds) + len(run) > MOST_SEEDS:
            raise argparse.ArgumentTypeError(
                f"allows up to {MOST_SEEDS:,} seeds from 0 to {most:,}, written as 1-40 or 3,7,10-12, not {text[:40]!r}"
            )
        seeds += run
    return list(dict.fromkeys(seeds))


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add_settings(parser, [*names_of(LessonSettings), "episode", "twin"])
    form = parser.add_mutually_exclusive_group()
    form.add_argument("--json", action="store_true", help="one flat object, unrounded")
    form.add_argument("--seeds", type=seed_list, help="an answer key as CSV, for seeds such as 1-40 or 3,7,10-12")
    parser.add_argument("--bootstrap", action="store_true", help="add the bootstrap's readouts")
    parser.add_argument("--study", action="store_true", help="add the 20-seed study's readouts (about a second)")
    parser.set_defaults(run=_run)


def _run(arguments: argparse.Namespace) -> None:
    values, extras = settings_given(arguments), pick(vars(arguments), ("bootstrap", "study"))
    if "twin" in arguments and values["episode"] is None:
        raise UserError("--twin needs --episode, the episode to replay")
    if arguments.seeds is None:
        (readouts,) = readouts_by_seed(values, [values["seed"]], **extras)
        print(json.dumps(readouts, indent=1) if arguments.json else as_table(values, readouts))
        return
    if "seed" in arguments:
        raise UserError("give --seed or --seeds, not both")
    if arguments.study:
        extras["progress"] = progress_counter("Running the study")
    rows = readouts_by_seed(values, arguments.seeds, **extras)
    sys.stdout.write(as_answer_key(arguments.seeds, rows))
