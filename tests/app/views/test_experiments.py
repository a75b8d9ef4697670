"""Which experiment? Its verdicts and drawings, checked by sums written out here, and the fingerprint of a deck."""

import re
from dataclasses import replace
from html import unescape
from pathlib import Path

import numpy as np
import pytest
from nudgelab.app.page.config import PageConfig
from nudgelab.app.views.experiments.deck import deck_in_links, fingerprint, read_deck
from nudgelab.app.views.experiments.story import story_of
from nudgelab.app.views.experiments.verdict import verdict
from nudgelab.sim.choice import standard_cases, two_bit_problem
from support.claims import check
from support.frames import frames

PUBLISHED = Path(__file__).parents[2] / "data/published-cases.json"
DECK = standard_cases()


def problem_of(case):
    return DECK.problem(case - 1) if case else two_bit_problem()


def information(joint):
    independent = np.outer(joint.sum(axis=1), joint.sum(axis=0))
    return sum(p * np.log(p / q) for p, q in zip(joint.ravel(), independent.ravel(), strict=True) if p > 0)


def verdict_claims(problem, chosen, words):
    place, risks = "ABC".index, problem.risks
    sides = [[int(n) - 1 for n in re.findall(r"\d", side)] for side in re.findall(r"worlds? (\d[\d, and]*)", words)]
    joints = problem.weights[:, None] * problem.tables
    of_world = np.array([information(joint) for joint in joints])
    of_side = np.array([information(np.array([j[side].sum(axis=0) for side in sides])) for j in joints if sides])

    def is_widest_split(*_):
        low, high = sorted((problem.answers[side] for side in sides), key=max)
        whole = sorted(sides[0] + sides[1]) == list(range(len(problem.answers)))
        return whole and high.min() - low.max() == np.diff(np.sort(problem.answers)).max()

    def is_best(letter):
        return risks[place(letter.strip())] <= risks.min() + 1e-12

    return {
        "No experiment is needed. These worlds all but agree on your question": problem.risk_now < 1e-4,
        "This case is a near tie. No experiment helps with your question much more than another": np.ptp(risks) <= 1e-4,
        "Yes, @ is the best choice": lambda letter: place(letter) == chosen and is_best(letter),
        "You chose to stop, but @ is the best choice": lambda letter: chosen is None and is_best(letter),
        "You chose @, but @ is the best choice": lambda mine, best: (
            place(mine) == chosen and is_best(best) and not is_best(mine)
        ),
        "On your question, @ disagrees with @": is_widest_split,
        "On your question, @ disagree with @": is_widest_split,
        "@ is best at telling those two sides apart": lambda letter: (
            is_best(letter) and of_side[place(letter.strip())] > of_side.max() - 1e-9
        ),
        "On average, the outcome of @ says most about which answer to expect": is_best,
        "@ teaches more about the world, but mostly tells apart worlds on the same side": lambda letter: (
            of_world.argmax() == place(letter.strip()) != risks.argmin()
            and of_side[of_world.argmax()] < of_world.max() / 2
        ),
        "@ teaches more about the world, but less about your question": lambda letter: (
            of_world.argmax() == place(letter.strip()) and not is_best(letter)
        ),
    }


def outcome_index(case, experiment, words):
    """Read an outcome from its words alone."""
    if not case:
        return int("heads" in words)
    first, second = "YZ" if experiment == 0 else "XZ"
    return 0 if "stay home" in words else 2 * (first in words) + (second in words)


def outcome_claims(case, chosen):
    problem = problem_of(case)

    def follows_bayes(outcome, chance, before, after):
        joint = problem.weights * problem.tables[chosen, :, outcome_index(case, chosen, outcome)]
        expected = joint.sum(), problem.weights @ problem.answers, joint @ problem.answers / joint.sum()
        return (chance, before, after) == tuple(100 * share for share in expected)

    return {
        "With no experiment you see nothing new, so the weights stay as they were": chosen is None,
        "Suppose that you run your experiment once, and @. That had a chance of # %. Your chance of “yes” then goes "
        "from # % to # %. Your score averages over every outcome, so luck plays no part in it": follows_bayes,
    }


@pytest.mark.parametrize("case", range(13))
def test_each_choice_in_each_case(case):
    problem, block = problem_of(case), frames("case", case=case)
    taught = {
        "Bars of what each experiment teaches, in nats": True,
        "@ teaches # about the question, and # about the world": lambda letter, *said: (
            said == (problem.question_information[i := "ABC".index(letter)], problem.world_information[i])
        ),
    }
    for chosen, letter in [*enumerate("abc"[: len(problem.risks)]), (None, "s")]:
        text = block[letter].text
        words = f"{text['verdict']} {text['reason']}"
        check(words, verdict_claims(problem, chosen, words))
        check(text["seen"], outcome_claims(case, chosen))
        for sentence in re.split(r"(?<=\.) ", block[letter].about["teaching"]):
            check(sentence, taught)
        for option, risk in zip("abc", problem.risks, strict=False):
            share = 100 * (1 - risk / problem.risk_now)
            check(text[f"gain_{option}"], {"# % less doubt": lambda said, share=share: said == share})
            assert (f"best={option}" in block[letter].flags) == (f"{option.upper()} is the best" in words)


def test_the_verdict_is_true_of_every_published_case_and_of_worlds_that_agree():
    published = read_deck(PUBLISHED)
    independent = replace(DECK.select([0]), joint=np.full((1, 8), 1 / 8))
    for deck in published, independent:
        for case in range(1, len(deck) + 1):
            words = " ".join(verdict(story_of(deck, case).problem, case % 3))
            check(words, verdict_claims(deck.problem(case - 1), case % 3, words))


@pytest.mark.parametrize("case", [0, 1, 2, 5])
def test_the_drawing_and_its_description_give_each_worlds_predictions(case):
    problem, html = problem_of(case), frames("case", case=case)["none"].html
    worlds = [int(number) - 1 for number in re.findall(r"World </span>(\d)", html["answers"])]
    assert list(map(float, re.findall(r"--yes: ([\d.]+)", html["answers"]))) == pytest.approx(
        problem.answers[worlds], abs=6e-4
    )
    for experiment, table in enumerate(problem.tables):
        markup = unescape(html[f"predictions_{'abc'[experiment]}"])
        bars = np.array(re.findall(r"--height: ([\d.]+); --shared: ([\d.]+)", markup), float) * problem.tables.max()
        assert bars[:, 0] == pytest.approx(table[worlds].ravel(), abs=6e-4)
        assert bars[:, 1] == pytest.approx(np.tile(table.min(axis=0), len(worlds)), abs=6e-4)
        described = re.findall(r"World (\d) predicts: (.*?)\.", markup)
        assert [int(world) - 1 for world, _ in described] == worlds
        for world, words in described:
            said = {outcome_index(case, experiment, o): int(p) for o, p in re.findall(r"([^;]+), (\d+)", words)}
            assert said == pytest.approx(dict(enumerate(100 * table[int(world) - 1])), abs=0.501)


@pytest.mark.parametrize("case", range(13))
def test_a_quiz_looks_the_same_whatever_is_chosen_and_marks_no_near_tie(case):
    block = frames("case", case=case, hide=["answers"])
    assert all(vars(frame) == vars(block["none"]) for frame in block.values())
    assert "scored" not in block["a"].text["count"] and "risk_now" not in block["a"].text


def test_the_warm_up_has_no_verdict_for_a_third_experiment():
    block = frames("case", case=0)
    assert vars(block["c"]) == vars(block["none"])


def test_a_fingerprint_follows_the_cases_and_their_order_but_not_rounding_or_padding():
    assert (fingerprint(DECK), deck_in_links(DECK)) == ("bcf45d35", "")
    assert fingerprint(replace(DECK, joint=DECK.joint * (1 + 1e-14))) == fingerprint(DECK)
    padded = replace(DECK, orders=np.pad(DECK.orders, [(0, 0), (0, 1)]), prior=np.pad(DECK.prior, [(0, 0), (0, 1)]))
    assert fingerprint(padded) == fingerprint(DECK)
    others = [DECK.select(slice(11)), DECK.select(slice(None, None, -1)), replace(DECK, test=~DECK.test)]
    assert len({deck_in_links(deck) for deck in [DECK, *others]}) == 4
    assert PageConfig(cases=others[0]).specs["deck"]["written"] == fingerprint(others[0])
