"""The study: every strategy, from 20 first logs."""

from typing import Any

import numpy as np

from .... import sim
from ....sim.arrays import Progress, portion
from ....sim.calm import grid_index
from ....sim.strategies import nearest_allowed
from ....sim.study import STUDY_ROUNDS, STUDY_SEEDS
from ...lessons.readouts import all_written, below, fixed, metres, speed
from ...lessons.series import SERIES
from ...render.assets import render
from ...render.frame import Block, Frame
from ...render.scene import covering, label, line, marks, scene
from ...render.section import Part, PlotLayout, Section
from ...settings.parameters import Values
from ..ensemble import FIRST_LOG
from ..question import NEAREST, too_near


def _verdict(study: sim.Study, means: dict[str, float]) -> str:
    best = min(means, key=means.__getitem__)
    lesson = (
        f"Disagreement beats random from {study.wins('disagreement', 'random')} of the {STUDY_SEEDS} first logs. "
        f"Its worst error averages {metres(means['disagreement'])}, against {metres(means['random'])}."
    )
    if best == "random" or not below(means[best], means["disagreement"]):
        return lesson
    return (
        f"{lesson} The lowest average goes to “{SERIES[best].name}”, at {metres(means[best])}. "
        f"It beats disagreement {study.wins(best, 'disagreement')} times in {STUDY_SEEDS}."
    )


def study_scene(study: sim.Study, means: dict[str, float]) -> dict[str, Any]:
    worst = np.array([study.after[name].worst for name in means])
    rows, x_span = -np.arange(len(worst)), covering((0, 4), worst * 1.03, step=1)
    pieces = [line(of_seed, rows, "muted", width=1, alpha=0.4) for of_seed in worst.T]
    about = [f"Each strategy’s worst error from {STUDY_SEEDS} first logs, with a line joining the dots of each log."]
    for row, (name, mean), errors in zip(rows.tolist(), means.items(), worst, strict=True):
        pieces += [
            marks(errors, row, SERIES[name].colour, marker=SERIES[name].marker, size=10, alpha=0.6),
            line([mean] * 2, [row - 0.25, row + 0.25], "text", width=3.5),
            label(x_span[1], row, SERIES[name].name, SERIES[name].colour, anchor="bottom_left", dx=5),
            label(x_span[1], row, f"average {fixed(mean)}", "text", anchor="top_left", dx=5),
        ]
        about.append(f"For {SERIES[name].name} it averages {metres(mean)}.")
    return scene(x_span, (0.5 - len(worst), 0.5), pieces, " ".join(about))


def _at_the_question(study: sim.Study, nearest: sim.Ensemble, question: float) -> Frame:
    """That strategy does not aim at the worst error, so it is judged apart."""
    errors = {name: float(each.error[:, grid_index(question)].mean()) for name, each in study.after.items()}
    added = slice(study.setup.first_nudges, None)
    breaches = {name: int(too_near(each.nudges[:, added], question).sum()) for name, each in study.after.items()}
    control = float(nearest.error[:, grid_index(question)].mean())
    verdict = (
        f"Spending for the question aims only at {speed(question)}, so we judge it there. "
        f"Its error there averages {metres(errors['question'])}. "
        f"Disagreement’s averages {metres(errors['disagreement'])}, and it tried too near the question "
        f"from {breaches['disagreement']} of the {STUDY_SEEDS} first logs. "
        f"Simply trying the nearest allowed nudges, with no model, averages {metres(control)}."
    )
    text = {"question_verdict": verdict, "nearest_error": fixed(control)}
    text["nearest_worst"] = fixed(float(nearest.worst.mean()))
    return Frame(text, html={"question": render("study/question.html", breaches=breaches, nearest=NEAREST)})


def study_block(values: Values, progress: Progress) -> Block:
    question = values["question"]
    main_share = 1 if question is None else 0.8
    study = sim.study(None, portion(progress, 0, main_share), **values)
    means = {name: float(each.worst.mean()) for name, each in study.after.items() if name != "question"}
    text = all_written(study.readouts()) | {"verdict": _verdict(study, means)}
    html = {"means": render("study/means.html", names=list(means))}
    asked = {}
    if question is not None:
        settings = {**values, "own": nearest_allowed(question) * STUDY_ROUNDS}
        control = sim.study(["own"], portion(progress, main_share, 1), **settings)
        asked[""] = _at_the_question(study, control.after["own"], question)
    return {"": Frame(when={"answers": Frame(text, {"study": study_scene(study, means)}, html, when=asked)})}


SECTION = Section(
    "study",
    "Over 20 logs",
    position=23,
    card="ensemble",
    when="answers",
    needs_python=True,
    parts={"study": Part(study_block, (*FIRST_LOG, "own", "question"), cost=lambda values: 1000)},
    plots={
        "study": PlotLayout(
            "Worst error after two rounds, from 20 first logs",
            "worst error (m)",
            "",
            "lines marks labels",
            ("log_range",),
            margin="--margin-wide",
        )
    },
)
