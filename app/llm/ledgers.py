"""Reading the paper's own ledgers of studies v3 to v5: one case a row, with the reply and the paper's values."""

import json
import math
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ...sim.choice import CHOICES, EXPERIMENTS, STOP, Cases
from ...sim.choice.cases import TIE
from ...sim.choice.worlds import CELLS
from ..cases.casefile import MalformedCaseError, Row, parse, stack_rows
from ..errors import UserError
from ..files.limits import MOST_CASE_FILE_MB
from ..files.reading import quoted, read_text
from .steps import Steps
from .summary import Reply, Run, check_saved
from .trial import CALCULATOR_CALLS, Trial

_CHOICES = {f"do({experiment})": choice for choice, experiment in enumerate(EXPERIMENTS)} | {"STOP": STOP}
# A word in the paper's name for a condition, and ours for it. The first that fits counts.
_CONDITIONS = {"calculator": "calculator", "stages": "steps", "likelihood": "likelihoods", "values": "risks"}
_CONDITIONS |= {"assisted": "risks", "opaque": "plain", "": "named"}


def read_ledgers(paths: list[Path]) -> tuple[Cases, list[Run]]:
    """The cases of all the ledgers, in order of first mention, and each ledger's run. Every saved risk is checked."""
    known: dict[str, tuple[int, Row]] = {}  # by `episode_id`
    ledgers = [_read_rows(path, known) for path in paths]
    cases = stack_rows([case for _, case in known.values()]).cases
    runs = []
    for path, rows in zip(paths, ledgers, strict=True):
        replies = []
        for place, index, row, task, trial in rows:
            with _naming(place):
                replies.append(checked_reply(row, task, trial, cases, index))
        runs.append(Run(path, f"the paper's {papers_condition(rows[0][2])} run", replies))
    return cases, runs


@contextmanager
def _naming(place: str) -> Iterator[None]:
    try:
        yield
    except (UserError, MalformedCaseError) as error:
        raise UserError(f"{place}: {error}") from None
    except json.JSONDecodeError as error:
        raise UserError(f"{place}: this is not a ledger's JSON, one object a line ({error.msg})") from None
    except (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, RecursionError) as error:
        cause = f": it lacks {quoted(error.args[0])}" if isinstance(error, KeyError) else ""
        raise UserError(f"{place}: this is not a row of a ledger of studies v3 to v5{cause}") from None


def _read_rows(path: Path, known: dict[str, tuple[int, Row]]) -> list[tuple[str, int, Any, Any, Trial]]:
    rows, seen = [], {}
    for number, line in enumerate(read_text(path, MOST_CASE_FILE_MB, save_as="JSON Lines in UTF-8").split("\n"), 1):
        if not line.strip():
            continue
        with _naming(place := f"{path}, row {number}"):
            row = json.loads(line)
            task, *repeats = (task_in(call["prompt"]) for call in row.get("calls", [row]))
            trial = trial_of(row, task)
            index, case = known.setdefault(row["episode_id"], (len(known), parsed := parse(trial.entry)))
            if case != parsed or any(repeat != task for repeat in repeats):
                raise UserError("mismatch: its episode_id stands for two different cases")
            if seen.setdefault(index, number) != number:
                raise UserError(f"it repeats the case of row {seen[index]}; keep one")
            if rows and papers_condition(row) != papers_condition(rows[0][2]):
                raise UserError("its condition differs from the first row's; give each condition a file of its own")
            rows.append((place, index, row, task, trial))
    if not rows:
        raise UserError(f"{path} holds no rows")
    return rows


def task_in(prompt: str) -> Any:
    lines = prompt.splitlines()
    return json.loads(lines[lines.index("PUBLIC_TASK_JSON") + 1])


def papers_condition(row: Any) -> str:
    return row["condition"] if "condition" in row else "assisted" if row["assisted"] else "unassisted"


def _offered(task: Any) -> dict[str, int]:
    """Each `action_id` that the model could give, and its choice."""
    actions = [*task["allowed_actions"], "STOP"]
    pairs = ((item, item) if isinstance(item, str) else (item["action_id"], item["intervention"]) for item in actions)
    return {label: _CHOICES[name] for label, name in pairs}


def trial_of(row: Any, task: Any) -> Trial:
    *shown, _ = (offered := _offered(task)).values()
    entry = {key: task[key] for key in ("variables", "joint", "prior")} | {
        "stratum": row["stratum"],
        "split": row["split"],
        "orders": [candidate["order"] for candidate in task["candidates"]],
        "actions": [experiment._asdict() for experiment in sorted(EXPERIMENTS[choice] for choice in shown)],
        "queries": [task["query"]],
    }
    study = papers_condition(row).replace("unassisted", "")
    condition = next(ours for word, ours in _CONDITIONS.items() if word in study)
    return Trial(condition, entry, shown, named="A" not in offered)


def checked_reply(row: Any, task: Any, trial: Trial, cases: Cases, index: int) -> Reply:
    offered, risks = _offered(task), cases.choice_risks[index].tolist()
    said = [_json_object(call["generation"]["text"]) for call in row.get("calls", [row])]
    choices = [offered.get(str(message.get("action_id"))) for message in said]
    asked = [choice for choice, message in zip(choices, said, strict=True) if message.get("operation") == "evaluate"]
    calls = [
        None if choice is None or choice == STOP or turn >= CALCULATOR_CALLS else trial.label(choice)
        for turn, choice in enumerate(asked)
    ]
    read = choices[-1] if said[-1].get("operation", "final") == "final" else None
    steps = _steps(said[-1], task, trial) if trial.condition == "steps" else {}
    reply = Reply(index, 1, trial, read, calls=calls, steps=steps, left_out=_left_out(steps))
    if row["invalid_action"] != (read is None) or _CHOICES[row["selected_action"] or "STOP"] != reply.choice:
        saved = "an unreadable reply" if row["invalid_action"] else quoted(row["selected_action"])
        found = "unreadable" if read is None else CHOICES[read]
        raise UserError(f"mismatch: the ledger scored {saved}, but the reply is {found}")
    check_saved("initial_risk", row["initial_risk"], risks[STOP])
    check_saved("model_risk", row["model_risk"], risks[reply.choice])
    check_saved("oracle_risk", row["oracle_risk"], min(risks[:STOP]))
    check_saved("random_risk", row["random_risk"], sum(risks[:STOP]) / STOP)
    told = [(call["action_id"], call["expected_risk_nats"]) for call in row.get("tool_transcript", [])]
    if "tool_transcript" in row and [label for label, _ in told] != [label for label in calls if label]:
        raise UserError("mismatch: its tool_transcript differs from what the replies in its calls ask for")
    for label, risk in [*told, *task.get("computed_action_values", {}).get("values", {}).items()]:
        check_saved(f"risk of {quoted(label)}", risk, risks[offered[label]])
    return reply


def _json_object(text: str) -> dict[str, Any]:
    """As in the paper, a reply counts only if it is whole JSON, even where one that was cut off names a label."""
    try:
        message = json.loads(text)
    except ValueError:
        return {}
    return message if isinstance(message, dict) else {}


def _steps(message: dict[str, Any], task: Any, trial: Trial) -> Steps:
    """The paper asks for the likelihood and the posterior of every world, after the outcome that `probe` names."""
    problem, offered, probe = trial.problem, _offered(task), task["probe"]
    probed, worlds = offered[probe["action_id"]], [candidate["candidate_id"] for candidate in task["candidates"]]
    outcome = CELLS[EXPERIMENTS[probed].cells].tolist().index(probe["outcome_state_lexicographic"])
    steps: Steps = {}
    for kind, key, names, exact in (
        ("q", "query_probabilities", worlds, problem.answers),
        ("likelihood", "probe_likelihoods", worlds, problem.tables[probed, :, outcome]),
        ("posterior", "posterior_probabilities", worlds, problem.posteriors[probed, outcome]),
        ("risks", "action_risks", list(offered)[:STOP], problem.risks[trial.shown]),
    ):
        given = [message[key].get(name) if isinstance(message.get(key), dict) else None for name in names]
        numbers = [value if _is_number(value) else None for value in given]
        steps[kind] = list(zip(numbers, exact.tolist(), strict=True))
    return steps


def _is_number(value: Any) -> bool:
    return isinstance(value, int | float) and not isinstance(value, bool) and abs(value) < 1e9


def _left_out(steps: Steps) -> frozenset[str]:
    """The paper drops all of a reply's numbers of one kind if any of them is missing or impossible."""
    kinds = set()
    for kind, numbers in steps.items():
        largest = math.log(2) + TIE if kind == "risks" else 1
        if not all(given is not None and 0 <= given <= largest for given, _ in numbers):
            kinds.add(kind)
    return frozenset(kinds)
