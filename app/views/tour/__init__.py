"""A lesson as slides, such as the guided tour. Its steps have settings of their own, and leave the student's alone."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

import param

from ....sim.arrays import Progress, portion
from ....sim.choice import Cases
from ...lessons.lesson import BUILT_IN, KEPT, LETTERS, MOST_STEPS, WORLD, Lesson, Step, settings_at
from ...lessons.quiz import BEST_STRATEGY, PLACEHOLDER, Quiz, quiz
from ...lessons.responses import MOST_CHARACTERS, MOST_IN_A_NUMBER, TYPED_NUMBER
from ...render.frame import Block, Frame, Shared
from ...render.section import Edition, Part, PlotLayout, Section, Work
from ...settings.lesson import LessonSettings
from ...settings.parameters import Role, Text, Values, about, pick
from ...settings.rules import BLANK, Entry, Keep
from ..ensemble.bands import BAND
from ..log import log_cost
from .pictures import PICTURES
from .shown import Picture, section_shown, shown_pictures

_GUESSES = {"none": BLANK, "a": "a", "b": "b", "c": "c", "skip": "s"}
_TOUR_STEPS = 12
_OFFERED = [name for name in BUILT_IN if name != "homework"]
_KEYS = ("lesson", "step", "start", "quiz", *KEPT)
_OF_THE_LOG = (*WORLD, "wind")
_OF_THE_ENSEMBLE = ("seed", "log_range", "first_nudges", "rounds")
_EXPLORED = {  # The controls that "Explore this" sets, by the section that a step shows. Others are the log's.
    "adjust": (*_OF_THE_LOG, "adjust", "instrument"),
    "replay": (*_OF_THE_LOG, "episode", "twin"),
    "ensemble": (*_OF_THE_ENSEMBLE, "rival"),
    "study": _OF_THE_ENSEMBLE,
    "own": _OF_THE_ENSEMBLE,
    "question": (*_OF_THE_ENSEMBLE, "question"),
    "exam": (*WORLD, "model"),
    "trust": (*WORLD, "farther"),
    "experiments": ("case",),
}


def _kept(name: str) -> Any:
    """Exploring changes the page's settings, and must not change the questions that she has begun to answer."""
    original = LessonSettings.param[name]
    limits = {} if isinstance(original, param.Boolean) else {"bounds": original.bounds}
    return type(original)(
        default=None,
        label=f"{original.label}, in the tour",
        doc=f"The {name} of a lesson's steps, if the page's has changed since the first answer",
        precedence=-1,
        metadata=about(Role.NEEDS_FIT | Role.SOLUTION),
        **limits,
    )


class Settings(param.Parameterized):
    lesson = param.Selector(
        default="",
        objects=["", *BUILT_IN],
        label="Lesson",
        doc="One of our lessons, in place of the page's own",
        metadata=about(Role.PLACE),
    )
    step = param.Integer(
        default=0,
        bounds=(0, MOST_STEPS + 1),
        label="Step",
        doc="The lesson's step; 0 is none, and the one after its last is the recap",
        metadata=about(Role.PLACE | Role.FLAG),
    )
    start = Text(
        regex=r"^([a-z_]+:[a-z0-9_.,-]*;?){0,20}$",
        allows="a list such as gust:0.5;noise:0.2",
        label="Start",
        doc="The settings that a lesson's steps start from; serve and assign write it",
        precedence=-1,
        metadata=about(Role.NEEDS_FIT),
    )
    quiz = param.Boolean(
        default=False, label="Quiz", doc="Whether the lesson's steps reveal nothing", metadata=about(Role.NEEDS_FIT)
    )
    guess = param.Selector(default="none", objects=list(_GUESSES), label="Prediction", doc="The tour's, at that step")
    guesses = Text(
        regex=rf"^[abcs{BLANK}]{{0,{_TOUR_STEPS}}}$",
        allows="the letters a, b, c, s and _",
        label="Your predictions",
        doc="A letter for each step of the tour, from step 1: a, b, c, s for skipped, or _ for none yet",
        metadata=about(Role.WORK),
    )
    responses = Text(
        regex=r"^[\s\S]{0,400000}$",
        allows="text",
        verbatim=True,
        label="Your answers",
        doc="A student's answers to any other lesson, each under its step's name",
        metadata=about(Role.WORK),
    )
    tour_episodes = _kept("episodes")
    tour_walls = _kept("walls")
    tour_first_nudges = _kept("first_nudges")
    tour_seed = _kept("seed")


def step_at(lessons: Mapping[str, Lesson], values: Values) -> Step | None:
    """There is none before the first, or at the recap."""
    steps = lessons[values["lesson"]].steps
    return steps[values["step"] - 1] if 1 <= values["step"] <= len(steps) else None


def _drawn(picture: Picture) -> dict[str, Frame]:
    """Frames for `Frame.when`. Each flag names a piece of the markup that the picture uses."""
    used = {"rolling": picture.rolls, "download": picture.is_download, "pictured": picture != Picture()}
    frame = Frame(
        {"caption": picture.caption},
        {name: Shared(scene) for name, scene in picture.plots.items()},
        {"diagram": Shared(picture.markup)},
        flags=[*picture.plots, *(flag for flag, is_used in used.items() if is_used)],
        when={"": picture.rolls} if picture.rolls else {},
    )
    if picture.without_wind is None:
        return {"": frame}
    return {"wind-known": frame, "!wind-known": _drawn(picture.without_wind)[""]}


def _explored(step: Step, values: Values) -> Values:
    """Where "Explore this" leads: the page, with only that card's controls set."""
    if not step.show or (section := section_shown(values)).name == "homework":
        return {}
    changes = pick(values, _EXPLORED.get(section.name, _OF_THE_LOG)) | {"step": 0}
    if section.name in ("exam", "trust", "experiments"):
        return changes | {"view": section.name}
    if section.card:
        changes["open"] = [section.name]
    return changes | {"view": "lesson"}


def _revealed(step: Step, asked: Quiz, explored: Values) -> Frame:
    """The browser holds her answer against the key, and picks the outcome."""
    text, flags = {}, [f"right={letter}" for letter in asked.key.letters]
    if asked.key.exists:
        right = f"Right: it is {asked.answer}." if step.kind == "number" else "Right."
        text = {"if_right": right, "if_wrong": f"Not quite: it is {asked.answer}.", "if_none": f"It is {asked.answer}."}
        text["answer"] = asked.answer
    elif step.answer:
        text["if_wrong"] = text["if_none"] = "With these settings there is no such figure."
    if text or asked.why:
        flags.append("told")
    return Frame(text, html={"why": asked.why}, flags=flags, data={"key": asked.key._asdict(), "explored": explored})


def _has_a_reveal(step: Step) -> bool:
    return bool(step.answer or step.why or (step.question and step.show))


def slide_block(lessons: Mapping[str, Lesson], cases: Cases | None, values: Values, progress: Progress) -> Block:
    """A step, with what waits for its answer to be revealed. A quiz has nothing of that."""
    if not (step := step_at(lessons, values)):
        return {"": Frame()}
    settings = settings_at(step, values) | pick(values, ["quiz"])
    asked, pictures = quiz(step, settings, reveals=not values["quiz"]), (Picture(), Picture())
    progress(0.5)
    if step.our_picture in PICTURES:
        pictures = PICTURES[step.our_picture](settings)
    elif step.show:
        if _has_a_reveal(step):  # Its link may have come from a quiz.
            settings["hide"] = [name for name in settings["hide"] if name != "answers"]
        pictures = shown_pictures(settings, cases, portion(progress, 0.5, 1))
    before, after = map(_drawn, pictures)
    html = {"story": asked.story, "question": asked.question}
    html |= {f"option_{letter}": option for letter, option in asked.options.items()}
    flags = [f"asks={step.kind}", *(f"option={letter}" for letter in asked.options)]
    when = {"": Frame(when=before)}
    if not values["quiz"]:
        told = replace(_revealed(step, asked, _explored(step, settings)), when=after)
        when = {"!revealed": Frame(when=before), "revealed": told} if _has_a_reveal(step) else {"": told}
    return {"": Frame(html=html, flags=flags, data={"world": pick(settings, WORLD)}, when=when)}


def _cost(lessons: Mapping[str, Lesson], values: Values) -> float:
    if not (step := step_at(lessons, values)):
        return 0
    settings = settings_at(step, values | {"start": ""})
    figures = [step.answer, *(name for _, name in PLACEHOLDER.findall(step.story + step.question + step.why))]
    shown = [*settings.get("open", ()), settings.get("plot")]
    if "study" in shown or any(name == BEST_STRATEGY or name.startswith("study_") for name in figures):
        return 1000
    return log_cost(settings, passes=3) + 40 * settings["rounds"]


def _outline(lesson: Lesson) -> dict[str, Any]:
    """What the browser knows of a lesson before any step has come."""
    steps = [
        pick(vars(step), ("name", "title", "check", "origin")) | {"kind": step.kind, "reveals": _has_a_reveal(step)}
        for step in lesson.steps
    ]
    return pick(vars(lesson), ("name", "title", "version")) | {"steps": steps}


def _adapt(section: Section, edition: Edition) -> Section:
    """Where the `--hide` flag takes the answers, only the teacher's chosen lesson is offered, and only as a quiz."""
    lessons, limits, pinned = dict(edition.lessons), {}, {}
    if "answers" in edition.defaults["hide"]:
        pinned = pick(edition.defaults, ("lesson", "quiz"))
        lessons = {pinned["lesson"]: lessons[pinned["lesson"]]}
        limits["quiz"] = {"only": [True]}
    last = 1 + max(len(lesson.steps) for lesson in lessons.values())
    limits["step"] = {"max": last, "allows": f"a whole number from 0 to {last}"}
    limits["lesson"] = {"only": list(lessons), "outlines": {name: _outline(each) for name, each in lessons.items()}}
    limits["responses"] = {"number": TYPED_NUMBER, "most": MOST_IN_A_NUMBER}
    make, cost = partial(slide_block, lessons, edition.cases), partial(_cost, lessons)
    part = Part(make, _KEYS, ahead=("step",), cost=cost, pinned=pinned, overrides=KEPT)
    return replace(section, parts={"tour": part}, limits=limits)


SECTION = Section(
    "tour",
    "Guided tour",
    position=0,
    height=720,
    when="slides",
    flags={"card=tour": ["touring"]},
    settings=Settings,
    work={
        "guesses": Work("prediction", tuple(KEPT)),
        "responses": Work("answer", (*KEPT, "start", "quiz"), entries="by name"),
    },
    rules=[
        Entry("guess", of="guesses", at="step", first=1, letters=_GUESSES),
        *(Keep(name, into, works=("guesses", "responses")) for name, into in KEPT.items()),
    ],
    inner_plots={
        "picks": BAND._replace(title="The nudges picked", y_label="", layers="lines marks labels"),
        "winds": PlotLayout("Wind and nudge", "wind (m/s²)", "nudge (m/s)", "marks", margin="--margin-none"),
    },
    adapt=_adapt,
    facts={"letters": LETTERS, "most": MOST_CHARACTERS, "strip_length": 20, "offered": _OFFERED},
)
