"""The prompt for a trial: what every condition shares, and the one section that a condition adds."""

from collections.abc import Iterable
from typing import Any

from ...sim.choice.worlds import CELL_NAMES
from .trial import CALCULATOR_CALLS, Trial

_SHARED = """\
You may run one experiment to improve one causal prediction. Choose it.

X, Y and Z are each 0 or 1. When nobody intervenes, they have these joint probabilities:
{joint}

One of these worlds is the true one. A world is a causal order. In it, each variable is drawn from its conditional \
probability, under the table above, given all the variables before it.
{worlds}

The intervention do(V=c) sets V to c and leaves the way that each other variable is drawn as it is.

The prediction that you need is q = P(Z=1 | do(X=1)). Write q_w for its value in world w.

With weights b_w on the worlds, your risk is H(sum of b_w q_w) minus the sum of b_w H(q_w), where H is the binary \
entropy in nats. An experiment shows you X, Y and Z once, and the weights are then updated by Bayes' rule. \
The risk of an experiment is the expected risk after that update. Choose the option with the lowest risk:
{options}
STOP: run no experiment, and keep the prior weights"""

_CLOSING = 'End your reply with the line "ANSWER: <option>", where <option> is {labels} or STOP.'


def prompt(trial: Trial, *, structured: bool = False) -> str:
    problem = trial.problem
    shared = _SHARED.format(
        joint="\n".join(f"{cell}: {chance:.6g}" for cell, chance in zip(CELL_NAMES, trial.entry["joint"], strict=True)),
        worlds="\n".join(
            f"World {number}: {', then '.join(order)}. Prior weight {weight:.6g}"
            for number, (order, weight) in enumerate(zip(trial.entry["orders"], problem.weights, strict=True), 1)
        ),
        options="\n".join(f"{label}: run {problem.experiments[index]}" for label, index in trial.experiments.items()),
    )
    added = list(_ADDED[trial.condition](trial)) if trial.condition in _ADDED else []
    if structured and trial.condition == "steps":
        added[0] = "Give each of these as one decimal number."
    closing = structured_closing(trial) if structured else _CLOSING.format(labels=", ".join(trial.experiments))
    return "\n\n".join(filter(None, [shared, "\n".join(added), closing]))


def structured_closing(trial: Trial) -> str:
    keys = ", ".join(f'"{key}"' for key in reply_schema(trial)["required"])
    return (
        f'Answer with one JSON object that holds only {keys}, where "answer" is {", ".join(trial.experiments)} or STOP.'
    )


def reply_schema(trial: Trial) -> dict[str, Any]:
    """The JSON Schema of a structured reply. Any steps come first, so that the model works before it chooses."""
    names = [name for kind in trial.steps.values() for name in kind] if trial.condition == "steps" else []
    keys = {name: {"type": "number"} for name in names} | {"answer": {"type": "string", "enum": list(trial.options)}}
    return {"type": "object", "properties": keys, "required": list(keys), "additionalProperties": False}


def _likelihoods(trial: Trial) -> Iterable[str]:
    yield "The value of q in each world:"
    for number, answer in enumerate(trial.problem.answers, 1):
        yield f"q_{number}: {answer:.6g}"
    yield "The probability of each outcome of each experiment, in each world:"
    for label, experiment in trial.experiments.items():
        for number, table in enumerate(trial.problem.tables[experiment], 1):
            cells = zip(trial.problem.outcomes[experiment], table, strict=True)
            yield f"{label}, world {number}: " + "; ".join(f"{outcome}: {chance:.6g}" for outcome, chance in cells)


def _risks(trial: Trial) -> Iterable[str]:
    yield "The exact risk of each experiment:"
    for label, experiment in trial.experiments.items():
        yield f"{label}: {trial.risk(experiment):.12f}"


def _steps(trial: Trial) -> Iterable[str]:
    yield "Before your answer, give each of these on a line of its own: its name, a colon and one decimal number."
    for number, name in enumerate(trial.steps["q"], 1):
        yield f"{name}: the value of q in world {number}"
    yield f"LIKELIHOOD: the probability, in world 1, that experiment A shows {trial.step_outcome}"
    yield f"POSTERIOR: the weight of world 1 after experiment A shows {trial.step_outcome}"
    for label in trial.experiments:
        yield f"RISK {label}: the risk of experiment {label}"


def _calculator(trial: Trial) -> Iterable[str]:
    yield f"The tool exact_risk gives the exact risk of one experiment. You may call it up to {CALCULATOR_CALLS} times."


_ADDED = {"likelihoods": _likelihoods, "risks": _risks, "steps": _steps, "calculator": _calculator}
