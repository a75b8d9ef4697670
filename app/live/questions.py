"""What the teacher's screen holds: a question of the tour or the experiments page, or the game's world."""

from functools import lru_cache

from ...sim.arrays import no_progress
from ...sim.choice import standard_cases
from ..errors import UserError
from ..lessons.cases.deck import LETTERS, deck_in_links, fingerprint
from ..lessons.cases.story import story_of
from ..lessons.cases.verdict import is_winner, verdict
from ..lessons.tour.steps import STEPS, quiz
from ..page.config import PageConfig
from ..page.requests import Request, checked_request, request_for
from ..settings.parameters import Values
from ..settings.text import as_text
from ..views.experiments import NO_CHOICE
from .game import world_in
from .lecture import Question, WorldSettings
from .pages import render


def _step(values: Values) -> Question:
    asked = quiz(values["step"], values)
    options = dict(zip(LETTERS, asked.options, strict=False))
    name = f"Step {values['step']}"
    words = (name, STEPS[values["step"] - 1].title, asked.story, asked.question)
    settings = "&".join(f"{each}={as_text(values[each])}" for each in STEPS[values["step"] - 1].follows)
    return Question(*words, options, [asked.right], asked.explanation, reveal={"guess": "skip"}, settings=settings)


def _case(config: PageConfig, request: Request) -> Question:
    """The answer is revealed by choosing the best experiment. A near tie has no right answer."""
    block, case = request.part.make(request.values, no_progress), request.values["case"]
    deck = standard_cases() if config.cases is None else config.cases
    story = story_of(deck, case)
    letters, text = LETTERS[: len(story.options)], block[NO_CHOICE].text
    best = int(story.problem.risks.argmin())
    judged = verdict(story, best)
    html = {name: markup.value for name, markup in block[NO_CHOICE].html.items()}
    return Question(
        name=f"Case {case}" if case else "Warm-up",
        title=text["question"],
        story=text["story"],
        prompt="Which experiment helps most with that question?",
        options={letter: text[f"option_{letter}"] for letter in letters} | {LETTERS[-1]: "Stop, and run nothing"},
        right=[letter for experiment, letter in enumerate(letters) if is_winner(story.problem, experiment)],
        explanation=f"{judged.neutral_headline} {judged.reason}",
        reveal={"choice": letters[best], "deck": deck_in_links(deck)},
        picture=render("board.html", letters=letters, text=text, html=html),
        settings=f"deck={fingerprint(deck)}",
    )


@lru_cache(256)
def question_for(config: PageConfig, block: str) -> Question | None:
    """`block` is the key of a block on her screen, as in `case?case=2&seed=0`."""
    try:
        request = checked_request(config, block)
        if block.startswith("case?"):
            return _case(config, request)
        return _step(request.values) if block.startswith("tour?") and request.values["step"] else None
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
    """Some answers take a second, which the phones should not wait for. `quiz` keeps them."""
    if "case" in config.parts:
        question_for(config, request_for(config, "case", config.defaults | {"case": 1}).key)
    for step in range(1, len(STEPS) + 1):
        quiz(step, config.defaults)
