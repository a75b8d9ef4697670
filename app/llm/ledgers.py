"""Reading the paper's own ledgers of studies v3 to v5: one case a row, with the reply and the paper's values."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ...sim.choice import Cases
from ..cases.casefile import stack_rows
from ..cases.entry import MalformedCaseError, Row, parse
from ..errors import UserError
from ..files.limits import MOST_CASE_FILE_MB
from ..files.reading import quoted, read_text
from .ledger_row import checked_reply, papers_condition, task_in, trial_of
from .summary import Run
from .trial import Trial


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
