"""Frames of the tour: one block holds a step before the guess, and after each possible guess."""

from ....sim.arrays import Progress
from ...lessons.tour.quizzes import LETTERS
from ...lessons.tour.steps import quiz, settings_at
from ...render.frame import Block, Frame, Shared
from ...settings.parameters import Values
from ...settings.rules import BLANK
from .pictures import PICTURES, Picture

GUESSES = {"none": BLANK, "a": "a", "b": "b", "c": "c", "skip": "s"}


def _drawn(picture: Picture) -> dict[str, Frame]:
    """Frames for `Frame.when`. Each flag names a piece of the markup that the picture uses."""
    frame = Frame(
        {"caption": picture.caption},
        {name: Shared(scene) for name, scene in picture.plots.items()},
        {"diagram": Shared(picture.diagram)},
        flags=[*picture.plots, "rolling"] if picture.rolls else list(picture.plots),
        when={"": picture.rolls} if picture.rolls else {},
    )
    if picture.without_wind is None:
        return {"": frame}
    return {"wind-known": frame, "!wind-known": _drawn(picture.without_wind)[""]}


def tour_block(values: Values, progress: Progress) -> Block:
    if not (step := values["step"]):
        return {}
    asked = quiz(step, values)
    progress(0.7)
    before, after = map(_drawn, PICTURES[step - 1](settings_at(step, values)))
    options = dict(zip(LETTERS, asked.options, strict=True))
    text = {"story": asked.story, "question": asked.question}
    text |= {f"option_{letter}": option for letter, option in options.items()}

    def frame(guess: str) -> Frame:
        if guess == "none":
            return Frame(text, when=before)
        accepted = sorted(asked.right + asked.also_right)
        answer = " or ".join(accepted).upper()
        outcomes = dict.fromkeys(accepted, "Right.") | {"skip": f"It is {answer}."}
        outcome = outcomes.get(guess, f"Not quite: it is {answer}.")
        told = {"outcome": outcome, "verdict": asked.explanation}
        return Frame(text | told, flags=[f"right={letter}" for letter in accepted], when=after)

    return {guess: frame(guess) for guess in GUESSES}
