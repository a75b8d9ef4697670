"""The tour: the figures and the right answer of each step, against a fresh run of the library."""

import json
import re
from functools import cache

import numpy as np
import pytest
from nudgelab import sim
from nudgelab.app.classroom.assignment import world_for
from nudgelab.app.lessons.adjusting import adjustment_verdict, instrument_verdict
from nudgelab.app.lessons.lesson import start_of
from nudgelab.app.lessons.readouts import fixed
from nudgelab.app.page.config import PageConfig
from nudgelab.app.page.requests import first_requests, request_for
from nudgelab.app.page.schema import opened
from nudgelab.app.views.log.scenes import truth_lines
from nudgelab.sim.calm import GRID, TRUTH, WALL_NUDGE
from nudgelab.sim.spending import AUTOMATIC
from scipy import stats
from support.claims import figures_in, label
from support.frames import slide as shown
from support.frames import tour_quiz, unpack

LOGS = [{}, {"seed": 5, "episodes": 30}, {"seed": 2, "episodes": 30}, {"seed": 1, "walls": False}]
TRUE_EFFECT = (1 - np.exp(-0.35 * 2)) / 0.35
RANGES = {
    "Less than 0.5 m": (-9, 0.495),
    "From 0.5 to 1 m": (0.495, 1.005),
    "More than 1 m": (1.005, 9),
    "Less than a tenth": (0, 0.1),
    "A tenth to a half": (0.1, 0.5),
    "More than half": (0.5, 9),
    "It falls by more than 0.1": (-9, -0.105),
    "It stays within 0.1": (-0.105, 0.105),
    "It rises by more than 0.1": (0.105, 9),
    "Less than twice as large": (0, 2),
    "Two to five times as large": (2, 5),
    "More than five times as large": (5, 1e9),
}


def plain(text):
    return text.replace("−", "-").replace("\N{NO-BREAK SPACE}", " ")


class Slide:
    def __init__(self, step, settings):
        self.before, self.after = shown(step=step, **settings)
        self.right = self.after.data["key"]["letters"][0]
        assert f"right={self.right}" in self.after.flags

    def asks_with(self, *figures):
        assert figures_in(f"{self.before.text['story']} {self.before.text['question']}") == list(figures)
        return self

    def explains_with(self, *figures):
        """Any figures after these are in sentences that test_truth.py checks."""
        assert figures_in(self.after.text["why"])[: len(figures)] == list(figures)
        return self

    @property
    def answer(self):
        return plain(self.after.text[f"option_{self.right}"])

    def answers(self, value):
        low, high = RANGES[self.answer]
        assert low <= value <= high, (self.answer, value)
        return self


def check_log_plot(frame, *slopes):
    """The description and the drawing both hold just these lines."""
    assert figures_in(frame.about["log"])[2:] == list(slopes)
    drawn = [np.diff(each["y"])[0] / np.diff(each["x"])[0] for each in frame.plots["log"]["layers"]["lines"]]
    assert sorted(set(np.round(drawn, 2))) == pytest.approx(sorted(set(np.round(slopes, 2))), abs=0.011)


def slopes_of(**settings):
    return {model: fit.slope for model, fit in sim.analyse(**settings).fits.items()}


def truths(**settings):
    return truth_lines(sim.analyse(**settings)).values()


@pytest.mark.parametrize("settings", LOGS, ids=label)
def test_steps_1_and_2_find_the_gap_and_its_cause(settings):
    slopes, first, second = slopes_of(**settings), Slide(1, settings), Slide(2, settings)
    first.asks_with(2, settings.get("episodes", 1000), 1, slopes["state"]).answers(TRUE_EFFECT)
    first.explains_with(1, 2, 2, TRUE_EFFECT, slopes["state"])
    check_log_plot(first.before, slopes["state"])
    check_log_plot(first.after, slopes["state"], TRUE_EFFECT)
    second.explains_with(1, slopes["wind"], slopes["state"]).answers(slopes["wind"])
    check_log_plot(second.before, slopes["state"])
    check_log_plot(second.after, slopes["state"], slopes["wind"])


def test_step_3_finds_that_more_data_leaves_the_gap():
    slide = Slide(3, {"seed": 5})
    small, large = (sim.analyse(seed=5, episodes=size).fits["state"] for size in (1000, 200_000))
    first, last = (TRUE_EFFECT - fit.slope for fit in (small, large))
    slide.asks_with(1, 1000, first, 200_000).answers(last / first)
    slide.explains_with(last, 2 * small.robust_error, 2 * large.robust_error)
    assert [figures_in(each.about["growth"])[1] for each in (slide.before, slide.after)] == [1000, 200_000]


@pytest.mark.parametrize("settings", LOGS, ids=label)
def test_step_4_guesses_the_wind(settings):
    log, slide = sim.analyse(**settings, watched=12), Slide(4, settings)
    state, belief = log.fits["state"].slope, log.fits["belief"].slope
    slide.asks_with(1.2, 1).explains_with(belief, TRUE_EFFECT, 100 * log.unexplained_belief).answers(belief)
    assert ("Really" in slide.after.text["why"]) == (sim.average_effect(**settings, watched=12) > 1.43)
    check_log_plot(slide.before, state, *truths(**settings, watched=12))
    check_log_plot(slide.after, state, belief, *truths(**settings, watched=12))


@pytest.mark.parametrize("settings", [*LOGS, {"seed": 47}], ids=label)
def test_steps_5_and_6_are_trials_with_gentle_and_hard_nudges(settings):
    coins = [settings | {"who": "coin", "noise": noise} for noise in (0.5, 1.5)]
    (gentle, hard), fifth, sixth = (
        (slopes_of(**each)["state"] for each in coins),
        Slide(5, settings),
        Slide(6, settings),
    )
    fifth.explains_with(1, gentle, TRUE_EFFECT).answers(gentle)
    assert "randomised trial" in fifth.after.text["why"]
    assert figures_in(fifth.after.text["why"])[-1] == sim.analyse(**coins[0]).log_cost
    sixth.explains_with(gentle, hard, TRUE_EFFECT).answers(round(hard, 2) - round(gentle, 2))
    check_log_plot(fifth.before, slopes_of(**settings)["state"], TRUE_EFFECT)
    for frame in fifth.after, sixth.before:
        check_log_plot(frame, gentle, *truths(**coins[0]))
    check_log_plot(sixth.after, hard, *truths(**coins[1]))
    assert sixth.after.plots["log"]["x"][1] > sixth.before.plots["log"]["x"][1]


@pytest.mark.parametrize("settings", [{}, {"seed": 3, "first_nudges": 4}, {"seed": 7}], ids=label)
def test_step_7_looks_beyond_the_log(settings):
    first, slide, beyond = sim.spend(**settings).first, Slide(7, settings), np.abs(GRID) > 0.8 + 1e-9
    error, spread = np.sqrt(np.mean((first.mean - TRUTH)[beyond] ** 2)), first.spread[beyond].mean()
    slide.asks_with(len(first.nudges), 0.8).explains_with(error, spread).answers(error / spread)
    assert first.nudges.max() < WALL_NUDGE and (first.members[:, -1] > TRUTH[-1] + 0.5).all()
    for frame, revealed in (slide.before, False), (slide.after, True):
        curves = [each["y"] for each in frame.plots["band"]["layers"]["lines"] if len(each["x"]) == len(GRID)]
        assert revealed == any(np.allclose(curve, TRUTH, atol=1e-3) for curve in curves)
        assert len(figures_in(frame.about["band"])) == (4 if revealed else 2)


def test_step_8_judges_the_strategies_on_twenty_logs():
    """Its key once came from one lucky log, it drew the fits before the guess, and it could leave its winner out."""
    settings = {"seed": 3, "first_nudges": 4}
    study, slide = sim.study(**settings), Slide(8, settings)
    random, disagreement, gaps = worst = [study.after[name].worst for name in ("random", "disagreement", "gaps")]
    assert gaps.mean() < disagreement.mean() < random.mean() and slide.answer == "Fill the gaps"
    slide.asks_with(8, 4, 20).explains_with(*np.mean(worst, axis=1), (gaps < disagreement).sum(), 20)
    assert set(slide.before.plots) == {"picks"} and set(slide.after.plots) == {"study"}
    picks = [sorted(each.nudges[-4:]) for each in sim.spend(AUTOMATIC, **settings, rounds=1).after.values()]
    assert figures_in(slide.before.about["picks"]) == np.ravel(picks).tolist()
    drawn = [each["x"] for each in slide.after.plots["study"]["layers"]["marks"]]
    assert np.allclose(drawn, worst, atol=1e-3)


def test_exploring_step_8_opens_the_study_that_its_answer_rests_on():
    assert shown(step=8, seed=3, first_nudges=4)[1].data["explored"]["open"] == ["study"]


@pytest.mark.parametrize("settings", LOGS, ids=label)
@pytest.mark.parametrize("step", [9, 10, 11, 12])
def test_steps_9_to_12_ask_about_one_adjustment_each(step, settings):
    log, given = {
        9: ({}, ("velocity", "wind")),
        10: ({"who": "coin", "noise": 0.5}, ("velocity", "later_velocity")),
        11: ({"noise": 0.35}, ("velocity", "dice")),
        12: ({}, None),
    }[step]
    results, slide = sim.adjustments(**settings, **log), Slide(step, settings)
    found, usual = results[given] if given else results.instrument, results[["velocity"]]
    verdict = adjustment_verdict(results, given) if given else instrument_verdict(results)
    assert plain(verdict) in plain(slide.after.text["why"])
    assert not slide.before.plots and "dag-open" not in slide.before.html["diagram"]
    told = [figure for each in (found, usual) for figure in (each.slope, 2 * each.robust_error)]
    assert figures_in(slide.after.about["estimate"]) == [TRUE_EFFECT, *told]
    if step == 9:
        assert slide.answer == "The wind"
        assert "wind held" in slide.after.html["diagram"] and "wind held" not in slide.before.html["diagram"]
    else:
        assert usual.slope in figures_in(slide.before.text["story"])
        slide.answers(round(found.slope, 2) - round(usual.slope, 2) if step == 11 else found.slope)


@cache
def packed(step, hide=()):
    config = PageConfig(opened({"hide": list(hide)}))
    return request_for(config, "tour", opened({"step": step}, config.defaults)).make()


def test_the_key_keeps_the_released_letters():
    assert [tour_quiz(step).key.letters for step in range(1, 13)] == list("cccbcacc" + "baac")
    assert list(tour_quiz(8).options.values()) == ["Random", "Disagreement", "Fill the gaps"]


def test_the_tour_ignores_her_other_controls():
    assert tour_quiz(4, seed=77, friction=0.8, noise=1, who="coin", first_nudges=5) == tour_quiz(4, seed=77)


@pytest.mark.parametrize(("step", "seed", "episodes", "sound"), [(6, 403606, 127, "a"), (12, 857684, 246, "c")])
def test_a_lucky_log_does_not_make_the_sound_prediction_wrong(step, seed, episodes, sound):
    lucky, long = (tour_quiz(step, seed=seed, episodes=size) for size in (episodes, 10_000))
    assert (long.key.letters, lucky.key.letters) == (sound, f"b{sound}")
    assert f"A long log gives {sound.upper()}" in lucky.why and "long log" not in long.why


def test_step_8_draws_no_moral_from_a_tie():
    after, asked = sim.study(seed=3, first_nudges=4).after, tour_quiz(8, seed=3, first_nudges=4)
    assert stats.ttest_rel(after["disagreement"].worst, after["gaps"].worst).pvalue > 0.2
    assert asked.key.letters == "cb" and "too close to call" in asked.why and "guide" not in asked.why


@pytest.mark.parametrize("student", ["s01", "s02", "s03"])
def test_in_an_assigned_world_each_step_asks_about_that_world_and_gives_away_no_other(student):
    world = world_for(student, 0)
    link = {"start": start_of(world), "seed": world["seed"], "quiz": True}
    log = sim.analyse(**world)
    coin = sim.analyse(**world | {"who": "coin", "noise": 0.5}).fits["state"].slope
    secrets = {fixed(each) for each in (log.true_effect, coin, abs(log.gap.total))} - {fixed(log.fits["state"].slope)}
    for step in range(1, 13):
        before, after = shown(step=step, **link)
        said = " ".join([*before.text.values(), *before.about.values()])
        assert vars(before).keys() == vars(after).keys() and after.text == before.text and "key" not in after.data
        assert step == 8 or not secrets & set(re.findall(r"−?\d+\.\d+", said)), (step, said)
        assert "truth" not in [each["text"] for plot in after.plots.values() for each in plot["layers"]["labels"]]
    assert log.fits["state"].slope in figures_in(shown(step=1, **link)[0].text["question"])


@pytest.mark.parametrize("step", [1, 2, 5, 6])
def test_no_wind_shows_or_is_sent_when_it_is_hidden(step):
    """The tour once revealed the wind, whatever `hide` said."""
    telltale = re.compile(r"wind-\d|winds\"|wind blows (left|right)|[Bb]lue")
    assert telltale.search(json.dumps(unpack(packed(step)), default=list))
    assert not telltale.search(json.dumps(unpack(packed(step, ("wind",))), default=list))
    for frame in shown(step=step, hide=["wind"]):
        assert frame.plots and not telltale.search(json.dumps(vars(frame), default=list))


def test_there_is_no_tour_when_the_answers_are_hidden():
    """`--hide answers` and then `?step=1&guess=skip` once printed the truth."""
    assert "tour" not in PageConfig(opened({"hide": ["answers"]})).parts
    assert all(
        each.part is not PageConfig().parts["tour"]
        for each in first_requests(PageConfig(), opened({"hide": ["answers"], "step": 7}))
    )


def test_the_whole_tour_is_small_enough_for_a_file():
    assert sum(len(packed(step)) for step in range(1, 13)) < 130_000
