"""Trust the model: each picks the nudge that should send the ball a little farther, and the Courtyard plays it."""

from typing import Any

import param

from .... import sim
from ....sim import play
from ....sim.arrays import Progress
from ....sim.world import STEP, SUBSTEPS
from ...lessons.figures import swept
from ...lessons.lesson import WORLD
from ...lessons.readouts import metres, signed
from ...lessons.series import SERIES
from ...lessons.trust import FARTHER, Attempt, attempts, trust_headline, trust_reason, what_happens
from ...render.courtyard import Roll, roll, waiting
from ...render.frame import Block, Frame
from ...render.scene import box, covering, label, scene, upright
from ...render.section import Part, PlotLayout, Section
from ...settings.parameters import Role, Stepped, Values, about
from ...settings.text import as_text, every_value
from ..log import log_cost

_SPAN = (0.0, 2.5)  # m


def _rolled(attempt: Attempt, places: dict[str, float]) -> Roll:
    path = attempt.game.positions[::SUBSTEPS, 0].round(2).tolist()
    end = float(attempt.game.positions[-1, 0])
    return roll(path, STEP, play.START, end, attempt.nudge, what_happens(attempt), **places)


def _bars(tried: dict[str, Attempt], wish: float) -> dict[str, Any]:
    span = covering(_SPAN, [0, *(attempt.adds for attempt in tried.values())], step=0.5)
    pieces = [upright(wish, "text", dash="dashed", width=1.5), label(wish, 0.7, "what we asked for", "text", dx=5)]
    words = [f"We ask for {metres(wish)} more."]
    for row, model in enumerate(sim.MODELS):
        name, colour = SERIES[model].name, SERIES[model].colour
        pieces.append(label(span[1], -row, name, colour, dx=5))
        if model in tried:
            pieces.append(box((0, tried[model].adds), (-row - 0.28, -row + 0.28), colour, alpha=0.8))
            words.append(f"The nudge that “{name}” picks adds {signed(tried[model].adds)} m.")
    return scene(span, (0.5 - len(sim.MODELS), 1), pieces, " ".join(words))


def trust_block(values: Values, progress: Progress) -> Block:
    log = swept(values)
    unnudged = play.calm_game(0, log.setup.world, log.setup.walls).flag

    def frame(wish: float) -> Frame:
        tried, places = attempts(log, wish), {"flag": unnudged + wish, "last": unnudged}
        ball = waiting(play.START, "With no nudge, the ball would get as far as the pale one in 2 s.", **places)
        unanswered = Frame(plots={"trusted": _bars({}, wish)}, data={"rolls": [ball]})
        answers = Frame(
            {"headline": trust_headline(tried, wish), "reason": trust_reason(log, tried, wish)},
            {"trusted": _bars(tried, wish)},
            data={"rolls": [_rolled(each, places) for each in tried.values()] or [ball], "loop": bool(tried)},
        )
        return Frame(when={"!answers": unanswered, "answers": answers})

    return {as_text(wish): frame(wish) for wish in every_value(Settings.param.farther)}


class Settings(param.Parameterized):
    farther = Stepped(
        FARTHER,
        bounds=(0.1, 1),
        step=0.1,
        unit="m",
        label="Go farther by",
        doc="How much farther the models are asked to send the ball",
        metadata=about(Role.HIDEABLE, hint="what we ask of each model"),
    )


SECTION = Section(
    "trust",
    "Trust the model",
    position=19,
    views=("trust",),
    height=950,
    needs_python=True,
    settings=Settings,
    parts={"trust": Part(trust_block, WORLD, "farther", ("noise", "watched", "who"), log_cost)},
    plots={
        "trusted": PlotLayout(
            "What each model’s nudge really adds",
            "farther than with no nudge (m)",
            "",
            "bands lines labels",
            ("farther", "who", "noise", "watched"),
            sentence=("headline", "reason"),
            size="short",
            margin="--margin-wide",
        )
    },
)
