"""Which experiment? Cases in which several causal worlds fit the same data."""

import math
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import param

from ....sim.arrays import Progress
from ....sim.choice import Cases, Problem, standard_cases
from ...errors import UserError
from ...lessons.cases.deck import LETTERS, MOST_CASES_ON_A_PAGE, deck_in_links, fingerprint
from ...lessons.cases.story import Story, story_of
from ...lessons.cases.verdict import gain, is_best, is_winner, verdict
from ...lessons.readouts import fixed, percent
from ...render.assets import render
from ...render.frame import Block, Frame, Shared
from ...render.scene import box, covering, label, scene
from ...render.section import Edition, Part, PlotLayout, Section, Work
from ...settings.parameters import Role, Text, Values, about
from ...settings.rules import BLANK, Entry
from .derivation import identity, product, risk_formula

NO_CHOICE = "none"
_CHOICES = {NO_CHOICE: BLANK} | {letter: letter for letter in LETTERS}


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


def nats(value: float) -> str:
    return fixed(value, 3 if value >= 0.00995 or value < 5e-5 else 4)


def experiment_name(problem: Problem, experiment: int) -> str:
    return f"{LETTERS[experiment].upper()}: {problem.experiments[experiment]}"


def teaching_scene(problem: Problem, chosen: int | None) -> dict[str, Any]:
    kinds = (("question", "purple", problem.question_information), ("world", "muted", problem.world_information))
    reach = covering((0, 0.1), problem.world_information * 1.02, step=0.1)[1]
    pieces, words = [], ["Bars of what each experiment teaches, in nats."]
    for row in range(len(problem.experiments)):
        title = experiment_name(problem, row) + (" (your choice)" if row == chosen else "")
        pieces.append(label(0, -row + 0.32, title, "text", dx=4))
        for (kind, colour, taught), y in zip(kinds, (-row + 0.04, -row - 0.24), strict=True):
            length = float(taught[row])
            pieces.append(box((0, length), (y - 0.11, y + 0.11), colour, alpha=1 if kind == "question" else 0.5))
            pieces.append(label(length, y, f"{kind} {nats(length)}", colour, dx=4))
        words.append(
            f"{LETTERS[row].upper()} teaches {nats(problem.question_information[row])} about the question, and "
            f"{nats(problem.world_information[row])} about the world."
        )
    return scene((0, reach), (0.5 - len(problem.experiments), 0.5), pieces, " ".join(words))


def choices_table(problem: Problem, chosen: str) -> str:
    numbers = zip(problem.risks, problem.question_information, problem.world_information, strict=True)
    rows = [(LETTERS[i], experiment_name(problem, i), is_best(problem, i), row) for i, row in enumerate(numbers)]
    rows.append((LETTERS[-1], "Stop", False, (problem.risk_now, 0.0, 0.0)))
    return render("experiments/choices.html", rows=rows, chosen=chosen, fixed=fixed)


def outcome_in_words(problem: Problem, experiment: int, outcome: int) -> str:
    chance, after = problem.outcome_probabilities[experiment, outcome], problem.posteriors[experiment, outcome]
    return (
        f"This time {problem.outcomes[experiment][outcome]}. That had a chance of "
        f"{percent(chance) if chance > 0.005 else f'under {percent(0.01)}'}. Your chance of “yes” goes from "
        f"{percent(float(problem.weights @ problem.answers))} to {percent(float(after @ problem.answers))}. "
        "Your score averages over every outcome, so luck plays no part in it."
    )


def every_run(problem: Problem, experiment: int) -> str:
    """Each outcome with the weights that it leads to, for the browser to draw one from."""
    runs = [
        (chance, outcome_in_words(problem, experiment, outcome), problem.posteriors[experiment, outcome])
        for outcome, chance in enumerate(problem.outcome_probabilities[experiment])
    ]
    return render("experiments/runs.html", problem=problem, runs=runs, percent=percent)


def _before_the_choice(deck: Cases, case: int, story: Story) -> Frame:
    problem, text = story.problem, dict(story.text)
    products = [product(deck.joint[case - 1], order) for order in story.orders]
    names = [experiment_name(problem, experiment) for experiment in range(len(story.options))]
    html = {
        "answers": render(
            "experiments/answers.html", story=story, uneven=np.ptp(problem.weights) > 0.005, percent=percent
        ),
        "worlds": render(
            "experiments/worlds.html", problem=problem, orders=story.orders, products=products, percent=percent
        ),
        "likelihoods": render("experiments/likelihoods.html", problem=problem, names=names, bars=story.bars),
    }
    if case:
        html["joint"] = render("experiments/joint.html", cells=[fixed(share, 4) for share in deck.joint[case - 1]])
    for experiment, (letter, (option, formal)) in enumerate(zip(LETTERS, story.options, strict=False)):
        text |= {f"option_{letter}": option, f"formal_{letter}": formal}
        html[f"predictions_{letter}"] = predictions(story, experiment)
    return Frame(text, {}, {name: Shared(markup) for name, markup in html.items()}, ["three"] if case else [])


def _results(story: Story, letter: str) -> Frame:
    problem, experiments = story.problem, dict(zip(LETTERS, range(len(story.options)), strict=False))
    chosen = experiments.get(letter)
    headline, neutral_headline, reason = verdict(story, chosen)
    text = {"verdict": headline, "neutral_verdict": neutral_headline, "reason": reason}
    text |= {f"gain_{each}": gain(problem, experiment) for each, experiment in experiments.items()}
    flags = [f"best={each}" for each, experiment in experiments.items() if is_winner(problem, experiment)]
    html = {"choices": choices_table(problem, letter)}
    if chosen is not None:
        text |= identity(problem, chosen)
        html["runs"] = every_run(problem, chosen)
    return Frame(text, {"teaching": teaching_scene(problem, chosen)}, html, flags)


def case_block(deck: Cases, values: Values, progress: Progress) -> Block:
    case = values["case"]
    if case > len(deck):
        raise UserError(f"There is no case {case}: this deck has {len(deck)}.")
    story = story_of(deck, case)
    start = _before_the_choice(deck, case, story)
    risk = {"risk_now": nats(story.problem.risk_now), "risk_formula": risk_formula(story.problem)}
    block: dict[str, Frame] = dict.fromkeys((NO_CHOICE, *LETTERS), replace(start, when={"answers": Frame(risk)}))
    for letter in (*LETTERS[: len(story.options)], LETTERS[-1]):
        results = _results(story, letter)
        # That a case is not scored would give a near tie away, so it is told only with the answers.
        unscored = {"count": f"{story.text['count']} (not scored)"} if case and not deck.scored[case - 1] else {}
        block[letter] = replace(start, when={"answers": replace(results, text={**results.text, **risk, **unscored})})
    return block


def still_board(deck: Cases, case: int) -> str:
    """The board without its buttons, for a slide or a phone."""
    story = story_of(deck, case)
    frame = _before_the_choice(deck, case, story)
    html = {name: markup.value for name, markup in frame.html.items()}
    return render("experiments/board.html", letters=LETTERS[: len(story.options)], text=frame.text, html=html)


def score_block(deck: Cases, values: Values, progress: Progress) -> Block:
    """For each case that counts, each choice's risk beside those of chance and of the best. Case 0 never counts."""
    scores = {}
    for case in np.flatnonzero(deck.scored).tolist():
        risks, experiments = dict(zip(LETTERS, deck.choice_risks[case].tolist(), strict=True)), deck.risks[case]
        scores[case + 1] = {"risks": risks, "chance": float(experiments.mean()), "best": float(experiments.min())}
    return {"": Frame(when={"answers": Frame(data={"scores": scores})})}


class Settings(param.Parameterized):
    case = param.Integer(
        default=0,
        bounds=(0, MOST_CASES_ON_A_PAGE),
        label="Case",
        doc="The case shown, from 1; 0 is the two-bit example",
        metadata=about(Role.HIDEABLE | Role.PLACE | Role.FLAG),
    )
    choice = param.Selector(default=NO_CHOICE, objects=list(_CHOICES), label="Choice", doc="The choice in that case")
    choices = Text(
        regex=rf"^[abcs{BLANK}]{{0,{MOST_CASES_ON_A_PAGE + 1}}}$",
        allows="the letters a, b, c, s and _",
        label="Your choices",
        doc="A letter for each case, from case 0: a, b, c, s for stop, or _ for none yet",
        metadata=about(Role.WORK),
    )
    deck = Text(
        regex=r"^([0-9a-f]{8})?$",
        allows="eight of the characters 0 to 9 and a to f",
        label="Deck",
        doc="The fingerprint of the cases that the choices were made on; none for the standard ones",
        metadata=about(Role.SOLUTION),
    )


def _adapt(section: Section, edition: Edition) -> Section:
    deck = standard_cases() if edition.cases is None else edition.cases
    parts = {
        "case": Part(partial(case_block, deck), ("case",), "choice", ("case",)),
        "score": Part(partial(score_block, deck), ()),
    }
    limits = {
        "case": {"max": len(deck), "allows": f"a whole number from 0 to {len(deck):,}"},
        "deck": {"fingerprint": fingerprint(deck), "written": deck_in_links(deck)},
    }
    return replace(section, parts=parts, limits=limits)


SECTION = Section(
    "experiments",
    "Which experiment?",
    position=30,
    views=("experiments",),
    height=900,
    settings=Settings,
    work={"choices": Work("choice", companions=("deck",))},
    rules=[Entry("choice", of="choices", at="case", first=0, letters=_CHOICES)],
    flags={"chosen": ["case !choice=none", "!choice=none !choice=c"]},  # The warm-up has no experiment C.
    inner_plots={
        "teaching": PlotLayout(
            "What each experiment teaches", "information (nats)", "", "bands labels", margin="--margin-wide"
        )
    },
    adapt=_adapt,
    facts={"nats_in_a_bit": math.log(2), "strip_length": 13},
)
