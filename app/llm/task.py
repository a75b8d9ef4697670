"""The Inspect task `nudgelab/choose_experiment`. Inspect finds it through the package's entry point."""

from dataclasses import asdict
from itertools import compress

import numpy as np
from inspect_ai import Task, task
from inspect_ai._util.error import PrerequisiteError
from inspect_ai.dataset import Sample
from inspect_ai.scorer import Score, Scorer, Target, grouped, mean, scorer
from inspect_ai.solver import Generate, Solver, TaskState, generate, solver
from inspect_ai.tool import Tool, ToolError, tool
from inspect_ai.util import store

from ...sim.choice import CHOICES, EXPERIMENTS, STOP
from ..cases.casefile import compose_entries, read_cases
from ..cases.limits import MOST_SEED
from ..errors import UserError
from .prompts import prompt
from .replies import read_choice, read_option
from .trial import CALCULATOR_CALLS, CONDITIONS, Trial

# Raise this when a prompt, the reading of a reply or a sample's metadata changes.
TASK_VERSION = 1
# Room for every allowed call, several refused ones and an answer. It ends a model that would call for ever.
TURN_LIMIT = 10
# The key, in a sample's store, of the calculator's calls: the label that each was answered about, or None if refused.
CALLS = "calculator_calls"


@task
def choose_experiment(cases: str = "", condition: str = "plain", seed: int = 0, all_cases: bool = False) -> Task:
    """Ask a model which experiment helps most with a causal prediction.

    Args:
        cases: The path of a case file.
        condition: One of plain, named, likelihoods, risks, steps and calculator.
        seed: Shuffles which experiment is shown as A, B and C in each case.
        all_cases: Also put the near-tie and development cases, which enter no score.
    """
    try:
        if not cases:
            raise UserError("name a case file, with -T cases=FILE.json")
        samples = _samples(str(cases), condition, seed, all_cases)
    except UserError as error:
        raise PrerequisiteError(str(error), markup=False) from None  # the one kind that prints with no traceback
    return Task(
        dataset=samples,
        solver=[offer_calculator(), generate()] if condition == "calculator" else generate(),
        scorer=risk_against_chance(),
        turn_limit=TURN_LIMIT,
        version=TASK_VERSION,
    )


def _samples(path: str, condition: str, seed: int, all_cases: bool) -> list[Sample]:
    if condition not in CONDITIONS:
        raise UserError(f"unknown condition {condition!r}; use one of {', '.join(CONDITIONS)}")
    if type(seed) is not int or not 0 <= seed <= MOST_SEED:
        raise UserError(f"seed must be a whole number from 0 to {MOST_SEED}, not {seed!r}")
    if not isinstance(all_cases, bool):
        raise UserError(f"all_cases must be true or false, not {all_cases!r}")
    cases = read_cases(path)
    if not all_cases and not cases.scored.any():
        raise UserError(f"{path} has no informative test case; add -T all_cases=true to put the others")
    shown = np.tile(np.arange(len(EXPERIMENTS)), (len(cases), 1))
    if condition != "named":
        shown = np.random.default_rng(seed).permuted(shown, axis=1)
    trials = (Trial(condition, *both) for both in zip(compose_entries(cases), shown.tolist(), strict=True))
    return [
        Sample(
            prompt(trial),
            id=index + 1,
            target=trial.label(int(cases.risks[index].argmin())),
            metadata={"trial": asdict(trial), "group": "scored" if cases.scored[index] else "unscored"},
        )
        for index, trial in compress(enumerate(trials), cases.scored | all_cases)
    ]


@solver
def offer_calculator() -> Solver:
    async def solve(state: TaskState, generate: Generate) -> TaskState:
        state.tools = [exact_risk(state.metadata["trial"])]
        return state

    return solve


@tool
def exact_risk(fields: dict) -> Tool:
    trial = Trial(**fields)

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
        trial = Trial(**state.metadata["trial"])
        read = read_choice(state.output.completion, trial)
        choice = STOP if read is None else read
        return Score(
            value=trial.risk(choice) - float(trial.problem.risks.mean()),
            answer="unreadable" if read is None else trial.label(choice),
            metadata={"choice": CHOICES[choice], "risk": trial.risk(choice)},
        )

    return score
