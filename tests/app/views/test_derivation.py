"""The working that a case shows: each line adds up, and agrees with sums written out here."""

import re
from itertools import product

import numpy as np
import pytest
from nudgelab.sim.choice import standard_cases, two_bit_problem
from scipy.stats import entropy
from support.claims import figures_in
from support.frames import frames, words_of

DECK = standard_cases()


def chance(joint, **values):
    return sum(
        share
        for share, cell in zip(joint, product((0, 1), repeat=3), strict=True)
        if all(cell["XYZ".index(name)] == value for name, value in values.items())
    )


def factor(joint, written, y):
    """Reads P(Z=1 | Y, X=1)."""
    own, _, causes = written.partition(" | ")
    given = {name[0]: y if name == "Y" else 1 for name in causes.split(", ") if name}
    return chance(joint, **given, **{own[0]: y if own == "Y" else 1}) / chance(joint, **given)


@pytest.mark.parametrize("case", range(1, 13))
def test_each_worlds_product_is_what_is_left_when_the_arrows_into_x_are_cut(case):
    joint, worlds = DECK.joint[case - 1], frames("case", case=case)["none"].html["worlds"].split("candidate")[1:]
    for markup, order, answer in zip(worlds, DECK.orders_of(case - 1), DECK.problem(case - 1).answers, strict=True):
        formula, numbers = map(words_of, re.findall(r'class="formula">(.*?)</p>', markup))
        cut, *kept = re.findall(r"P\((.*?)\)", formula)
        assert cut.startswith("X=1") and markup.count('class="cut"') == order.index("X")
        factors = [factor(joint, written, y) for y in (0, 1) for written in kept]
        assert figures_in(numbers) == [*factors, answer]
        assert np.reshape(factors, (2, 2)).prod(axis=1).sum() == pytest.approx(answer)


@pytest.mark.parametrize("case", [0, 2, 7])
def test_the_risk_removed_is_the_information_about_the_question(case):
    problem = DECK.problem(case - 1) if case else two_bit_problem()
    weights, answers, text = problem.weights, problem.answers, frames("case", case=case)["b"].text
    of_worlds, mixed = entropy([answers, 1 - answers]), weights @ answers
    risk = entropy([mixed, 1 - mixed]) - weights @ of_worlds
    assert figures_in(text["risk_formula"]) == [mixed, *np.column_stack([weights, of_worlds]).ravel(), risk]
    both = np.array([weights * answers, weights * (1 - answers)]) @ problem.tables[1]
    entropies = [entropy(both.sum(axis=1)), entropy(both.sum(axis=0)), entropy(both.ravel())]
    information = entropies[0] + entropies[1] - entropies[2]
    assert figures_in(text["information"]) == [*entropies, information]
    assert figures_in(text["risk_removed"]) == [risk, risk - information, information]
    *terms, left = figures_in(text["risk_left"])
    assert left == risk - information and np.dot(terms[::2], terms[1::2]) == pytest.approx(float(left), abs=2e-3)
