"""Interventions, against a product of mechanisms worked out one cell at a time."""

from itertools import product

import numpy as np
import pytest
from nudgelab.sim.choice import ORDERS, Cases, make_cases
from nudgelab.sim.choice.worlds import Intervention, answers, intervene

CELLS = [dict(zip("XYZ", values, strict=True)) for values in product((0, 1), repeat=3)]
EVERY_ORDER = np.arange(6)[None]


def chance(joint, **values):
    return sum(p for p, cell in zip(joint, CELLS, strict=True) if values.items() <= cell.items())


def run_mechanisms(joint, order, cell, fixed):
    result, before = 1.0, {}
    for variable in order:
        if variable in fixed:
            result *= cell[variable] == fixed[variable]
        else:
            result *= chance(joint, **before, **{variable: cell[variable]}) / chance(joint, **before)
        before[variable] = cell[variable]
    return result


@pytest.mark.parametrize(("target", "value"), list(product("XYZ", (0, 1))))
def test_an_intervention_keeps_every_other_mechanism(target, value):
    joints = np.random.default_rng(value).dirichlet(np.full(8, 0.5), 5)
    intervention = Intervention(target, value)
    found = np.zeros((5, 6, 8))
    found[..., intervention.cells] = intervene(joints, EVERY_ORDER.repeat(5, 0), intervention)
    expected = [
        [[run_mechanisms(p, order, cell, {target: value}) for cell in CELLS] for order in ORDERS] for p in joints
    ]
    np.testing.assert_allclose(found, expected, atol=1e-14)


def test_answers_follow_the_textbook_formulas():
    joint = np.random.default_rng(0).dirichlet(np.ones(8))
    found = dict(zip(map("".join, ORDERS), answers(joint[None], EVERY_ORDER)[0], strict=True))
    adjusted = sum(chance(joint, Y=y) * chance(joint, X=1, Y=y, Z=1) / chance(joint, X=1, Y=y) for y in (0, 1))
    assert found["YXZ"] == pytest.approx(adjusted)
    assert [found["XYZ"], found["XZY"]] == pytest.approx([chance(joint, X=1, Z=1) / chance(joint, X=1)] * 2)
    assert [found["ZXY"], found["ZYX"], found["YZX"]] == pytest.approx([chance(joint, Z=1)] * 3)


def test_one_case_in_full_agrees_with_the_set():
    cases = make_cases(18)
    for index in range(len(cases)):
        problem = cases.problem(index)
        assert problem.worlds == tuple(" → ".join(order) for order in cases.orders_of(index))
        assert problem.risks == pytest.approx(cases.risks[index], abs=1e-14)
        assert problem.risk_now == pytest.approx(cases.risk_now[index], abs=1e-14)
        assert problem.world_information == pytest.approx(cases.world_information[index], abs=1e-14)
        assert problem.question_information == pytest.approx(problem.risk_now - problem.risks, abs=1e-12)


def test_outcomes_are_named_in_the_tables_order():
    assert Intervention("Y", 1).outcomes == ("X=0 Y=1 Z=0", "X=0 Y=1 Z=1", "X=1 Y=1 Z=0", "X=1 Y=1 Z=1")


@pytest.mark.filterwarnings("error")
def test_the_smallest_cells_give_finite_risks():
    joint = np.full((8, 8), 5e-324) + np.eye(8)
    cases = Cases(joint, EVERY_ORDER.repeat(8, 0), np.full((8, 6), 1 / 6), np.ones(8, bool), np.ones(8, bool))
    assert ((cases.choice_risks >= 0) & (cases.choice_risks <= np.log(2) + 1e-12)).all()
    assert np.isfinite(cases.problem(3).posteriors).all()


def test_a_large_set_is_worked_like_a_small_one():
    small = make_cases(18)
    large = small.select(np.arange(18 * 300) % 18)
    np.testing.assert_allclose(large.choice_risks, np.tile(small.choice_risks, (300, 1)), atol=1e-14)
    np.testing.assert_allclose(large.world_information, np.tile(small.world_information, (300, 1)), atol=1e-14)
