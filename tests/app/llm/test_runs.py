"""Whole runs on Inspect's mock model, scored from their saved logs."""

import json
import re
import signal
import subprocess
import sys
from itertools import count
from pathlib import Path

import inspect_ai
import numpy as np
import pytest
from inspect_ai.log import read_eval_log, write_eval_log
from inspect_ai.model import ModelOutput, ModelUsage
from inspect_ai.model._providers.mockllm import MockLLM
from nudgelab.app.cases.casefile import read_cases, write_cases
from nudgelab.app.errors import UserError
from nudgelab.app.scores.report import make_report
from nudgelab.app.scores.tables import as_text
from nudgelab.sim.choice import make_cases
from support.systems import user_folders_in

CASES = Path(__file__).parents[2] / "data" / "cases-version-1.json"
DECK = read_cases(CASES)
SCORER = "risk_against_chance"
QUIET = {"display": "none", "ctl_server": False}


@pytest.fixture
def requests():
    """The response schema and the tool choice of each request to the mock model."""
    return []


@pytest.fixture
def script(tmp_path, monkeypatch, requests):
    """Set what the mock model does. Patching its class also scripts the model that a resumed run rebuilds."""
    monkeypatch.chdir(tmp_path)
    for name, folder in user_folders_in(tmp_path).items():
        monkeypatch.setenv(name, folder)

    def use(reply):
        async def generate(self, input, tools, tool_choice, config):
            requests.append((config.response_schema, tool_choice))
            said = reply(input)
            output = ModelOutput.from_content("mock", said) if isinstance(said, str) else said
            output.usage = ModelUsage()  # or Inspect downloads a tokenizer to count with
            return output

        monkeypatch.setattr(MockLLM, "generate", generate)

    return use


@pytest.fixture
def run(script):
    def run_to_log(reply, condition="plain", all_cases=False, structured=False, **options):
        script(reply)
        arguments = {"cases": str(CASES), "condition": condition, "all_cases": all_cases, "structured": structured}
        inspect_ai.eval("nudgelab/choose_experiment", "mockllm/model", task_args=arguments, **QUIET, **options)
        return max(Path("logs").iterdir(), key=lambda path: path.stat().st_mtime_ns)

    return run_to_log


def report_on(log, cases=CASES):
    return make_report(Path(cases), None, [Path(log)], seed=0)


def scored(log):
    return report_on(log)["runs"][0]


def lowest_risk(messages):
    risks = re.findall(r"^([ABC]): (0\.\d+)$", messages[0].text, re.MULTILINE)
    return "Thinking. " * 200 + f"\nANSWER: {min(risks, key=lambda pair: float(pair[1]))[0]}"


def always_c(messages):
    return "ANSWER: C"


def call(label):
    return ModelOutput.for_tool_call("mock", "exact_risk", {"experiment": label})


def test_a_perfect_chooser_and_one_that_always_says_c(run):
    perfect_log, c_log = run(lowest_risk, "risks"), run(always_c, all_cases=True, log_format="json")
    Path("answers.csv").write_text("student,case,choice\ns01,1,X=0\n")
    report = json.loads(json.dumps(make_report(CASES, Path("answers.csv"), [perfect_log, c_log], seed=0)))
    perfect, c = report["runs"]
    assert (perfect["best_choices"], perfect["unreadable"]) == (12, 0)
    assert perfect["risk"] == pytest.approx(report["best_risk"])
    assert perfect["low"] < perfect["score"] < perfect["high"] < 0

    log = read_eval_log(c_log)
    behind_c = [re.search(r"C: run do\((.*)\)", sample.input)[1] for sample in log.samples]
    choices = np.array([["X=0", "Y=0", "Y=1"].index(name) for name in behind_c])
    assert c["risk"] == pytest.approx(DECK.risks[np.arange(18), choices][DECK.scored].mean())
    assert list(c["by_meaning"].values()) == np.bincount(choices[DECK.scored], minlength=4).tolist()
    assert (c["by_label"], c["unscored_by_label"]["C"]) == ({"A": 0, "B": 0, "C": 12, "STOP": 0}, 6)
    assert log.results.scores[0].metrics["scored"].value == pytest.approx(c["score"])

    (difference,) = report["paired_differences"]
    assert difference["mean"] == pytest.approx(c["score"] - perfect["score"])
    text = as_text(report)
    assert f"run 2 minus run 1: {difference['mean']:+.6f}" in text
    assert re.search(r"^run 1 .*\nrun 2 .*\nwhole class ", text, re.MULTILINE)


def test_inspect_finds_the_task_by_name_and_prints_a_fault_plainly(script):
    words = "eval nudgelab/choose_experiment --model mockllm/model -T cases=none.json"
    result = subprocess.run([sys.executable, "-m", "inspect_ai", *words.split()], capture_output=True, text=True)
    assert result.returncode == 1
    assert "cannot read none.json" in result.stdout + result.stderr
    assert "Traceback" not in result.stdout + result.stderr


def test_nonsense_scores_as_stop_and_is_counted(run):
    result = scored(run(lambda messages: "A banana.", "named"))
    assert (result["unreadable"], result["by_meaning"]["stop"]) == (12, 12)
    assert result["risk"] == pytest.approx(DECK.risk_now[DECK.scored].mean())


def test_five_calls_get_three_answers(run):
    def five_calls(messages):
        made = sum(message.role == "tool" for message in messages)
        return call("ABACC"[made]) if made < 5 else "ANSWER: C"

    log = run(five_calls, "calculator")
    for sample in read_eval_log(log).samples:
        results = [message for message in sample.messages if message.role == "tool"]
        assert [result.error is None for result in results] == [True, True, True, False, False]
        behind_b = ["X=0", "Y=0", "Y=1"].index(re.search(r"B: run do\((.*)\)", sample.input)[1])
        assert float(results[1].text.split()[-1]) == pytest.approx(DECK.risks[sample.id - 1, behind_b], abs=1e-11)
    calculator = scored(log)["calculator"]
    shown = np.array([sample.metadata["trial"]["shown"] for sample in read_eval_log(log).samples])
    of_a_and_b = np.take_along_axis(DECK.risks[DECK.scored], shown[:, :2], axis=1)
    assert calculator.pop("lowest_asked")["risk"] == pytest.approx(of_a_and_b.min(axis=1).mean())
    assert "lowest that run 1 asked for" in as_text(report_on(log))
    assert calculator == {
        "calls": 60,
        "refused": 24,
        "wrong_argument": 0,
        "asked": {"A": 12, "B": 12, "C": 0},
        "chosen_unasked": {"A": 0, "B": 0, "C": 12},
    }
    assert "C: asked about in 0, chosen in 12" in as_text(report_on(log))


def test_calls_with_a_wrong_argument_name_are_counted(run):
    wrong = {"label": "A"}
    log = run(
        lambda messages: "ANSWER: C" if messages[1:] else ModelOutput.for_tool_call("mock", "exact_risk", wrong),
        "calculator",
    )
    calculator = scored(log)["calculator"]
    assert (calculator["calls"], calculator["refused"], calculator["wrong_argument"]) == (12, 12, 12)
    assert calculator["lowest_asked"]["by_meaning"]["stop"] == 12
    assert "wrong argument name or type: 12" in as_text(report_on(log))


def test_structured_output_sends_each_cases_schema_and_reads_the_json(run, requests):
    def fill_in(messages):
        return json.dumps(dict.fromkeys(requests[-1][0].json_schema.required, 0.5) | {"answer": "B"})

    result = scored(run(fill_in, "steps", structured=True))
    assert result["by_label"]["B"] == 12
    assert [(step["given"], step["asked"]) for step in result["steps"].values()] == [
        (30, 30),
        (12, 12),
        (12, 12),
        (36, 36),
    ]
    assert requests[0][0].json_schema.properties["answer"].enum == ["A", "B", "C", "STOP"]


def test_the_calculator_stays_usable_with_structured_output(run, requests):
    def ask_then_answer(messages):
        return '{"answer": "A"}' if requests[-1][0] else "Done." if messages[1:] else call("A")

    result = scored(run(ask_then_answer, "calculator", structured=True))
    assert (result["calculator"]["asked"]["A"], result["by_label"]["A"]) == (12, 12)
    assert {(bool(schema), tool_choice) for schema, tool_choice in requests} == {(False, "auto"), (True, "none")}


def test_a_reply_cut_off_in_mid_thought_is_no_choice(run):
    thought = "Let me see.\nANSWER: A\nThe risk of B is 0.5 ×"
    result = scored(run(lambda messages: ModelOutput.from_content("mock", thought, stop_reason="max_tokens")))
    assert (result["unreadable"], result["cut_short"]) == (12, 12)


def test_a_finished_run_is_never_told_to_retry(run):
    assert scored(run(always_c, score=False))["by_label"]["C"] == 12
    with pytest.raises(UserError, match="run it without --no-log-samples"):
        scored(run(always_c, log_samples=False))


def test_a_model_that_calls_for_ever_is_cut_short(run):
    result = scored(run(lambda messages: call("D"), "calculator"))
    assert (result["unreadable"], result["cut_short"]) == (12, 12)
    assert result["calculator"]["refused"] == result["calculator"]["calls"] > 0


def test_steps_are_scored_by_absolute_error(run):
    def slightly_off(messages):
        prompt = messages[0].text
        first_cell = float(re.search(r"Z=0: (\S+)", prompt)[1])
        problem = DECK.problem(np.abs(DECK.joint[:, 0] - first_cell).argmin())
        shown = [problem.experiments.index(name) for name in re.findall(r": run (do\S+)", prompt)]
        outcome = problem.outcomes[shown[0]].index(re.search(r"A shows (.*)", prompt)[1])
        likelihoods = problem.tables[shown[0], :, outcome]
        lines = [f"Q{number}: {answer + 0.1}" for number, answer in enumerate(problem.answers, 1)]
        lines += [f"LIKELIHOOD: {likelihoods[0] - 0.2}", f"POSTERIOR: {likelihoods[0] / likelihoods.sum()}"]
        return "\n".join([*lines, f"RISK B: {problem.risks[shown[1]] + 0.3}", "ANSWER: STOP"])

    log = run(slightly_off, "steps")
    steps = scored(log)["steps"]
    assert [step["mean_absolute_error"] for step in steps.values()] == pytest.approx([0.1, 0.2, 0, 0.3])
    assert [(step["given"], step["asked"]) for step in steps.values()] == [(30, 30), (12, 12), (12, 12), (12, 36)]
    assert "risks: mean absolute error 0.300000, with 12 of 36 given" in as_text(report_on(log))


def test_an_interrupted_run_fails_until_it_is_resumed(run, script, request):
    # A test run started in the background inherits an ignored Ctrl-C.
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    request.addfinalizer(lambda: signal.signal(signal.SIGINT, inherited))
    calls = count(1)

    def interrupted(messages):
        if next(calls) == 6:
            signal.raise_signal(signal.SIGINT)
        return lowest_risk(messages)

    partial = run(interrupted, "risks", max_samples=1)
    with pytest.raises(UserError, match=r"missing [67] of 12 cases .* `inspect eval-retry`") as refusal:
        scored(partial)
    asked_again = []
    script(lambda messages: asked_again.append(messages) or lowest_risk(messages))
    (resumed,) = inspect_ai.eval_retry(str(partial), **QUIET)
    assert f"missing {len(asked_again)} of" in str(refusal.value)
    assert scored(resumed.location)["best_choices"] == 12


def test_epochs_are_averaged_and_a_limited_run_is_refused(run):
    assert scored(run(always_c, epochs=2))["by_label"]["C"] == 24
    with pytest.raises(UserError, match=r"missing 10 of 12 .* no --limit"):
        scored(run(always_c, limit=2))


def test_a_log_that_does_not_add_up_is_refused(run):
    path = run(always_c)
    changes = {
        "case .: mismatch: the saved risk": lambda log: log.samples[0].scores[SCORER].metadata.update(risk=0.0),
        "mismatch: the saved score": lambda log: setattr(log.samples[0].scores[SCORER], "value", -1.0),
        "mismatch: the log scored": lambda log: setattr(log.samples[0].output, "completion", "ANSWER: A"),
        "sample is damaged": lambda log: log.samples[0].metadata.clear(),
        "missing 1 of 12": lambda log: log.samples.pop(),
        "log of the task": lambda log: setattr(log.eval, "task_registry_name", "other"),
        "version 3 of the task": lambda log: setattr(log.eval, "task_version", 3),
    }
    for number, (cause, change) in enumerate(changes.items()):
        log = read_eval_log(path)
        change(log)
        write_eval_log(log, f"changed-{number}.eval")
        with pytest.raises(UserError, match=cause):
            scored(f"changed-{number}.eval")

    write_cases("other.json", make_cases(18, seed=1))
    with pytest.raises(UserError, match="give the file that the run used"):
        report_on(path, "other.json")
    Path("cut.eval").write_bytes(path.read_bytes()[:2000])
    for not_a_log in "cut.eval", "other.json":
        with pytest.raises(UserError, match="not an Inspect log"):
            scored(not_a_log)
