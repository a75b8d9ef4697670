"""The maths: each number in an equation, against the log itself and against the other side of its equation."""

import gzip
import re
from xml.etree import ElementTree

import numpy as np
import pytest
from nudgelab import sim
from nudgelab.app.lessons.readouts import written
from nudgelab.app.page.markup import markup_of
from nudgelab.app.page.requests import request_for
from nudgelab.app.page.schema import DEFAULTS
from nudgelab.app.views.maths.mathml import inline
from support.claims import Shown, check, label
from support.frames import SERVED, frames
from support.worlds import random_worlds

WORLDS = [{}, {"noise": 0}, {"noise": 1.5}, {"who": "coin", "noise": 0}, {"cancel": 0}, *random_worlds(8, seed=2)]
MARKUP = re.search(r'<div data-part="maths".*?</template>', str(markup_of(SERVED).root), re.DOTALL)[0]


def figure(text):
    return Shown(text.replace("−", "-").split()[0])


def frame_at(settings):
    return frames("maths", **settings)[f"{settings.get('noise', 0.1):g}"]


@pytest.mark.parametrize("settings", WORLDS, ids=label)
def test_the_equations_hold_this_logs_numbers(settings):
    analysis, log, frame = sim.analyse(**settings), sim.make_log(**settings), frame_at(settings)
    setup, world, fit = log.setup, log.setup.world, analysis.fits["state"]
    inputs = np.column_stack([np.ones_like(log.wind), log.velocity])
    nudge, distance, wind = (
        each - inputs @ np.linalg.lstsq(inputs, each)[0] for each in (log.nudge, log.distance, log.wind)
    )
    b, c, kappa, v, sigma = world.nudge_gain, world.wind_gain, setup.compensation, np.mean(wind**2), setup.noise
    expected = {
        "B": b,
        "C": c,
        "kappa": kappa,
        "sigma": sigma,
        "V": v,
        "k": setup.watched,
        "prior": setup.gust**-2,
        "per_step": 1 / world.belief_variance(1) - setup.gust**-2,
        "precision": 1 / world.belief_variance(setup.watched),
        "still_hidden": 100 * analysis.unexplained_belief,
        "steps_to_halve": np.argmax(world.belief_variance(np.arange(200)) <= setup.gust**2 / 2),
    }
    assert frame.flags - {"slight"} == {
        flag for flag, on in (("varies", fit.slope is not None), ("confounded", kappa)) if on
    }
    if fit.slope is not None:
        share = sigma**2 / (sigma**2 + kappa**2 * v)
        expected |= {"slope": nudge @ distance / (nudge @ nudge), "error": fit.robust_error, "s": share}
        expected |= {"rest": 1 - share, "formula": b - c * kappa * v / (kappa**2 * v + sigma**2)}
        assert figure(re.search(r"width:([\d.]+)%", frame.html["bar"])[1]) == 100 * share
    if kappa:
        expected |= {"all_wind": b - c / kappa, "even_noise": np.sqrt(kappa**2 * v)}
        assert figure(frame.text["formula"]) == share * b + (1 - share) * (b - c / kappa)
    assert {name: figure(frame.text[name]) for name in expected} == expected
    assert frame.text["free_share"] == written("free_share", analysis.free_share)


@pytest.mark.parametrize("settings", WORLDS, ids=label)
def test_what_is_said_of_bias_and_cost_is_true(settings):
    now, frame = sim.analyse(**settings), frame_at(settings)

    def bias(analysis):
        return abs(analysis.fits["state"].closed_form - analysis.true_effect)

    def elsewhere(noise, shown, cost):
        other = sim.analyse(**settings | {"noise": float(noise)})
        return noise != now.setup.noise and shown == bias(other) and cost == other.log_cost

    claims = {
        "The wind has no say in these nudges, so there is no bias to remove": bias(now) == 0,
        "At noise # the bias would be # and the cost # m": elsewhere,
        "At noise #": lambda noise: noise == now.setup.noise,
        "the bias is #": lambda shown: shown == bias(now),
        "the log costs # m": lambda cost: cost == now.log_cost,
    }
    check(frame.text["verdict"], claims)
    about = "Bias against the log’s cost as noise grows, marked at noise #"
    check(frame.about["tradeoff"], {about: lambda noise: noise == now.setup.noise})
    (mark,) = frame.plots["tradeoff"]["layers"]["marks"]
    assert [*mark["x"], *mark["y"]] == pytest.approx([now.log_cost, bias(now)], abs=1e-3)


def test_the_kicks_scatter_is_what_the_first_equation_leaves_over():
    log = sim.make_log(friction=0.8, walls=False, episodes=20_000)
    world = log.setup.world
    left = log.distance - world.nudge_gain * (log.velocity + log.nudge) - world.wind_gain * log.wind
    assert figure(frame_at({"friction": 0.8}).text["kick_spread"]) == left.std()


def test_every_slot_is_filled():
    assert set(re.findall(r'data-(?:text|readout)="(\w+)"', MARKUP)) == set(frame_at({}).text)


def test_the_notation_nests():
    math = ElementTree.fromstring(inline("frac { ∑ a⊥² } { { 1 } + $V } = 2"))
    assert [each.tag for each in math] == ["mfrac", "mo", "mn"]
    assert [each.tag for each in math[0][0].iter()] == ["mrow", "mo", "msup", "msub", "mi", "mo", "mn"]
    assert math[0][1][2].attrib == {"data-text": "V"}


def test_it_is_small_enough_for_the_first_screen_and_for_one_file():
    assert len(gzip.compress(MARKUP.encode())) < 4000
    assert len(request_for(SERVED, "maths", DEFAULTS).make()) < 6000
