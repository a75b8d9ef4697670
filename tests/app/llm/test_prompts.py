"""Each condition's prompt gives what it should and nothing more, and labels are shuffled by seed."""

import json
import re
from collections import Counter
from pathlib import Path

import numpy as np
import pytest
from inspect_ai._util.error import PrerequisiteError
from nudgelab.app.cases.casefile import read_cases
from nudgelab.app.llm.task import choose_experiment
from nudgelab.app.llm.trial import CONDITIONS

DATA = Path(__file__).parents[2] / "data"
CASES = DATA / "cases-version-1.json"


def prompts(path=CASES, **arguments):
    return {sample.id: sample.input for sample in choose_experiment(str(path), **arguments).dataset}


def shown(prompt):
    return tuple(re.findall(r"^\S+: run do\((.*)\)$", prompt, re.MULTILINE))


@pytest.mark.parametrize("condition", CONDITIONS)
def test_a_prompt_holds_exactly_the_numbers_that_its_condition_gives(condition):
    cases = read_cases(CASES)
    for number, prompt in prompts(condition=condition, all_cases=True).items():
        problem = cases.problem(number - 1)
        order = [("X=0", "Y=0", "Y=1").index(name) for name in shown(prompt)]
        likelihoods = [*problem.answers, *problem.tables[order].ravel()]
        added = {"likelihoods": likelihoods, "risks": problem.risks[order]}.get(condition, [])
        numbers = [float(text) for text in re.findall(r"\d+\.\d+(?:e-\d+)?", prompt)]
        np.testing.assert_allclose(numbers, [*cases.joint[number - 1], *problem.weights, *added], rtol=1e-5)
        assert ("exact_risk" in prompt) == (condition == "calculator")
        assert not re.search("informative|near.tie|development", prompt)


@pytest.mark.parametrize("condition", CONDITIONS)
def test_a_files_other_keys_never_reach_a_prompt(tmp_path, condition):
    entries = json.loads(CASES.read_text())["episodes"]
    for entry in entries:
        entry |= {"stratum": "near_tie_hint", "hint": "B", "diagnostics": {}, "actions": entry["actions"][::-1]}
    path = tmp_path / "cases.json"
    path.write_text(json.dumps({"episodes": entries}))
    assert prompts(path, condition=condition, all_cases=True) == prompts(condition=condition, all_cases=True)


def test_labels_are_shuffled_by_seed_and_alike_across_conditions():
    def orders(**arguments):
        return [shown(prompt) for prompt in prompts(**arguments).values()]

    assert orders(seed=1) == orders(seed=1, condition="risks") != orders(seed=2)
    assert set(orders(condition="named")) == {("X=0", "Y=0", "Y=1")}
    counts = Counter(orders(path=DATA / "published-cases.json"))
    assert len(counts) == 6
    assert min(counts.values()) > 30


def test_only_scored_cases_are_put_unless_asked():
    assert list(prompts()) == (read_cases(CASES).scored.nonzero()[0] + 1).tolist()
    assert len(prompts(all_cases=True)) == 18


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"condition": "easy"}, "unknown condition 'easy'; use one of plain"),
        ({"seed": -1}, "seed must be"),
        ({"all_cases": "nope"}, "true or false"),
        ({"structured": "yes"}, "structured must be true or false"),
        ({"path": "none.json"}, "cannot read none.json"),
    ],
)
def test_a_bad_argument_is_refused(arguments, cause):
    with pytest.raises(PrerequisiteError, match=cause):
        prompts(**arguments)
