"""The Inspect task `nudgelab/choose_experiment`. Inspect finds it through the package's entry point."""

from dataclasses import asdict
from itertools import compress

import numpy as np
from inspect_ai import Task, task
from inspect_ai._util.error import PrerequisiteError
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageUser, ModelOutput, ResponseSchema
from inspect_ai.scorer import Score, Scorer, Target, grouped, mean, scorer
from inspect_ai.solver import Generate, Solver, TaskState, solver
from inspect_ai.tool import Tool, ToolError, tool
from inspect_ai.util import JSONSchema, store

from ...sim.choice import CHOICES, EXPERIMENTS, STOP
from ..cases.casefile import compose_entries, read_cases
from ..errors import UserError
from ..files.limits import MOST_SEED
from .prompts import prompt, reply_schema, structured_closing
from .replies import read_choice, read_option
from .trial import CALCULATOR_CALLS, CONDITIONS, Trial

# Raise this when a prompt, the reading of a reply or a sample's metadata changes.
TASK_VERSION = 2
# Room for every allowed call, several refused ones and an answer. It ends a model that would call for ever.
TURN_LIMIT = 10
# The key, in a sample's store, of the calculator's calls: the label that each was answered about, or None if refused.
CALLS = "calculator_calls"
CALCULATOR = "exact_risk"


@task
def choose_experiment(
    cases: str = "", condition: str = "plain", seed: int = 0, all_cases: bool = False, structured: bool = False
) -> Task:
    """Ask a model which experiment helps most with a causal prediction.

    Args:
        cases: The path of a case file.
        condition: One of plain, named, likelihoods, risks, steps and calculator.
        seed: Shuffles which experiment is shown as A, B and C in each case.
        all_cases: Also put the near-tie and development cases, which enter no score.
        structured: Ask for JSON, and have the provider hold the reply to its schema.
    """
    try:
        if not cases:
            raise UserError("name a case file, with -T cases=FILE.json")
        samples = _samples(str(cases), condition, seed, all_cases, structured)
    except UserError as error:
        raise PrerequisiteError(str(error), markup=False) from None  # the one kind that prints with no traceback
    return Task(
        dataset=samples,
        solver=put_case(structured),
        scorer=risk_against_chance(),
        turn_limit=TURN_LIMIT,
        version=TASK_VERSION,
    )


def _samples(path: str, condition: str, seed: int, all_cases: bool, structured: bool) -> list[Sample]:
    if condition not in CONDITIONS:
        raise UserError(f"unknown condition {condition!r}; use one of {', '.join(CONDITIONS)}")
    if type(seed) is not int or not 0 <= seed <= MOST_SEED:
        raise UserError(f"seed must be a whole number from 0 to {MOST_SEED}, not {seed!r}")
    for name, value in ("all_cases", all_cases), ("structured", structured):
        if not isinstance(value, bool):
            raise UserError(f"{name} must be true or false, not {value!r}")
    cases = read_cases(path)
    if not all_cases and not cases.scored.any():
        raise UserError(f"{path} has no informative test case; add -T all_cases=true to put the others")
    shown = np.tile(np.arange(len(EXPERIMENTS)), (len(cases), 1))
    if condition != "named":
        shown = np.random.default_rng(seed).permuted(shown, axis=1)
    trials = (Trial(condition, *both) for both in zip(compose_entries(cases), shown.tolist(), strict=True))
    return [
        Sample(
            prompt(trial, structured=structured),
            id=index + 1,
            target=trial.label(int(cases.risks[index].argmin())),
            metadata={"trial": asdict(trial), "group": "scored" if cases.scored[index] else "unscored"},
        )
        for index, trial in compress(enumerate(trials), cases.scored | all_cases)
    ]


@solver
def put_case(structured: bool) -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        trial = Trial.from_saved(state.metadata["trial"])
        if trial.condition == "calculator":
            state.tools = [exact_risk(state.metadata["trial"])]
        if not structured:
            return await generate(state)
        if state.tools:
            # A server that holds every turn to the schema leaves no way to call a tool, so only a last turn has it.
            state = await generate(state)
            state.messages.append(ChatMessageUser(content=structured_closing(trial)))
            state.tool_choice = "none"
        schema = ResponseSchema(name="choice", json_schema=JSONSchema(**reply_schema(trial)), strict=True)
        return await generate(state, response_schema=schema)

    return solve


@tool(name=CALCULATOR)
def exact_risk(fields: dict) -> Tool:
    trial = Trial.from_saved(fields)

    async def execute(experiment: str) -> str:
        """Give the exact risk of one experiment.

        Args:
            experiment: The experiment's label: A, B or C.
        """
        # Inspect has no limit for a single tool, so the calls are counted here.
        earlier = store().get(CALLS, [])
        choice = read_option(experiment.strip(), trial)
        if len(earlier) >= CALCULATOR_CALLS or choice is None or choice == STOP:
            store().set(CALLS, [*earlier, None])
            left = max(CALCULATOR_CALLS - len(earlier) - 1, 0)
            raise ToolError(f"Ask about A, B or C. Calls left: {left}." if left else "No calls are left. Answer now.")
        store().set(CALLS, [*earlier, trial.label(choice)])
        return f"The risk of {trial.label(choice)} is {trial.risk(choice):.12f}"

    return execute


@scorer(metrics=[grouped(mean(), "group", all=False)])
def risk_against_chance() -> Scorer:
    """The chosen experiment's exact risk minus the mean risk of the three. An unreadable reply scores as STOP."""

    async def score(state: TaskState, target: Target) -> Score:
        trial = Trial.from_saved(state.metadata["trial"])
        read = read_output(state.output, trial)
        choice = STOP if read is None else read
        return Score(
            value=trial.risk(choice) - float(trial.problem.risks.mean()),
            answer="unreadable" if read is None else trial.label(choice),
            metadata={"choice": CHOICES[choice], "risk": trial.risk(choice)},
        )

    return score


def read_output(output: ModelOutput, trial: Trial) -> int | None:
    return read_choice(output.completion, trial, cut_short=was_cut_short(output))


def was_cut_short(output: ModelOutput) -> bool:
    return bool(output.choices) and output.stop_reason in ("max_tokens", "model_length")
