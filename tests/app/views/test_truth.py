"""Each kind of claim about a log, held against the truth in 200 random worlds and in those where one once was false.

A claim is found by a few of its words. Every kind must be found somewhere, so a rewording cannot leave one unchecked.
"""

import re
from collections import Counter
from functools import cached_property

import numpy as np
import pytest
from nudgelab import sim
from nudgelab.app.lessons import log as words
from nudgelab.app.lessons.adjusting import adjustment_verdict, instrument_verdict
from nudgelab.app.views.worlds import verdict as world_verdict
from support.claims import Shown
from support.frames import frames
from support.truth import Truth, fit
from support.worlds import random_worlds

ONCE_FALSE = [
    {"watched": 16},
    {"watched": 12},
    {"gust": 0.5, "friction": 0.2},
    {"cancel": -1, "noise": 1},
    {"cancel": -0.5, "noise": 0.3, "watched": 16},
    {"noise": 1.5},
    {"who": "coin"},
    {"who": "coin", "noise": 0.5, "seed": 47},
    {"who": "coin", "noise": 1.5},
    {"noise": 0.05},
    {"noise": 0.05, "episodes": 30},
    {"cancel": 0.5},
    {"who": "coin", "noise": 0},
    {},
]
NUMBER = r"(less than 0\.01|-?\d+(?:\.\d+)?)"


class World(Truth):
    @cached_property
    def own(self):
        return self.log()

    @cached_property
    def own_without_walls(self):
        return self.log(walls=False)

    @cached_property
    def free(self):
        return self.long_log(walls=False)

    @cached_property
    def walled(self):
        return self.long_log() if self.setup.walls else self.free

    @cached_property
    def is_trial(self):
        """The wind has no say in the nudges."""
        return np.allclose(self.own.nudge, self.own.dice) and self.own.nudge.std() > 0

    def has_bias(self, said, sign):
        """The page measures the wind's variance on its own log, which a short log does only roughly."""
        slope, error = fit(self.free)
        bias = slope - self.effect
        slack = 4 * error + abs(bias) * 6 / np.sqrt(self.setup.episodes) + 0.005
        return not self.is_trial and abs(sign * said - bias) <= slack

    def is_due_to_walls(self, verb, said):
        change = fit(self.own)[0] - fit(self.own_without_walls)[0]
        return abs(said - (change if verb == "raises" else -change)) <= 0.006

    def is_due_to_chance(self, verb, said):
        """What is left once the walls are gone, and the wind's part by theory is taken off."""
        analysis = sim.analyse(**vars(self.setup) | {"walls": False})
        rest = fit(self.own_without_walls)[0] - analysis.fits["state"].closed_form
        return abs(said - (rest if verb == "raises" else -rest)) <= 0.006

    def finds_the_average_effect(self, controls=("velocity",)):
        slope, error = fit(self.walled, controls)
        return abs(slope - self.average) < 4.5 * error + 0.02

    @cached_property
    def average(self):
        return self.average_effect(self.walled)

    @cached_property
    def replayed(self):
        """What 1 m/s adds on average, with the walls if there are any."""
        return self.effect_of_one(self.walled)

    @cached_property
    def expected_f(self):
        """Of the instrument's first stage, in a log of this length."""
        log = self.free
        rest = log.nudge - log.dice
        rest = rest - np.polyval(np.polyfit(log.velocity, rest, 1), log.velocity)
        return self.setup.episodes * log.dice.var() / max(rest.var(), 1e-12)


LOG_CLAIMS = {
    "[Tt]he log says (?:a 1 m/s nudge adds )?# m": lambda world, said: said == fit(world.own)[0],
    "Really (?:it|a 1 m/s nudge) adds # m": lambda world, said: abs(said - world.replayed) < 0.04,
    "Away from the walls (?:it|a 1 m/s nudge) adds # m": lambda world, said: (
        said == world.effect_of_one(world.own_without_walls)
    ),
    "is a randomised trial": lambda world: world.is_trial and world.finds_the_average_effect(),
    "is a confounder": lambda world: not world.is_trial,
    "hides # m": lambda world, said: world.has_bias(said, -1),
    "outweighs it. That lowers the log’s answer by # m": lambda world, said: (
        world.has_bias(said, -1) and said > world.effect - 0.01
    ),
    "credit for # m": lambda world, said: world.has_bias(said, 1),
    "wind’s part of the miss, which in this log is # m": lambda world, said: world.has_bias(
        said, -np.sign(world.setup.cancel)
    ),
    "which (raises|lowers) the log’s answer by # m": World.is_due_to_walls,
    "Chance (raises|lowers) the log’s answer by # m": World.is_due_to_chance,
    "these nudges add # m per m/s": lambda world, said: world.is_trial and said == world.average_effect(world.own),
    "misses that by # m, and only by chance": lambda world, said: (
        world.finds_the_average_effect() and said == abs(fit(world.own)[0] - world.average_effect(world.own))
    ),
    "wrong sign": lambda world: fit(world.own)[0] < 0 and fit(world.free)[0] < 0.1,
    "looks better than it is": lambda world: (
        abs(fit(world.own)[0] - world.effect) < max(map(abs, vars(sim.analyse(**vars(world.setup)).gap).values()))
    ),
    "no confounder is to blame": lambda world: (
        sim.analyse(**vars(world.setup) | {"walls": False}).fits["wind"].do_error
        < 0.9 * sim.analyse(**vars(world.setup)).fits["wind"].do_error
    ),
    "every nudge is zero": lambda world: not world.own.nudge.any(),
}


def is_biased(world, given):
    """Beside these controls, the nudge still tells of the wind."""
    log = world.free
    inputs = np.column_stack([np.ones_like(log.wind), *(getattr(log, name) for name in given), log.nudge])
    return abs(np.linalg.lstsq(inputs, log.wind)[0][-1]) > 1e-9 and not world.is_trial


def bias(world, given):
    return abs(fit(world.free, given)[0] - world.effect)


def is_partly_closed(world, given):
    without = [name for name in given if name != "belief"]
    return is_biased(world, given) and bias(world, given) < bias(world, without) + 4 * fit(world.free, without)[1]


def splits_the_effect(world, given, through, left):
    """A ball that is nudged, and then given its unnudged twin's later velocity, keeps only the first second's gain."""
    direct = (1 - np.exp(-world.setup.friction)) / world.setup.friction
    return "later_velocity" in given and left == direct and through == world.effect - direct


ADJUSTMENT_CLAIMS = {
    "back door is closed": lambda world, given: not world.is_trial and world.finds_the_average_effect(given),
    "no back door to close": lambda world, given: world.is_trial and world.finds_the_average_effect(given),
    "back door is (?:still )?open": is_biased,
    "partly closed": is_partly_closed,
    "bias is amplified": lambda world, given: (
        bias(world, given) + 4 * fit(world.free, given)[1] > bias(world, [name for name in given if name != "dice"])
        and is_biased(world, given)
    ),
    "# m comes through the later velocity. Holding that fixed leaves # m": splits_the_effect,
    "further down": lambda world, given: (
        fit(world.free, given)[0] < world.setup.world.direct_gain + 3 * fit(world.free, given)[1]
    ),
    "(?:which agrees|in line|chance has put)": lambda world, given: world.finds_the_average_effect(given),
    "(?:estimate is|comes to) #": lambda world, given, said: said == fit(world.own, given)[0],
    "average effect of these nudges is #": lambda world, given, said: said == world.average_effect(world.own),
    "Positivity is lost": lambda world, given: (
        np.linalg.matrix_rank([world.own.nudge, *(getattr(world.own, name) for name in given)], 1e-9)
        == np.linalg.matrix_rank([0 * world.own.nudge, *(getattr(world.own, name) for name in given)], 1e-9)
    ),
}
INSTRUMENT_CLAIMS = {
    "is a weak instrument": lambda world: world.expected_f < 45,
    "is an instrument": lambda world: world.expected_f > 1,
    "no instrument": lambda world: not world.own.dice.any(),
}


def hold_against_the_truth(text, claims, *arguments):
    """The kinds of claim that the text makes."""
    text, found = text.replace("−", "-").replace("\N{NO-BREAK SPACE}", " "), set()
    for pattern, holds in claims.items():
        for match in re.finditer(pattern.replace("#", NUMBER), text):
            said = [
                each if each.isalpha() else Shown(each.replace("less than 0.01", "0.00")) for each in match.groups()
            ]
            assert holds(*arguments, *said), f"{match[0]!r} is false in {text!r}, at {arguments[0].setup}"
            found.add(pattern)
    assert found, f"nothing is checked in {text!r}"
    return found


def claims_made(settings, number):
    world, analysis, results = World(settings), sim.analyse(**settings), sim.adjustments(**settings)
    card = f"{words.headline(analysis)} {words.reason(analysis)}"
    assert ("randomised trial" in card) == world.is_trial
    assert ("confounder" in card) == (not world.is_trial and world.own.nudge.any())
    texts = [card, words.why_acting_fails(analysis), world_verdict(analysis)]
    if analysis.gap and number % 4 == 0:
        texts.append(frames("data", **settings)[""].text["verdict"])
    found = hold_against_the_truth(" ".join(texts), LOG_CLAIMS, world)
    for given in sim.ADJUSTMENT_SETS[number % 8 :: 8]:
        found |= hold_against_the_truth(adjustment_verdict(results, given), ADJUSTMENT_CLAIMS, world, given)
    return found | hold_against_the_truth(instrument_verdict(results), INSTRUMENT_CLAIMS, world)


def test_every_kind_of_claim_is_made_and_is_true_wherever_it_is_made():
    made = Counter()
    for number, settings in enumerate([*ONCE_FALSE, *random_worlds(200, seed=19)]):
        made.update(claims_made(settings, number))
    assert set(made) == {*LOG_CLAIMS, *ADJUSTMENT_CLAIMS, *INSTRUMENT_CLAIMS}


@pytest.mark.parametrize("settings", [{"cancel": -1, "noise": 1}, {"noise": 1.5}, {"who": "coin", "noise": 0.05}])
def test_the_sections_and_the_drawing_give_one_split(settings):
    noise, gap = f"{settings['noise']:g}", sim.analyse(**settings).gap
    card, maths = frames("log", **settings)[noise], frames("maths", **settings)[noise]
    reach = max(1.5, *map(abs, vars(gap).values()))
    for name, part in vars(gap).items():
        assert Shown(card.text[f"gap_{name}"].replace("−", "-")) == part
        assert Shown(re.search(r"--part:([-.\d]+)", card.html[f"bar_{name}"])[1]) == part / reach
    if gap.wind:
        data = frames("data", **settings)[""]
        assert all(f"{abs(gap.wind):.2f}" in each for each in (card.text["reason"], data.text["verdict"]))
        assert f"bias is {abs(gap.wind):.2f}" in maths.text["verdict"]


def test_an_instrument_is_weak_by_the_usual_rule_and_not_by_its_margin():
    results = sim.adjustments(noise=0.05)
    assert results.instrument.first_stage_f > 30 and "weak" not in instrument_verdict(results)
