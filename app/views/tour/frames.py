"""Frames of the tour: one block holds a step before the guess, and after each possible guess."""

from ....sim.arrays import Progress
from ...render.frame import Block, Frame
from ...settings.parameters import Values
from ...settings.rules import BLANK
from .step import LETTERS
from .steps import STEPS, quiz

GUESSES = {"none": BLANK, "a": "a", "b": "b", "c": "c", "skip": "s"}


def tour_block(values: Values, progress: Progress) -> Block:
    if not values["step"]:
        return {}
    asked = quiz(values["step"], values)
    options = dict(zip(LETTERS, asked.options, strict=True))
    text = {"count": f"Step {values['step']} of {len(STEPS)}", "title": asked.title, "prompt": asked.prompt}
    text |= {f"option_{letter}": option for letter, option in options.items()}

    def frame(guess: str) -> Frame:
        if guess == "none":
            return Frame(text)
        outcome = {asked.right: "Right", "skip": "The answer"}.get(guess, "Not quite. The answer")
        told = {"outcome": f"{outcome}: {options[asked.right].lower()}.", "verdict": asked.explanation}
        return Frame(text | told, flags=[f"right={asked.right}"])

    return {guess: frame(guess) for guess in GUESSES}
