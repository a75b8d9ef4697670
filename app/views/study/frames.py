"""Frames of "Over 20 seeds": a paired dot plot of every strategy's worst error."""

import numpy as np

from .... import sim
from ....sim.arrays import Progress
from ....sim.study import STUDY_SEEDS
from ...render.frame import Block, Frame
from ...render.readouts import all_written, below, fixed, metres
from ...render.scene import covering, label, line, marks, scene
from ...render.series import SERIES
from ...render.templates import render
from ...settings.parameters import Values


def _verdict(study: sim.Study, means: dict[str, float]) -> str:
    best = min(means, key=means.__getitem__)
    lesson = (
        f"Disagreement beats random on {study.wins('disagreement', 'random')} of {STUDY_SEEDS} seeds, with a mean "
        f"worst error of {metres(means['disagreement'])} against {metres(means['random'])}"
    )
    if best == "random" or not below(means[best], means["disagreement"]):
        return f"{lesson}."
    return (
        f"{lesson}; the lowest mean goes to {SERIES[best].name} ({metres(means[best])}), "
        f"ahead of disagreement on {study.wins(best, 'disagreement')} seeds."
    )


def study_block(values: Values, progress: Progress) -> Block:
    study = sim.study(None, progress, **values)
    worst = np.array([ensemble.worst for ensemble in study.after.values()])
    means = dict(zip(study.after, worst.mean(axis=1).tolist(), strict=True))
    rows, x_span = -np.arange(len(worst)), covering((0, 4), worst * 1.03, step=1)
    pieces = [line(of_seed, rows, "muted", width=1, alpha=0.4) for of_seed in worst.T]
    for row, (name, mean), errors in zip(rows.tolist(), means.items(), worst, strict=True):
        pieces += [
            marks(errors, row, SERIES[name].colour, marker=SERIES[name].marker, size=10, alpha=0.6),
            line([mean] * 2, [row - 0.25, row + 0.25], "text", width=3.5),
            label(mean, row + 0.25, f"mean {fixed(mean)}", "text", anchor="bottom_left", dx=-4, when="answers"),
            label(x_span[1], row, SERIES[name].name, SERIES[name].colour, dx=5),
        ]
    plot = scene(
        x_span,
        (0.5 - len(worst), 0.65),
        pieces,
        f"Each strategy’s worst error on {STUDY_SEEDS} seeds, with a line joining the dots of each seed. "
        "Means: " + ", ".join(f"{SERIES[name].name} {metres(mean)}" for name, mean in means.items()) + ".",
    )
    text = all_written(study.readouts())
    table = [{"key": name, "name": SERIES[name].name} for name in means]
    html = {"means": render("study/means.html", rows=table)}
    return {"": Frame(when={"answers": Frame(text | {"verdict": _verdict(study, means)}, {"study": plot}, html)})}
