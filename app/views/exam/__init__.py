"""The exam: predicted against real distance, for nudges like the log's and for nudges that we choose."""

import numpy as np
import param

from .... import sim
from ....sim.arrays import Floats, Progress, portion
from ....sim.exams import EXAM_EPISODES
from ...lessons.exam import exam_headline, exam_reason
from ...lessons.figures import graded
from ...lessons.lesson import WORLD
from ...lessons.readouts import counted
from ...lessons.series import SERIES
from ...render.frame import Block, Frame, PackedRows
from ...render.scene import End, Piece, covering, end_labels, line, marks, scene
from ...render.section import Part, PlotLayout, Section
from ...settings.parameters import Role, Values, about
from ..log import log_cost

_SPAN = (1.0, 5.0)  # m
_WATCHING, _ACTING = 0, 1


def _balls(real: Floats, predicted: Floats, colour: str, marker: str, alpha: float) -> list[Piece]:
    if not len(real):
        return []
    x, y = (PackedRows(each[None], 2)[0] for each in (real, predicted))
    return [marks(x, y, colour, marker=marker, size=6, alpha=alpha)]


def exam_scene(exam: sim.Exam, model: str, *, acting: bool) -> dict[str, object]:
    """Without `acting`, not even the axes tell of the nudges that we choose."""
    real, predicted, name = exam.real, exam.predicted.get(model), SERIES[model].name
    if predicted is None:
        return scene(_SPAN, _SPAN, [], f"The “{name}” model has no slope, and so predicts nothing.")
    shown = [_WATCHING, _ACTING] if acting else [_WATCHING]
    span = covering(_SPAN, real[shown], predicted[shown], step=0.5)
    pieces, key = [line(span, span, "text", dash="dashed", width=1.5)], [("● watching", "purple")]
    about = (
        f"What the “{name}” model predicts, against what happens, for {EXAM_EPISODES} new balls nudged as in the log."
    )
    if acting:
        bounced = exam.bounced[_ACTING]
        pieces += _balls(real[_ACTING, ~bounced], predicted[_ACTING, ~bounced], "amber", "diamond", 0.45)
        pieces += _balls(real[_ACTING, bounced], predicted[_ACTING, bounced], "pink", "triangle", 0.6)
        key.append(("◆ acting", "amber"))
        if bounced.any():
            key.append(("▲ hit a wall", "pink"))
        about += f" As many get nudges that we choose, and {counted(int(bounced.sum()), 'ball')} of those hit a wall."
    pieces += _balls(real[_WATCHING], predicted[_WATCHING], "purple", "circle", 0.35)
    heights = np.linspace(span[1], span[0], 8)[2:]
    ends = [End(span[1], "no error", "text"), *(End(y, *each) for y, each in zip(heights, key, strict=False))]
    return scene(span, span, pieces + end_labels(ends, span[1], span), about)


def exam_block(values: Values, progress: Progress) -> Block:
    exam = sim.exam(portion(progress, 0, 0.4), **values)

    def frame(model: str) -> Frame:
        grade = graded(model, values)
        words = {"headline": exam_headline(grade), "reason": exam_reason(grade)}
        answers = Frame(words, {"exam": exam_scene(exam, model, acting=True)})
        return Frame(
            when={"!answers": Frame(plots={"exam": exam_scene(exam, model, acting=False)}), "answers": answers}
        )

    return {model: frame(model) for model in sim.MODELS}


class Settings(param.Parameterized):
    model = param.Selector(
        default=sim.MODELS[0],
        objects=list(sim.MODELS),
        label="Model",
        doc="The model that sits the exam",
        metadata=about(Role.HIDEABLE),
    )


SECTION = Section(
    "exam",
    "The exam",
    position=18,
    views=("exam",),
    height=900,
    needs_python=True,
    settings=Settings,
    parts={"exam": Part(exam_block, WORLD, "model", ("noise", "watched", "who"), lambda values: log_cost(values, 3))},
    plots={
        "exam": PlotLayout(
            "The exam: predicted against real",
            "real distance (m)",
            "predicted (m)",
            "lines marks labels",
            ("model", "who", "noise", "watched"),
            sentence=("headline", "reason"),
            size="short",
            margin="--margin-wide",
        )
    },
    facts={"balls": EXAM_EPISODES},
)
