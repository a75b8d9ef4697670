"""Which experiment? Its verdicts and drawings, checked by sums written out here, and the fingerprint of a deck."""

import re
from dataclasses import replace
from html import unescape
from pathlib import Path

import numpy as np
import pytest
from nudgelab.app.lessons.cases.deck import deck_in_links, fingerprint, read_deck
from nudgelab.app.lessons.cases.story import story_of
from nudgelab.app.lessons.cases.verdict import verdict
from nudgelab.app.lessons.readouts import percent
from nudgelab.app.page.config import PageConfig
from nudgelab.app.render.assets import render
from nudgelab.app.views.experiments import predictions
from nudgelab.sim.choice import Cases, make_cases, make_contrasting_cases, standard_cases, two_bit_problem
from support.claims import Shown, check
from support.frames import frames

PUBLISHED = Path(__file__).parents[2] / "data/published-cases.json"
DECK = standard_cases()


def problem_of(case):
    return DECK.problem(case - 1) if case else two_bit_problem()


def board_of(story):
    """What a student sees: each world's answer in percent, and each named bar's height in every world."""
    answers = np.array(
        re.findall(r"<b>(\d+)", render("experiments/answers.html", story=story, uneven=False, percent=percent)), float
    )
    bars = {}
    for experiment, letter in zip(range(len(story.options)), "ABC", strict=False):
        markup = predictions(story, experiment)
        heights = np.array(re.findall(r"--height: ([\d.]+)", markup), float).reshape(len(answers), -1)
        bars[letter] = dict(zip(re.findall(r"<span>(\w+)</span>", markup), heights.T, strict=True))
    return answers, bars


def check_verdict(story, chosen, words):
    problem, (answers, bars) = story.problem, board_of(story)
    risks, place, distances = problem.risks, "ABC".index, []

    def is_best(letter):
        return risks[place(letter)] <= risks.min() + 1e-12

    def groups(letter, bar):
        """The worlds above and below the biggest step in a bar, which must be big enough to see."""
        heights = bars[letter][bar]
        steps = np.diff(np.sort(heights))
        assert steps.max() > 0.038
        is_tall = heights > np.sort(heights)[steps.argmax()]
        return np.flatnonzero(is_tall), np.flatnonzero(~is_tall)

    def are_the_answers(letter, bar, *phrases):
        said = [int(re.search(r"\d+", phrase)[0]) for phrase in phrases]
        for worlds, phrase, figure in zip(groups(letter, bar), phrases, said, strict=True):
            assert figure == pytest.approx(np.average(answers[worlds], weights=problem.weights[worlds]), abs=1.001)
            assert ("average" in phrase) == (np.ptp(answers[worlds]) > 0)
            assert "weighted" in phrase or "average" not in phrase or np.ptp(problem.weights[worlds]) < 1e-9
        distances.append(abs(said[0] - said[1]))
        return True

    def is_a_clue(letter, bar, tall, short, tall_answer, short_answer, again):
        letter = letter.strip()
        for worlds, named in zip(groups(letter, bar), (tall, short), strict=True):
            assert [int(number) - 1 for number in re.findall(r"\d", named)] == list(worlds)
        return again == letter and is_best(letter) and are_the_answers(letter, bar, tall_answer, short_answer)

    def teaches_more(letter):
        return problem.world_information.argmax() == place(letter.strip()) and not is_best(letter.strip())

    def has_same_average(letter, bar):
        tall, short = (np.average(answers[each], weights=problem.weights[each]) for each in groups(letter.strip(), bar))
        return teaches_more(letter) and abs(tall - short) <= 2

    shares = risks / max(problem.risk_now, 1e-300)
    claims = {
        "No experiment is needed. The likely worlds all but agree on your question": problem.risk_now < 1e-4,
        "This case is a near tie": np.ptp(risks) <= 1e-4,
        "No experiment helps with your question much more than another": np.ptp(shares) <= 0.05,
        "There is so little doubt to remove that your choice hardly matters": problem.risk_now < 0.002,
        "Yes, @ is the best choice": lambda letter: place(letter) == chosen and is_best(letter),
        "You chose to stop, but @ is the best choice": lambda letter: chosen is None and is_best(letter),
        "You chose @, but @ is the best choice": lambda mine, best: (
            place(mine) == chosen and is_best(best) and not is_best(mine)
        ),
        "@’s “@” bar is taller in @ than in @. Their answers differ too: @ against @. "
        "So @ gives a clue to the answer": lambda *said: is_a_clue(*said) and distances[0] > 0,
        "No other experiment gives a stronger one": lambda: is_best(re.search(r"So (\w)", words)[1]),
        "It leaves the least doubt, though that is hard to see in the bars": lambda: (
            risks.mean() - risks.min() < 0.01  # never in a case that `cases make` calls informative
        ),
        "@ teaches more about the world, but its “@” bar separates closer answers: @ against @": lambda letter, *said: (
            teaches_more(letter) and are_the_answers(letter.strip(), *said) and distances[1] < distances[0]
        ),
        "@ teaches more about the world, but its “@” bar separates worlds with the same average answer": (
            has_same_average
        ),
        "@ teaches more about the world, but less about your question": teaches_more,
    }
    check(words, claims)


def outcome_index(case, experiment, words):
    """Read an outcome from its words alone."""
    if not case:
        return int("heads" in words)
    first, second = "YZ" if experiment == 0 else "XZ"
    out = words.partition("without")[0]
    return 0 if "stay home" in words else 2 * (first in out) + (second in out)


def outcome_claims(case, chosen):
    problem = problem_of(case)

    def follows_bayes(outcome, chance, before, after):
        joint = problem.weights * problem.tables[chosen, :, outcome_index(case, chosen, outcome)]
        expected = joint.sum(), problem.weights @ problem.answers, joint @ problem.answers / joint.sum()
        is_chance = expected[0] < 0.01 if chance == "under 1" else Shown(chance) == 100 * expected[0]
        return is_chance and (before, after) == (100 * expected[1], 100 * expected[2])

    return {
        "This time @. That had a chance of @ %. Your chance of “yes” goes "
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
        check_verdict(story_of(DECK, case), chosen, words)
        assert text["verdict"].endswith(text["neutral_verdict"]) and "You" not in text["neutral_verdict"]
        runs = re.findall(r'data-chance="(.*?)" hidden>\s*<p>(.*?)</p>', block[letter].html.get("runs", ""))
        if chosen is not None:
            assert [float(chance) for chance, _ in runs] == pytest.approx(
                problem.weights @ problem.tables[chosen], abs=1e-6
            )
        for _, outcome in runs:
            check(unescape(outcome), outcome_claims(case, chosen))
        for sentence in re.split(r"(?<=\.) ", block[letter].about["teaching"]):
            check(sentence, taught)
        for option, risk in zip("abc", problem.risks, strict=False):
            share = 100 * (1 - risk / problem.risk_now)
            check(text[f"gain_{option}"], {"# % less doubt": lambda said, share=share: said == share})
            assert (f"best={option}" in block[letter].flags) == (f"{option.upper()} is the best" in words)


def unfiltered_cases(count, worlds):
    """As a teacher's own file may hold: any table, from flat to steep, and uneven weights."""
    random, flags = np.random.default_rng(worlds), np.ones(count, bool)
    joint = np.exp(random.normal(size=(count, 8)) * random.uniform(0, 3, (count, 1)))
    orders = np.array([random.permutation(6)[:worlds] for _ in range(count)])
    return Cases(joint / joint.sum(1, keepdims=True), orders, random.dirichlet([1] * worlds, count), flags, flags)


def test_the_verdict_is_true_of_the_board_in_any_deck():
    independent = replace(DECK.select([0]), joint=np.full((1, 8), 1 / 8))
    decks = [read_deck(PUBLISHED), make_cases(90, seed=1), make_contrasting_cases(24, seed=1), independent]
    for deck in decks + [unfiltered_cases(40, worlds) for worlds in range(2, 7)]:
        for case in range(1, len(deck) + 1):
            story, chosen = story_of(deck, case), (0, 1, 2, None)[case % 4]
            judged = verdict(story, chosen)
            check_verdict(story, chosen, f"{judged.headline} {judged.reason}")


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
