"""Reading and writing case files: JSON with a list `episodes`, at the top or under `candidate`."""

import gc
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from ...sim.arrays import Floats, Integers
from ...sim.choice import Cases
from ..errors import UserError
from ..files.limits import MOST_CASE_FILE_MB, MOST_CASES_IN_A_FILE
from ..files.reading import quoted, read_text
from ..files.writing import check_writable, write_whole
from .entry import MalformedCaseError, Row, compose, parse

FORMAT_VERSION = 1


@dataclass(frozen=True, eq=False)
class CaseFile:
    cases: Cases
    listings: Integers  # (cases, 3): each case's `actions`, as indexes into EXPERIMENTS

    @property
    def action_risks(self) -> Floats:
        """Each case's risks, in the order of its own `actions`."""
        return np.take_along_axis(self.cases.risks, self.listings, axis=1)


def read_cases(path: str | PathLike[str]) -> Cases:
    """A file's cases, or a UserError that gives the place and cause of the first fault."""
    return read_case_file(path).cases


def read_case_file(path: str | PathLike[str]) -> CaseFile:
    """A file's cases, with the order in which each lists its experiments."""
    path = Path(path)
    with _collector_paused():
        return parse_entries(_entries(path), str(path))


def parse_entries(entries: list[Any], source: str) -> CaseFile:
    """Check entries that are already parsed. `source` opens any message."""
    rows: list[Row] = []
    try:
        for entry in entries:
            rows.append(parse(entry))
    except MalformedCaseError as error:
        raise UserError(f"{source}, case {len(rows) + 1}: {error}") from None
    return stack_rows(rows)


def stack_rows(rows: list[Row]) -> CaseFile:
    """Checked entries, side by side as arrays."""
    joint, orders, prior, informative, test, listings = zip(*rows, strict=True)
    sizes = np.array([len(weights) for weights in prior])
    present = np.arange(sizes.max()) < sizes[:, None]
    padded_orders, padded_prior = np.zeros(present.shape, dtype=np.int64), np.zeros(present.shape)
    padded_orders[present] = [order for listed in orders for order in listed]
    padded_prior[present] = [weight for weights in prior for weight in weights]
    cases = Cases(np.array(joint, dtype=np.float64), padded_orders, padded_prior, np.array(informative), np.array(test))
    return CaseFile(cases, np.array(listings))


def compose_entries(cases: Cases) -> Iterator[dict[str, Any]]:
    """Each case as an entry of `episodes`."""
    sizes = (cases.prior > 0).sum(axis=1)
    columns = (cases.joint, cases.orders, cases.prior, cases.informative, cases.test, sizes)
    for joint, orders, prior, informative, test, size in zip(*(column.tolist() for column in columns), strict=True):
        yield compose(Row(joint, orders[:size], prior[:size], informative, test))


def write_cases(path: str | PathLike[str], cases: Cases, *, about: str = "", force: bool = False) -> None:
    """Write one case a line, each with its risks as `diagnostics`, for other programs to check against."""
    path = Path(path)
    check_writable(path, force=force)
    encode = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode
    with _collector_paused():
        lines = ",\n  ".join(
            encode(entry | {"diagnostics": {"initial_risk": now, "action_risks": risks}})
            for entry, (*risks, now) in zip(compose_entries(cases), cases.choice_risks.tolist(), strict=True)
        )
    head = f'"format_version": {FORMAT_VERSION},\n "about": {encode(about)}'
    write_whole(path, f'{{\n {head},\n "episodes": [\n  {lines}\n ]\n}}\n')


def _entries(path: Path) -> list[Any]:
    try:
        document = json.loads(read_text(path, MOST_CASE_FILE_MB, save_as="JSON in UTF-8"))
    except json.JSONDecodeError as error:
        place = f"line {error.lineno}, column {error.colno}"
        raise UserError(f"{path}, {place}: this is not a case file's JSON ({error.msg.removesuffix(' at')})") from error
    except (RecursionError, ValueError) as error:
        raise UserError(f"{path} is not a case file: it nests too deeply or holds an enormous number") from error
    holders = [document, document.get("candidate")] if isinstance(document, dict) else []
    holders = [holder for holder in holders if isinstance(holder, dict)]
    for holder in holders:
        _check_version(path, holder.get("format_version", FORMAT_VERSION))
    lists = [holder["episodes"] for holder in holders if isinstance(holder.get("episodes"), list)]
    if not lists:
        raise UserError(f'{path} is not a case file: it has no list "episodes", at the top or under "candidate"')
    if len(lists) > 1 and lists[0] != lists[1]:
        raise UserError(f'{path} has different "episodes" at the top and under "candidate"; keep one of them')
    if not 1 <= len(lists[0]) <= MOST_CASES_IN_A_FILE:
        raise UserError(f"{path} holds {len(lists[0]):,} cases; a file holds 1 to {MOST_CASES_IN_A_FILE:,}")
    return lists[0]


def _check_version(path: Path, version: Any) -> None:
    if type(version) not in (int, float) or not version >= 1:
        raise UserError(f"{path}: format_version is {quoted(version)}; it must be a number from 1 up")
    if version > FORMAT_VERSION:
        raise UserError(
            f"{path} has format version {quoted(version)}, which is newer than this nudgelab reads "
            f"(version {FORMAT_VERSION}); update nudgelab"
        )


@contextmanager
def _collector_paused() -> Iterator[None]:
    """A large file makes millions of lists with no cycles, and searching them for cycles doubles the time."""
    was_enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_enabled:
            gc.enable()
