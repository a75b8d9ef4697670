"""What the teacher's screen holds: a question of a lesson or the experiments page, or the game's world."""

import re
from functools import lru_cache
from html import unescape

from markupsafe import Markup

from ...sim.choice import standard_cases
from ..errors import UserError
from ..lessons.cases.deck import LETTERS, deck_in_links, fingerprint
from ..lessons.cases.story import story_of
from ..lessons.cases.verdict import is_winner, verdict
from ..lessons.lesson import KEPT, settings_at
from ..lessons.quiz import quiz
from ..page.config import PageConfig
from ..page.requests import checked_request, request_for
from ..settings.lesson import LessonSettings
from ..settings.parameters import Values, names_of
from ..settings.text import as_text
from ..views.experiments import still_board
from ..views.tour import step_at
from .game import world_in
from .lecture import Question, WorldSettings


def _plain(html: Markup) -> str:
    """Only ordinary spaces are merged, so that a number keeps to its unit."""
    return re.sub(r"[ \n]+", " ", unescape(re.sub("<[^>]*>", "", html))).strip()


def _step(config: PageConfig, values: Values) -> Question | None:
    step = step_at(config.lessons, values)
    if step is None or step.kind == "slide":
        return None
    settings = settings_at(step, values)
    asked, world = quiz(step, settings), settings_at(step, {})
    depends_on = [name for name in names_of(LessonSettings) if name in KEPT or settings[name] != world[name]]
    words = {"story": asked.story, "prompt": asked.question, "explanation": asked.why}
    return Question(
        name=f"Step {values['step']}",
        title=step.title,
        story=_plain(asked.story),
        prompt=_plain(asked.question),
        explanation=_plain(asked.why),
        options={letter: _plain(html) for letter, html in asked.options.items()},
        right=list(asked.key.letters),
        reveal={},
        settings="&".join(f"{name}={as_text(settings[name])}" for name in depends_on),
        kind=step.kind,
        markup={name: str(html) for name, html in (words | asked.options).items()},
        figure=asked.key.figure,
        within=asked.key.within,
        answer=asked.answer if step.kind == "number" else "",
    )


def _case(config: PageConfig, case: int) -> Question:
    """The answer is revealed by choosing the best experiment. A near tie has no right answer."""
    deck = standard_cases() if config.cases is None else config.cases
    if case > len(deck):
        raise UserError(f"There is no case {case}.")
    story = story_of(deck, case)
    letters, text = LETTERS[: len(story.options)], story.text
    best = int(story.problem.risks.argmin())
    judged = verdict(story, best)
    return Question(
        name=f"Case {case}" if case else "Warm-up",
        title=text["question"],
        story=text["story"],
        prompt="Which experiment helps most with that question?",
        options={letter: words for letter, (words, _) in zip(letters, story.options, strict=True)}
        | {LETTERS[-1]: "Stop, and run nothing"},
        right=[letter for experiment, letter in enumerate(letters) if is_winner(story.problem, experiment)],
        explanation=f"{judged.neutral_headline} {judged.reason}",
        reveal={"choice": letters[best], "deck": deck_in_links(deck)},
        picture=still_board(deck, case),
        settings=f"deck={fingerprint(deck)}",
    )


@lru_cache(512)
def question_for(config: PageConfig, block: str) -> Question | None:
    """`block` is the key of a block on her screen, as in `case?case=2&seed=0`."""
    try:
        request = checked_request(config, block)
        if block.startswith("case?"):
            return _case(config, request.values["case"])
        return _step(config, request.values) if block.startswith("tour?") else None
    except UserError:
        return None


def world_for(config: PageConfig, block: str) -> WorldSettings | None:
    """The world of the game on her screen, if that is what `block` holds."""
    if not block.startswith("play?"):
        return None
    try:
        return world_in(checked_request(config, block).values)
    except UserError:
        return None


def precompute_answers(config: PageConfig) -> None:
    """Some answers take a second, which the phones should not wait for. `question_for` keeps them."""
    if "case" in config.parts:
        question_for(config, request_for(config, "case", config.defaults | {"case": 1}).key)
    if "tour" in config.parts:
        for step in range(1, len(config.lessons[config.defaults["lesson"]].steps) + 1):
            question_for(config, request_for(config, "tour", config.defaults | {"step": step}).key)
