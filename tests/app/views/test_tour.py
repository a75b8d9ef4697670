"""The tour: every story, question, option, explanation and plot description, against a fresh run of the library."""

import json
import re
from functools import cache

import numpy as np
import pytest
from nudgelab import sim
from nudgelab.app.page.config import PageConfig
from nudgelab.app.page.schema import opened
from nudgelab.app.views.adjust.words import adjustment_verdict, instrument_verdict
from nudgelab.app.views.log import words
from nudgelab.app.views.tour import STEPS, answer_key, quiz
from nudgelab.sim.calm import GRID, TRUTH, WALL_NUDGE
from support.claims import check, label
from support.frames import frames, unpack

LOGS = [{}, {"seed": 3}, {"seed": 5, "episodes": 30}, {"seed": 2, "episodes": 30}, {"seed": 1, "walls": False}]
ENSEMBLES = [{}, {"seed": 3, "first_nudges": 4}]
STRATEGIES = {"random": "random", "disagreement": "disagreement", "fill the gaps": "gaps"}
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


def figures(*values):
    """The claim that the figures shown are these."""
    return lambda *shown: all(each == value for each, value in zip(shown, values, strict=True))


def checked_elsewhere(sentence):
    """The log card's and the adjust section's own tests check these sentences claim by claim."""
    return {plain(sentence): True}


class Slide:
    def __init__(self, step, settings):
        block = frames("tour", step=step, **settings)
        self.before, self.after = block["none"], block["skip"]

    def says(self, prompt, explanation):
        check(f"{self.before.text['story']} {self.before.text['question']}", prompt)
        check(self.after.text["verdict"], explanation)
        return self

    @property
    def answer(self):
        (letter,) = (flag[-1] for flag in self.after.flags if flag.startswith("right="))
        return plain(self.after.text[f"option_{letter}"])

    def answers(self, value):
        low, high = RANGES[self.answer]
        assert low <= value <= high, (self.answer, value)
        return self


def check_log_plot(frame, log, *lines):
    """The description and the drawing both hold just these lines."""
    names = {"state": "ignores wind", "belief": "guesses wind", "truth": "truth", "bands": "within one wind"}
    slopes = {model: fit.slope for model, fit in log.fits.items()}
    slopes |= {"truth": log.true_effect, "bands": slopes["wind"]}
    setup = log.setup
    claims = {
        f"Scatter plot of distance against nudge for # of the {setup.who}’s balls at noise # m/s. Slopes": figures(
            min(setup.episodes, 1000), setup.noise
        )
    }
    claims |= {f"{names[name]} #": figures(slopes[name]) for name in lines}
    check(frame.about["tour_log"], claims)
    drawn = [
        float(np.ptp(each["y"]) * np.sign(each["y"][1] - each["y"][0]) / np.ptp(each["x"]))
        for each in frame.plots["tour_log"]["layers"]["lines"]
    ]
    nearest = [min(lines, key=lambda name: abs(slopes[name] - slope)) for slope in drawn]
    assert set(nearest) == set(lines) and drawn == pytest.approx([slopes[name] for name in nearest], abs=2e-3)


@pytest.mark.parametrize("settings", LOGS, ids=label)
def test_step_1_teaches_the_world_and_asks_for_the_truth(settings):
    log, slide = sim.analyse(**settings), Slide(1, settings)
    slope = log.fits["state"].slope
    prompt = {
        "A ball rolls along a floor. Friction slowly drains its speed, and a wind pushes it": log.setup.friction > 0,
        "An operator feels the wind and nudges the ball once, to keep it on course": log.setup.cancel == 1,
        "A log records the nudge and the distance in the next 2 s, but not the wind": True,
        "The line through the log’s # balls says that a 1 m/s nudge adds # m of distance": figures(
            log.setup.episodes, slope
        ),
        "How much does it really add": True,
    }
    explanation = {
        "With no friction, # m/s for # s would add # m": lambda speed, time, far: time == 2 and far == speed * time,
        "Friction cuts that to # m": figures((1 - np.exp(-0.35 * 2)) / 0.35),
        "Yet the log says # m": figures(slope),
        "What we see beside a nudge is not what the nudge does": log.true_effect - slope > 0.5,
    }
    slide.says(prompt, explanation).answers(log.true_effect)
    check_log_plot(slide.before, log, "state")
    check_log_plot(slide.after, log, "state", "truth")


@pytest.mark.parametrize("settings", LOGS, ids=label)
def test_step_2_compares_balls_in_the_same_wind(settings):
    log, slide, rows = sim.analyse(**settings), Slide(2, settings), sim.make_log(**settings).columns()
    against = np.corrcoef(rows["wind"], rows["nudge"])[0, 1] < -0.8
    prompt = {
        "The operator nudges back in a tailwind and forward in a headwind": against,
        "The log left that wind out. Suppose that we get it back, and compare only balls that met the same wind": True,
        "Among balls in the same wind, how much does a 1 m/s nudge seem to add": True,
    }
    explanation = {
        "In the same wind, a 1 m/s nudge adds # m": figures(log.fits["wind"].slope),
        "With all winds mixed it seems to add # m": figures(log.fits["state"].slope),
        "the nudges work against the wind": against,
        "A hidden cause of both the nudge and the distance is called a confounder": True,
    }
    slide.says(prompt, explanation).answers(log.fits["wind"].slope)
    check_log_plot(slide.before, log, "state")
    check_log_plot(slide.after, log, "state", "bands")


@pytest.mark.parametrize("settings", [{}, {"seed": 5}], ids=label)
def test_step_3_finds_that_more_data_leaves_the_gap(settings):
    slide = Slide(3, settings)
    tiny, small, large = (sim.analyse(**settings, episodes=size).fits["state"] for size in (30, 1000, 200_000))
    first, last = (sim.TRUE_EFFECT - fit.slope for fit in (small, large))
    prompt = {
        "The line’s slope is the distance that a 1 m/s nudge seems to add": True,
        "With # balls it missed the truth by a gap of # m": figures(1000, first),
        "The same operator now keeps a far longer log, still without the wind": True,
        "With # balls, how much of the gap is left": figures(200_000),
    }
    explanation = {
        "The gap is still # m": figures(last),
        "The margin for chance shrinks from # m to # m": figures(2 * small.robust_error, 2 * large.robust_error),
        "Every new ball repeats the same mistake": abs(large.slope - small.slope) < 0.1,
        "we are only surer of a wrong answer": large.robust_error < small.robust_error < last / 10,
        "An error that more data cannot cut is called bias": True,
    }
    slide.says(prompt, explanation).answers(last / first)
    for frame, size, fit in (slide.before, 1000, small), (slide.after, 200_000, large):
        ends = [each.slope + side * 2 * each.robust_error for each in (tiny, fit) for side in (-1, 1)]
        claims = {
            "The slope and its interval as the log grows from # to # balls": figures(30, size),
            "The interval is # to # at first, and # to # at last": figures(*ends),
        }
        check(frame.about["tour_growth"], claims)


@pytest.mark.parametrize("settings", LOGS, ids=label)
def test_step_4_guesses_the_wind(settings):
    log, slide = sim.analyse(**settings, watched=12), Slide(4, settings)
    prompt = {
        "Wind changes a ball’s speed, so we can guess the wind by watching the ball": log.unexplained_belief < 1,
        "The “guesses wind” model watches for # s before the nudge": figures(1.2),
        "Then it compares balls for which its guess was the same": True,
        "How much will this model say that a 1 m/s nudge adds": True,
    }
    explanation = {
        "It says # m, and the truth is # m": figures(log.fits["belief"].slope, log.true_effect),
        "Its guess leaves # % of the wind’s variance hidden": figures(100 * log.unexplained_belief),
        "the operator still acts on that part": log.fits["belief"].closed_form < log.true_effect,
        "Such a stand-in for a confounder is called a proxy": True,
    }
    slide.says(prompt, explanation).answers(log.fits["belief"].slope)
    check_log_plot(slide.before, log, "state", "truth")
    check_log_plot(slide.after, log, "state", "truth", "belief")


@pytest.mark.parametrize("settings", LOGS, ids=label)
def test_step_5_randomises(settings):
    log, slide = sim.analyse(**settings, who="coin", noise=0.5), Slide(5, settings)
    prompt = {
        "We send the operator home. A coin now picks each nudge at random, typically # m/s either way": figures(0.5),
        "The wind blows as before, and the log still leaves it out": True,
        "How much will the coin’s log say that a 1 m/s nudge adds": True,
    }
    explanation = checked_elsewhere(words.verdict(log))
    explanation["The price: these balls typically end # m off course"] = figures(log.log_cost)
    slide.says(prompt, explanation).answers(log.fits["state"].slope)
    check_log_plot(slide.before, sim.analyse(**settings), "state", "truth")
    check_log_plot(slide.after, log, "state", "truth")


@pytest.mark.parametrize("settings", LOGS, ids=label)
def test_step_6_nudges_harder(settings):
    gentle, hard = (sim.analyse(**settings, who="coin", noise=noise) for noise in (0.5, 1.5))
    slide, (before, after) = Slide(6, settings), (log.fits["state"].slope for log in (gentle, hard))
    prompt = {
        "With nudges of typically # m/s, the coin’s log had a slope of #": figures(0.5, before),
        "Now the coin nudges harder, typically # m/s": figures(1.5),
        "The floor is 8 m long, and ends in walls": hard.setup.walls,
        "The floor has no walls": not hard.setup.walls,
        "What do the harder nudges do to the slope": True,
    }
    explanation = checked_elsewhere(words.reason(hard)) | {
        "It goes from # to #": figures(before, after),
        "Away from any wall the truth is #": figures(hard.true_effect),
    }
    slide.says(prompt, explanation).answers(round(after, 2) - round(before, 2))
    check_log_plot(slide.before, gentle, "state", "truth")
    check_log_plot(slide.after, hard, "state", "truth")
    assert "wider axes" in slide.after.text["caption"]
    assert slide.after.plots["tour_log"]["x"][1] > slide.before.plots["tour_log"]["x"][1]


def test_a_trial_with_bounces_is_called_right():
    """Step 6 once called the coin's 1.15 a wrong answer, though it is the average effect of those nudges."""
    explanation, log = plain(quiz(6, {}).explanation), sim.analyse(who="coin", noise=1.5)
    assert "is right, but the question has changed" in explanation and "wrong" not in explanation
    assert f"{log.marginal_effect:.2f} m" in explanation


@pytest.mark.parametrize("settings", [*ENSEMBLES, {"seed": 7}], ids=label)
def test_step_7_looks_beyond_the_log(settings):
    first, slide, beyond = sim.spend(**settings).first, Slide(7, settings), np.abs(GRID) > 0.8 + 1e-9
    error, spread = np.sqrt(np.mean((first.mean - TRUTH)[beyond] ** 2)), first.spread[beyond].mean()
    prompt = {
        "Now there is no wind, and a wall stands ahead of the ball": True,
        "Five small neural networks, an ensemble": len(first.members) == 5,
        "learn the distance from # nudges within ±# m/s": figures(len(first.nudges), 0.8),
        "How much they disagree, their spread, is meant to warn us of error": True,
        "Beyond the log’s range, how large is the networks’ real error, compared with their spread": True,
    }
    explanation = {
        "Beyond the log they are off by # m, and their spread is # m": figures(error, spread),
        "No nudge in their log reached the wall": first.nudges.max() < WALL_NUDGE,
        "they all miss the bounce": (first.members[:, -1] > TRUTH[-1] + 0.5).all(),
        "Agreeing is not the same as being right": error > 2 * spread,
        "Here their spread is a fair warning": error <= 2 * spread,
    }
    slide.says(prompt, explanation).answers(error / spread)
    for frame, revealed in (slide.before, False), (slide.after, True):
        lines = frame.plots["tour_band"]["layers"]["lines"]
        assert revealed == any(
            len(each["y"] if each["y"] is not None else ()) == len(TRUTH) and np.allclose(each["y"], TRUTH, atol=1e-3)
            for each in lines
        )
        claims = {
            "Distance against nudge, as predicted by the ensemble of first log": True,
            "The first log has # nudges within ±# m/s": figures(len(first.nudges), 0.8),
        }
        worst = figures(first.worst, GRID[first.error.argmax()])
        check(
            frame.about["tour_band"],
            claims | {"For first log the worst error is # m, at # m/s": worst} if revealed else claims,
        )


@pytest.mark.parametrize("settings", ENSEMBLES, ids=label)
def test_step_8_judges_the_strategies_on_twenty_logs(settings):
    """Its key once came from one lucky log, it drew the fits before the guess, and it could leave its winner out."""
    study, slide = sim.study(**settings), Slide(8, settings)
    worst = {name: study.after[key].worst for name, key in STRATEGIES.items()}
    best = min(worst, key=lambda name: worst[name].mean())
    prompt = {
        "We may try # more nudges, # at a time": figures(8, 4),
        "We can pick them at random, or where the networks disagree most": True,
        "or in the widest gaps between those tried": True,
        "One log can be lucky, so we play this from # different first logs": figures(len(worst[best])),
        "On average, which way leaves the networks’ worst error smallest": True,
    }
    explanation = {
        "The worst error averages # m for random, # m for disagreement and # m for fill the gaps": figures(
            *(each.mean() for each in worst.values())
        ),
        "“@” beats “@” on # of the # logs": lambda one, other, wins, logs: (
            one.lower() == best and wins == (worst[best] < worst[other]).sum() and logs == 20
        ),
        "It needs no model, so it still works where the networks agree and are wrong": best == "fill the gaps",
    }
    assert slide.says(prompt, explanation).answer.lower() == best == "fill the gaps"
    assert set(slide.before.plots) == {"tour_picks"} and set(slide.after.plots) == {"tour_study"}
    assert "first 4 nudges" in slide.before.text["caption"] and "20 logs" in slide.after.text["caption"]
    picks = sim.spend(**settings, rounds=1).after
    check(
        slide.before.about["tour_picks"],
        {
            f"Picked by {name}: # m/s, # m/s, # m/s, # m/s": figures(*sorted(picks[key].nudges[-4:]))
            for name, key in STRATEGIES.items()
        },
    )
    claims = {"Each strategy’s worst error from # first logs, with a line joining the dots of each log": figures(20)}
    claims |= {f"For {name} it averages # m": figures(each.mean()) for name, each in worst.items()}
    check(slide.after.about["tour_study"], claims)
    drawn = [each["x"] for each in slide.after.plots["tour_study"]["layers"]["marks"]]
    assert np.allclose(drawn, list(worst.values()), atol=1e-3)


def check_estimates(slide, results, rows):
    assert not slide.before.plots and "dag-open" not in slide.before.html["diagram"]
    claims = {"Estimates beside the true effect of #": figures(results.true_effect)}
    claims |= {f"{name} # ± #": figures(each.slope, 2 * each.robust_error) for name, each in rows.items()}
    check(slide.after.about["tour_estimate"], claims)


@pytest.mark.parametrize("settings", LOGS, ids=label)
def test_step_9_closes_the_back_door(settings):
    results, slide, given = sim.adjustments(**settings), Slide(9, settings), ("velocity", "wind")
    prompt = {
        "In the operator’s world, an arrow leads from each cause to its effect": True,
        "A route from nudge to distance that starts backwards along an arrow is a back door, and misleads us": True,
        "To close one, we hold a variable on it fixed, comparing like with like. That is called adjusting": True,
        "We already adjust for the velocity. What else would close every back door": True,
    }
    assert slide.says(prompt, checked_elsewhere(adjustment_verdict(results, given))).answer == "The wind"
    assert "wind held" in slide.after.html["diagram"] and "wind held" not in slide.before.html["diagram"]
    check_estimates(slide, results, {"adjusted": results[given], "ignores wind": results[["velocity"]]})


@pytest.mark.parametrize("settings", LOGS, ids=label)
def test_step_10_blocks_a_mediator(settings):
    results, slide = sim.adjustments(**settings, who="coin", noise=0.5), Slide(10, settings)
    given = ("velocity", "later_velocity")
    prompt = {
        "The coin’s log said that a 1 m/s nudge adds # m": figures(results[["velocity"]].slope),
        "The diagram calls the coin “dice”": True,
        "To be thorough, we also adjust for the later velocity, the ball’s speed one second after the nudge": True,
        "With the later velocity held fixed, how much does a 1 m/s nudge seem to add": True,
    }
    slide.says(prompt, checked_elsewhere(adjustment_verdict(results, given))).answers(results[given].slope)
    check_estimates(slide, results, {"adjusted": results[given], "ignores wind": results[["velocity"]]})


@pytest.mark.parametrize("settings", LOGS, ids=label)
def test_step_11_amplifies_the_bias(settings):
    results, slide, given = sim.adjustments(**settings, noise=0.35), Slide(11, settings), ("velocity", "dice")
    before = results[["velocity"]]
    prompt = {
        "The operator is back. Dice add a random part to each nudge, typically # m/s": figures(0.35),
        "This log’s slope is #, and the truth is #": figures(before.slope, results.true_effect),
        "The dice were written down, so we adjust for them too": True,
        "What does adjusting for the dice do to the slope": True,
    }
    slide.says(prompt, checked_elsewhere(adjustment_verdict(results, given)))
    slide.answers(round(results[given].slope, 2) - round(before.slope, 2))
    check_estimates(slide, results, {"adjusted": results[given], "ignores wind": before})


@pytest.mark.parametrize("settings", LOGS, ids=label)
def test_step_12_uses_the_dice_as_an_instrument(settings):
    results, slide, rows = sim.adjustments(**settings), Slide(12, settings), sim.make_log(**settings).columns()
    inputs = np.column_stack([rows["dice"], rows["velocity"], np.ones_like(rows["dice"])])
    on_distance, on_nudge = (np.linalg.lstsq(inputs, rows[name])[0][0] for name in ("distance", "nudge"))
    prompt = {
        "Here is the very first log again, which said that a 1 m/s nudge adds # m": figures(
            sim.analyse(**settings).fits["state"].slope
        ),
        "Its wind is lost, but its dice were kept": True,
        "We ask how much the dice moved the distance, and divide by how much they moved the nudge": (
            results.instrument.slope == pytest.approx(on_distance / on_nudge)
        ),
        "Judged by the dice alone, how much does a 1 m/s nudge add": True,
    }
    slide.says(prompt, checked_elsewhere(instrument_verdict(results))).answers(results.instrument.slope)
    check_estimates(slide, results, {"instrument": results.instrument, "ignores wind": results[["velocity"]]})


@cache
def packed(step, hide=()):
    config = PageConfig(opened({"hide": list(hide)}))
    return config.request("tour", opened({"step": step}, config.defaults)).make()


def test_the_key_keeps_the_released_letters():
    assert "".join(answer_key({}).values()) == "cccbcacc" + "baac"
    assert [plain(each) for each in quiz(8, {}).options] == ["Random", "Disagreement", "Fill the gaps"]


def test_the_key_works_out_only_what_is_asked_and_ignores_her_world(monkeypatch):
    asked = answer_key({"seed": 77}, [1, 4])
    monkeypatch.setattr(sim, "analyse", None)
    assert answer_key({"seed": 77, "friction": 0.8, "noise": 1, "first_nudges": 5}, [1, 4]) == asked == {1: "c", 4: "b"}
    with pytest.raises(ValueError, match="step must be from 1 to 12, not 0"):
        quiz(0, {})


def test_each_guess_is_judged():
    outcomes = {guess: frame.text.get("outcome") for guess, frame in frames("tour", step=4).items()}
    assert outcomes == {"none": None, "a": "Not quite.", "b": "Right.", "c": "Not quite.", "skip": "It is B."}


@pytest.mark.parametrize("step", [1, 2, 5, 6])
def test_no_wind_shows_or_is_sent_when_it_is_hidden(step):
    """The tour once revealed the wind, whatever `hide` said."""
    telltale = re.compile(r"wind-\d|winds\"|wind blows (left|right)|[Bb]lue")
    assert telltale.search(json.dumps(unpack(packed(step)), default=list))
    assert not telltale.search(json.dumps(unpack(packed(step, ("wind",))), default=list))
    for frame in frames("tour", step=step, hide=["wind"]).values():
        assert frame.plots and not telltale.search(json.dumps(vars(frame), default=list))


def test_there_is_no_tour_when_the_answers_are_hidden():
    """`--hide answers` and then `?step=1&guess=skip` once printed the truth."""
    assert "tour" not in PageConfig(opened({"hide": ["answers"]})).parts
    assert all(
        each.part is not PageConfig().parts["tour"]
        for each in PageConfig().first_requests(opened({"hide": ["answers"], "step": 7}))
    )


def test_the_whole_tour_is_small_enough_for_a_file():
    assert sum(len(packed(step)) for step in range(1, len(STEPS) + 1)) < 130_000
