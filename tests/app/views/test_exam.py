"""The exam and trusting a model: what they draw and say, against closed forms and other worlds."""

from collections import Counter

import numpy as np
import pytest
from nudgelab import sim
from nudgelab.app.lessons.exam import exam_reason
from nudgelab.app.lessons.figures import graded
from nudgelab.app.lessons.trust import attempts
from nudgelab.app.page.schema import opened
from support.claims import figures_in
from support.frames import frames
from support.truth import Truth, fit
from support.worlds import random_worlds


def test_the_marks_are_the_balls_that_the_errors_come_from():
    for model, frame in frames("exam", watched=16).items():
        *acting, watching = frame.plots["exam"]["layers"]["marks"]
        misses = [np.concatenate([each["y"] - each["x"] for each in balls]) for balls in ([watching], acting)]
        errors = [np.sqrt(np.mean(each**2)) for each in misses]
        assert [len(each) for each in misses] == [400, 400]
        assert errors == pytest.approx([float(each) for each in figures_in(frame.text["headline"])], abs=0.006)
        assert model != "wind" or (acting[1]["y"] > acting[1]["x"]).mean() > 0.9  # A bounce shortens the distance.


def test_a_quiz_shows_only_the_balls_that_are_watched():
    frame = frames("exam", hide=["answers"])["state"]
    assert len(frame.plots["exam"]["layers"]["marks"]) == 1 and not frame.text


def ratio(model, **settings):
    found = sim.analyse(**settings).fits[model]
    return found.do_error / found.see_error


def test_the_cause_of_a_failure_is_one_whose_removal_cures_it():
    found = Counter()
    known = [{}, {"watched": 16}, {"who": "coin", "noise": 0.05, "episodes": 30}, {"noise": 0}, {"noise": 0.55}]
    for world in known + random_worlds(60, seed=3):
        truth = Truth(world)
        for model in sim.MODELS:
            grade = graded(model, opened(world))
            found[grade.causes] += 1
            assert ("It fails" in exam_reason(grade)) == bool(grade.causes)
            if "wind" in grade.causes:
                slope, error = fit(truth.long_log(walls=False), ("velocity", "belief")[: 1 + (model == "belief")])
                assert model != "wind" and abs(slope - truth.effect) > 3 * error, world
            if grade.causes == ("chance",):
                assert ratio(model, **world | {"walls": False, "episodes": 20_000}) < 1.5, world
            if "walls" in grade.causes:
                assert sim.exam(**world).bounced.any(), world
            if grade.causes == ("walls",):
                with_walls, without = (sim.analyse(**world | {"walls": each}).fits[model] for each in (True, False))
                assert without.do_error < with_walls.do_error, world
    assert {(), ("wind",), ("walls",), ("chance",), ("wind", "walls")} <= found.keys()


def test_the_model_that_ignores_the_wind_overshoots_tenfold():
    frame = frames("trust")["0.2"]
    assert figures_in(frame.text["headline"]) == [1.5, 2.16, 11]
    assert figures_in(frame.text["reason"]) == [0.2, 0.13, 1.44, 0.47, 0.67, 0.14, 0.2]
    ends = [roll["places"]["to"] - roll["places"]["last"] for roll in frame.data["rolls"]]
    assert ends == pytest.approx([2.16, 0.67, 0.2], abs=0.011)


def test_each_model_divides_by_its_slope_and_the_ball_follows_the_true_one():
    bounced = 0
    for world in [{"walls": True}, {"walls": False}, *random_worlds(20, seed=4)]:
        truth, tried = Truth(world), attempts(sim.analyse(**world), 0.5)
        if "state" in tried:
            assert tried["state"].nudge == pytest.approx(np.clip(0.5 / fit(truth.log())[0], -3, 3))
        for attempt in tried.values():
            free_end = 2 + truth.effect * (2 + attempt.nudge)
            assert attempt.bounces == (world["walls"] and not 0.1 <= free_end <= 7.9)
            assert attempt.bounces or attempt.adds == pytest.approx(truth.effect * attempt.nudge)
            bounced += attempt.bounces
    assert bounced
