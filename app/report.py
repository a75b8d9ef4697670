"""`nudgelab report`: the readouts as text, as JSON, or as a class's answer key."""

import csv
import io
from collections.abc import Sequence

from .. import sim
from ..sim.arrays import Progress, no_progress
from ..sim.replay import average_readouts
from .readouts import written
from .settings import EnsembleSettings, LogSettings
from .values import Values, as_text, names_of, pick

Readouts = dict[str, float | None]

ROUNDING_NOTE = (
    "Training amplifies rounding: on another processor a figure after spending can move by a few hundredths."
)
_UNITS = {  # by the start of a readout's name; the rest are in metres
    ("slope", "standard_error", "closed_form", "true_effect", "bootstrap"): "m per m/s",
    ("wall_nudge", "planner_nudge", "replay_nudge"): "m/s",
    ("replay_wind",): "m/s²",
    ("unexplained",): "of the wind's prior variance",
    ("wall_share",): "of episodes",
    ("study_wins",): "of 20 seeds",
}


def _log_readouts(values: Values, bootstrap: bool) -> Readouts:
    settings = pick(values, names_of(LogSettings))
    analysis = sim.analyse(**settings)
    readouts = analysis.readouts()
    if values["episode"] is not None:
        slope, effect = analysis.fits["state"].slope, sim.average_effect(**settings)
        readouts |= sim.replay(values["episode"], values["twin"], **settings).readouts(slope)
        readouts |= average_readouts(effect, slope)
    return readouts | sim.bootstrap(sim.make_log(**settings)).readouts() if bootstrap else readouts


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
    settings = dict.fromkeys([*names_of(LogSettings), *names_of(EnsembleSettings)])
    lines = ["  ".join(f"{name}={text}" for name in settings if (text := as_text(values[name]))), ""]
    width = max(map(len, readouts))
    for name, value in readouts.items():
        unit = next((unit for starts, unit in _UNITS.items() if name.startswith(starts)), "m")
        unit = "" if value is None or name == "own_rounds" else unit
        lines.append(f"{name:<{width}}  {written(name, value):>7}  {unit}".rstrip())
    if readouts["slope_wind"] is None:
        lines += ["", "A slope is none where the nudge never varied apart from the model's other inputs (positivity)."]
    lines += ["", ROUNDING_NOTE] if _spent(readouts) else []
    return "\n".join(lines).translate({0x2212: "-", 0xA0: " ", 0xB2: "^2"})


def as_answer_key(seeds: Sequence[int], rows: list[Readouts]) -> str:
    note = {"note": ROUNDING_NOTE} if _spent(rows[0]) else {}
    text = io.StringIO()
    writer = csv.DictWriter(text, ["seed", *rows[0], *note], lineterminator="\n")
    writer.writeheader()
    writer.writerows({"seed": seed} | row | note for seed, row in zip(seeds, rows, strict=True))
    return text.getvalue()
