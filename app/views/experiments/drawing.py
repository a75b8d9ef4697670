"""The board: a row for each world, and a column for the question and for each experiment."""

import numpy as np

from ...lessons.cases.story import Story
from ...lessons.readouts import percent
from ...render.templates import render


def answers(story: Story) -> str:
    uneven = np.ptp(story.problem.weights) > 0.005
    return render("experiments/answers.html", story=story, uneven=uneven, percent=percent)


def predictions(story: Story, experiment: int) -> str:
    """Each world's chance of each outcome. The part of a bar that every world shares is drawn apart from the rest."""
    problem = story.problem
    table = problem.tables[experiment]

    def in_words(world: int) -> str:
        chances = zip(problem.outcomes[experiment], table[world], strict=True)
        return f"World {world + 1} predicts: {'; '.join(f'{name}, {percent(chance)}' for name, chance in chances)}."

    heights = np.round(table / problem.tables.max(), 3)
    about = " ".join(in_words(world) for world in range(len(table)))
    return render("experiments/predictions.html", names=story.bars[experiment], about=about, heights=heights)
