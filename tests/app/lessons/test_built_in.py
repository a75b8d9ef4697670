"""The two lectures: their keys in many worlds, and the facts that their fixed answers rest on."""

import re
from collections import Counter

import numpy as np
import pytest
from nudgelab import sim
from nudgelab.app.classroom.assignment import world_for
from nudgelab.app.cli.lesson import lesson_to_edit
from nudgelab.app.lessons.lesson import settings_at, start_of
from nudgelab.app.lessons.quiz import key_of
from nudgelab.app.page.lessons import built_in, load_lesson
from nudgelab.sim.calm import TRUTH
from support.claims import figures_in
from support.frames import slide
from support.truth import fit

LECTURES = ("world-models", "causal-inference")
ASSIGNED = [world_for(f"s{number}", 0) for number in range(12)]
LINKS = [{"start": start_of(world), "seed": world["seed"]} for world in ASSIGNED]
SLOW = ("more-data", "choose-the-experiment")  # The tour's tests find that both come out as C.


def step_called(name):
    return next(step for lesson in LECTURES for step in built_in(lesson).steps if step.name == name)


@pytest.mark.parametrize("lesson", LECTURES)
def test_one_letter_throughout_does_no_better_than_chance(lesson):
    choices = [step for step in built_in(lesson).steps if step.kind == "choice"]
    for seed in 0, 1, 2, 999_999:
        keys = [
            "c" if step.name in SLOW else key_of(step, settings_at(step, {"seed": seed})).letters for step in choices
        ]
        assert max(Counter("".join(keys)).values()) <= sum(1 / len(step.options) for step in choices)


@pytest.mark.parametrize("lesson", LECTURES)
def test_a_lecture_written_out_for_editing_is_the_same_lecture(lesson, tmp_path):
    (path := tmp_path / "own.toml").write_text(lesson_to_edit(lesson), encoding="utf-8")
    assert [vars(step) for step in load_lesson(path).steps] == [vars(step) for step in built_in(lesson).steps]


def test_steps_that_share_a_name_and_so_an_answer_are_the_same_step():
    first = {}
    for step in (step for lesson in ("tour", "homework", *LECTURES) for step in built_in(lesson).steps):
        assert vars(first.setdefault(step.name, step)) == vars(step)


@pytest.mark.parametrize("lesson", LECTURES)
def test_each_new_step_is_made_in_a_short_log_and_as_a_quiz_that_holds_no_key(lesson):
    of_the_tour = [step.name for step in built_in("tour").steps]
    for number, step in enumerate(built_in(lesson).steps, 1):
        if step.name not in of_the_tour:
            before, after = slide(lesson=lesson, step=number, episodes=30, seed=5)
            assert not re.search(r"\bnone m|\bnan\b|\{", " ".join([*before.text.values(), *after.text.values()]))
            assert step.kind == "slide" or ("key" in after.data and "key" not in before.data)
            assert "key" not in slide(lesson=lesson, step=number, quiz=True, **LINKS[0])[1].data


def log_at(name, link):
    values = settings_at(step_called(name), link)
    return sim.make_log(**{name: values[name] for name in vars(sim.LogSetup())})


@pytest.mark.parametrize("link", [{}, *LINKS])
def test_the_fixed_answers_hold_in_an_assigned_world(link):
    perfect = log_at("a-perfect-operator", link)
    assert abs(fit(perfect)[0]) < 0.2 and abs(np.corrcoef(perfect.nudge, perfect.wind)[0, 1]) == pytest.approx(1)
    timid = log_at("mixing-the-winds", link)
    assert fit(timid)[0] < -0.2 and fit(timid, ("velocity", "wind"))[0] > 0.5
    coin = log_at("a-common-effect", link)
    inputs = np.column_stack([coin.nudge, coin.velocity, coin.later_velocity, np.ones_like(coin.nudge)])
    assert np.linalg.lstsq(inputs, coin.wind)[0][0] < -0.2


def test_the_planner_goes_where_the_networks_err_most_in_its_favour():
    for seed in range(8):
        first = sim.spend(seed=seed).first
        assert first.mean.argmax() == (first.mean - TRUTH).argmax()
    assert figures_in(slide(lesson="world-models", step=12)[1].text["why"]) == [5.67, 1.37, 2.21]


def test_a_glimpse_wins_four_bets_in_five_and_seeing_the_other_coin_half():
    assert figures_in(slide(lesson="world-models", step=14)[1].html["diagram"]) == [2, 4, 50, 0, 4, 80]


def test_the_kidney_stones_are_the_published_ones():
    table = slide(lesson="causal-inference", step=13)[0].text["diagram"]
    published = [(273, 350), (289, 350), (81, 87), (234, 270), (192, 263), (55, 80)]
    cells = [figure for cured, patients in published for figure in (100 * cured / patients, cured, patients)]
    assert figures_in(table) == [*cells, 83, 78, 1986, 1994]
