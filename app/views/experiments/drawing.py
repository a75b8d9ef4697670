"""The board: a row for each world, and a column for the question and for each experiment."""

from typing import NamedTuple

import numpy as np

from ...render.readouts import percent
from ...render.templates import render
from .story import Story
from .verdict import sides


class Row(NamedTuple):
    world: int
    starts_side: bool  # A line above it parts it from the worlds that answer otherwise.


def _rows(story: Story) -> list[Row]:
    first, *others = sorted(sides(story.problem), key=min)
    return [Row(world, False) for world in first] + [Row(w, w == side[0]) for side in others for w in side]


def answers(story: Story) -> str:
    uneven = np.ptp(story.problem.weights) > 0.005
    return render("experiments/answers.html", story=story, rows=_rows(story), uneven=uneven, percent=percent)


def predictions(story: Story, experiment: int) -> str:
    """Each world's chance of each outcome. The part of a bar that every world shares is drawn apart from the rest."""
    problem, rows = story.problem, _rows(story)
    table = problem.tables[experiment]

    def in_words(world: int) -> str:
        chances = zip(problem.outcomes[experiment], table[world], strict=True)
        return f"World {world + 1} predicts: {'; '.join(f'{name}, {percent(chance)}' for name, chance in chances)}."

    heights = np.round(table / problem.tables.max(), 3)
    about = " ".join(in_words(row.world) for row in rows)
    return render("experiments/predictions.html", rows=rows, names=story.bars[experiment], about=about, heights=heights)
