"""The study over 20 first logs."""

import re

import numpy as np
from nudgelab import sim
from support.claims import Shown, check
from support.ensemble_claims import NAMES
from support.frames import frames


def test_each_strategy_is_scored_on_what_it_aims_at():
    """The question's strategy was scored only on the worst error."""
    settings = {"seed": 3, "log_range": 2.0, "first_nudges": 4, "question": -2.0}
    after, frame = sim.study(**settings).after, frames("study", **settings)[""]
    worst = {name: ensemble.worst for name, ensemble in after.items() if name != "question"}
    means = {name: errors.mean() for name, errors in worst.items()}
    there = {name: ensemble.error[:, 20].mean() for name, ensemble in after.items()}
    near = {name: (np.abs(each.nudges[:, 4:] + 2).round(6) < 0.4).any(axis=1).sum() for name, each in after.items()}
    control = sim.study(["own"], own=[-2.4, -1.6, -2.8, -1.2] * 2, **settings).after["own"]
    claims = {
        "Simply trying the nearest allowed nudges, with no model, averages # m": lambda mean: (
            mean == control.error[:, 20].mean()
        ),
        "Disagreement beats random from # of the 20 first logs": lambda wins: (
            wins == sum(worst["disagreement"] < worst["random"])
        ),
        "Its worst error averages # m, against # m": lambda *said: said == (means["disagreement"], means["random"]),
        "The lowest average goes to “@”, at # m. It beats disagreement # times in 20": lambda name, mean, wins: (
            mean == means[NAMES[name]] == min(means.values())
            and wins == sum(worst[NAMES[name]] < worst["disagreement"])
        ),
        "Spending for the question aims only at # m/s, so we judge it there": lambda nudge: nudge == -2,
        "Its error there averages # m. Disagreement’s averages # m": lambda *said: (
            said == (there["question"], there["disagreement"])
        ),
        "it tried too near the question from # of the 20 first logs": lambda count: count == near["disagreement"],
        "Each strategy’s worst error from 20 first logs, with a line joining the dots of each log": True,
        "For @ it averages # m": lambda name, mean: mean == means[NAMES[name]],
    }
    for words in frame.text["verdict"], frame.text["question_verdict"], *re.split(r"(?<=\.) ", frame.about["study"]):
        check(words, claims)
    assert "for the question" not in frame.html["means"] + frame.about["study"]
    assert re.findall(r"<td>(\d+)</td>", frame.html["question"]) == [*map(str, near.values()), "0"]
    assert Shown(frame.text["nearest_worst"]) == control.worst.mean()
    assert near["question"] == 0
