"""Frames of the experiments page: one block holds a case before a choice and after each."""

from dataclasses import replace

import numpy as np

from ....sim.arrays import Progress
from ....sim.choice import Cases
from ...errors import UserError
from ...lessons.cases.deck import LETTERS
from ...lessons.cases.story import Story, story_of
from ...lessons.cases.verdict import gain, is_winner, verdict
from ...lessons.readouts import fixed, percent
from ...render.frame import Block, Frame, Shared
from ...render.templates import render
from ...settings.parameters import Values
from . import drawing
from .details import choices_table, experiment_name, nats, one_run, teaching_scene

NO_CHOICE = "none"


def _before_the_choice(deck: Cases, case: int, story: Story) -> Frame:
    problem, text = story.problem, dict(story.text)
    names = [experiment_name(problem, experiment) for experiment in range(len(story.options))]
    html = {
        "answers": drawing.answers(story),
        "worlds": render("experiments/worlds.html", problem=problem, orders=story.orders, percent=percent),
        "likelihoods": render("experiments/likelihoods.html", problem=problem, names=names, bars=story.bars),
    }
    if case:
        html["joint"] = render("experiments/joint.html", cells=[fixed(share, 4) for share in deck.joint[case - 1]])
    for experiment, (letter, (option, formal)) in enumerate(zip(LETTERS, story.options, strict=False)):
        text |= {f"option_{letter}": option, f"formal_{letter}": formal}
        html[f"predictions_{letter}"] = drawing.predictions(story, experiment)
    return Frame(text, {}, {name: Shared(markup) for name, markup in html.items()}, ["three"] if case else [])


def _results(story: Story, letter: str, values: Values) -> Frame:
    problem, experiments = story.problem, dict(zip(LETTERS, range(len(story.options)), strict=False))
    chosen = experiments.get(letter)
    seen, weights = "With no experiment you see nothing new, so the weights stay as they were.", ""
    if chosen is not None:
        seen, weights = one_run(problem, chosen, np.random.default_rng([values["seed"], values["case"], chosen]))
    headline, neutral_headline, reason = verdict(story, chosen)
    text = {"verdict": headline, "neutral_verdict": neutral_headline, "reason": reason, "seen": seen}
    text |= {f"gain_{each}": gain(problem, experiment) for each, experiment in experiments.items()}
    flags = [f"best={each}" for each, experiment in experiments.items() if is_winner(problem, experiment)]
    html = {"choices": choices_table(problem, letter), "weights": weights}
    return Frame(text, {"teaching": teaching_scene(problem, chosen)}, html, flags)


def case_block(deck: Cases, values: Values, progress: Progress) -> Block:
    case = values["case"]
    if case > len(deck):
        raise UserError(f"There is no case {case}: this deck has {len(deck)}.")
    story = story_of(deck, case)
    start, risk = _before_the_choice(deck, case, story), {"risk_now": nats(story.problem.risk_now)}
    block: dict[str, Frame] = dict.fromkeys((NO_CHOICE, *LETTERS), replace(start, when={"answers": Frame(risk)}))
    for letter in (*LETTERS[: len(story.options)], LETTERS[-1]):
        results = _results(story, letter, values)
        # That a case is not scored would give a near tie away, so it is told only with the answers.
        unscored = {"count": f"{story.text['count']} (not scored)"} if case and not deck.scored[case - 1] else {}
        block[letter] = replace(start, when={"answers": replace(results, text={**results.text, **risk, **unscored})})
    return block


def score_block(deck: Cases, values: Values, progress: Progress) -> Block:
    """For each case that counts, each choice's risk beside those of chance and of the best. Case 0 never counts."""
    rows = [
        {"risks": dict(zip(LETTERS, risks, strict=True)), "chance": chance, "best": min(risks[:-1])} if counts else None
        for risks, chance, counts in zip(
            deck.choice_risks.tolist(), deck.risks.mean(1).tolist(), deck.scored, strict=True
        )
    ]
    return {"": Frame(when={"answers": Frame(data={"scores": [None, *rows]})})}
