"""The library as a notebook meets it: its manual, its errors, and results that are safe to share."""

import dataclasses
import doctest
import math
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from nudgelab import sim

DOCS = Path(__file__).parents[2] / "docs"


def test_the_examples_run_as_written():
    manual = (DOCS / "library.md").read_text(encoding="utf-8").replace("```", "")
    for text in manual, sim.__doc__:
        results = doctest.DocTestRunner().run(doctest.DocTestParser().get_doctest(text, {}, "examples", None, 0))
        assert results.attempted and not results.failed


def test_the_manual_covers_every_public_name():
    manual = (DOCS / "library.md").read_text(encoding="utf-8")
    assert [name for name in sim.__all__ if f"`{name}" not in manual] == []


def test_sim_imports_nothing_of_the_page():
    script = "import sys, nudgelab.sim, nudgelab.sim.choice; print(*sys.modules)"
    modules = set(subprocess.check_output([sys.executable, "-c", script], text=True).split())
    assert "numpy" in modules
    assert not modules & {"panel", "bokeh", "param", "nudgelab.app"}


def test_results_are_read_only():
    log, spending = sim.make_log(), sim.spend(["gaps"], rounds=1)
    results = [log, log.setup, sim.sweep(), sim.analyse(), sim.bootstrap(log), sim.replay(0), sim.rolls([0])]
    arrays = [sim.GRID]
    for result in [*results, spending, spending.setup, spending.first, spending.after["gaps"]]:
        with pytest.raises(dataclasses.FrozenInstanceError):
            setattr(result, dataclasses.fields(result)[0].name, None)
        arrays += [value for value in vars(result).values() if isinstance(value, np.ndarray)]
    assert len(arrays) > 20
    assert not any(array.flags.writeable for array in arrays)


def test_results_do_not_share_the_callers_lists():
    own, noises = [1, 2, 3, -3], np.array([0.1, 0.2])
    spending, sweep = sim.spend(own=own), sim.sweep(noises)
    own[0] = noises[0] = 0
    assert (spending.setup.own[0], sweep.noises[0]) == (1, 0.1)


def test_seeds_repeat_as_their_streams_do_up_to_the_largest():
    assert sim.analyse(seed=2**64 - 1).readouts() == sim.analyse(seed=np.uint32(2**32 - 1)).readouts()
    assert sim.spend(seed=2**64 - 1).readouts() == sim.spend(seed=2**32 - 1).readouts()


BAD_SETTINGS = {
    sim.analyse: {
        "who": ["Coin", None, ["coin"]],
        "noise": [-0.1, math.nan, math.inf, "0.1", None, [0.1], 1e300],
        "watched": [0, 2.5, True, 2**70],
        "episodes": [4, 1e3, 2**70],
        "walls": ["false", None],
        "seed": [-1, "1", 2**70],
        "cancel": [11, math.nan, "1", 10**400],
        "gust": [0, -0.3, None],
        "friction": [0, math.inf, True],
        "adjust": ["wind", ["wind", "speed"], None, [["wind"]]],
        "policy": ["coin"],
        "progress": [0.35],
    },
    sim.sweep: {"noises": [[], [-1], [[0.1]], [math.nan], "foo", None]},
    sim.bootstrap: {"log": [None, {}]},
    sim.spend_each: {"seeds": [3, None]},
    sim.calm_outcome: {"nudges": ["foo", None, [1, math.inf], [1, [2]]]},
    sim.coverage_holds: {"episodes": [None]},
    sim.rolls: {"numbers": [3, [], None]},
    sim.replay: {"episode": [-1, 1000, 0.5]},
    sim.spend: {
        "log_range": [0, 3, math.nan, "0.8"],
        "first_nudges": [0],
        "rounds": [-1, 2**70],
        "seed": [2**70],
        "own": [[3.1], [math.nan], 1.0, "1,2", [[1, 2]], [1, [2]]],
        "question": [3.05, 0.01, math.nan, math.inf, "1"],
        "names": ["random", 3],
    },
    sim.study: {"rounds": [3], "seed": [2**70]},
}


@pytest.mark.parametrize(
    ("function", "name", "value"),
    [(function, name, value) for function, bad in BAD_SETTINGS.items() for name in bad for value in bad[name]],
)
def test_a_bad_setting_is_refused_by_name(function, name, value):
    """Some values used to reach NumPy, whose errors name neither the setting nor the value."""
    with pytest.raises(ValueError, match=f"^{name} "):
        function(**{name: value})


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: sim.analyse(nosie=0.1), TypeError, "nosie"),
        (lambda: sim.replay(0, [1, math.nan]), ValueError, "twin_nudges"),
        (lambda: sim.sweep([0.1]).slopes("foo"), ValueError, "model .* not 'foo'"),
        (lambda: sim.sweep([0.1]).closed_form("foo", 1), ValueError, "model .* not 'foo'"),
        (lambda: sim.sweep([0.1]).closed_form("state", -1), ValueError, "noise .* not -1"),
        (lambda: sim.sweep([0.1])[0.1], ValueError, "index .* not 0.1"),
        (lambda: sim.replay(0).readouts(0.1, twin=2), ValueError, "twin .* not 2"),
        (lambda: sim.replay(0).readouts("foo"), ValueError, "slope .* not 'foo'"),
        (lambda: sim.adjustments()[["speed"]], ValueError, "adjust .* not 'speed'"),
        (lambda: sim.rolls([0, 1000]), ValueError, "numbers .* not 1000"),
        (lambda: sim.rolls([0, 1], [1, 2, 3]), ValueError, r"nudges .* not \(1, 3\)"),
        (lambda: sim.rolls([0], [1], noises=[1]), ValueError, "noises must be left out"),
        (lambda: sim.make_log().replay([1, 2]), ValueError, r"nudges .* not shape \(2,\)"),
        (lambda: sim.make_log(policy=lambda seen: None), ValueError, "policy's nudges .* not None"),
        (lambda: sim.analyse(policy=lambda seen: seen.wind * math.nan), ValueError, "policy's nudges .* not nan"),
        (lambda: sim.study([], first_nudges=1).wins("gaps", "own"), ValueError, "strategies .* not 'gaps'"),
        (lambda: sim.spend(["best"]), ValueError, "random, disagreement, gaps.* not 'best'"),
        (lambda: sim.spend(["question"], rounds=1), ValueError, "not 'question'"),
        (lambda: sim.spend(["own"], rounds=1, own=[1]), ValueError, "not 'own'"),
        (lambda: sim.study([], first_nudges=1).first.plan(), ValueError, "one ensemble"),
    ],
)
def test_other_mistakes_say_what_is_wrong(call, error, message):
    with pytest.raises(error, match=message):
        call()


@pytest.mark.parametrize(
    "work",
    [
        lambda progress: sim.sweep([0.1], progress, episodes=30_000),
        lambda progress: sim.make_log(progress, episodes=30_000),
        lambda progress: sim.adjustments(progress, episodes=30_000),
        lambda progress: sim.average_effect(progress, episodes=30_000),
        lambda progress: sim.bootstrap(sim.make_log(), progress),
        lambda progress: sim.spend(None, progress, rounds=2),
    ],
)
def test_long_work_reports_progress_and_can_be_abandoned(work):
    shares = []
    work(shares.append)
    assert shares == sorted(shares)
    assert 0 <= shares[0] < 0.5 < shares[-1] <= 1

    def abandon(done):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        work(abandon)
