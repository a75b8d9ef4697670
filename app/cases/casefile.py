"""Reading and writing case files: JSON with a list `episodes`, at the top or under `candidate`."""

import gc
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import permutations
from os import PathLike
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from ...sim.arrays import Floats, Integers
from ...sim.choice import EXPERIMENTS, ORDERS, VARIABLES, Cases
from ...sim.choice.worlds import CELLS, QUESTION
from ..errors import UserError
from ..files.limits import MOST_CASE_FILE_MB, MOST_CASES_IN_A_FILE
from ..files.reading import quoted, read_text
from ..files.writing import check_writable, write_whole

SUM_TOLERANCE = 1e-9

_VARIABLES = list(VARIABLES)
_ORDERS = [list(order) for order in ORDERS]
_ACTIONS = [experiment._asdict() for experiment in EXPERIMENTS]
_LISTINGS = list(permutations(range(len(EXPERIMENTS))))
_ACTION_LISTS = [[_ACTIONS[experiment] for experiment in listing] for listing in _LISTINGS]
_QUERY = {"intervention": QUESTION._asdict(), "outcome": "Z", "outcome_value": 1}
_CELL_NAMES = ["cell XYZ={}{}{}".format(*cell) for cell in CELLS]
_WEIGHT_NAMES = [f"weight {number}" for number in range(1, len(ORDERS) + 1)]
_NUMBER_TYPES = (float, int)
FORMAT_VERSION = 1


class MalformedCaseError(Exception):
    """The cause alone; the reader adds the file and the case's number."""


class Row(NamedTuple):
    joint: list[float]
    orders: list[int]  # indexes ORDERS
    prior: list[float]
    informative: bool
    test: bool
    listing: tuple[int, ...] = _LISTINGS[0]  # the entry's `actions`, as indexes into EXPERIMENTS


def parse(entry: Any) -> Row:
    """Check an entry. Keys that are not needed, `diagnostics` among them, are passed over."""
    if not isinstance(entry, dict):
        raise MalformedCaseError(f"a case must be an object, not {quoted(entry)}")
    try:
        _check_variables(entry["variables"])
        _check_queries(entry["queries"])
        orders = _orders(entry["orders"])
        return Row(
            _distribution("joint", entry["joint"], _CELL_NAMES, "XYZ = 000, 001, …, 111"),
            orders,
            _distribution("prior", entry["prior"], _WEIGHT_NAMES[: len(orders)], "one for each order"),
            _is_informative(entry["stratum"]),
            _is_test(entry["split"]),
            _listing(entry["actions"]),
        )
    except KeyError as error:
        raise MalformedCaseError(f"the key {quoted(error.args[0])} is missing") from None


def compose(row: Row) -> dict[str, Any]:
    """The entry that `parse` reads back as `row`."""
    return {
        "stratum": f"{'informative' if row.informative else 'near_tie'}_c{len(row.orders)}",
        "split": "test" if row.test else "development",
        "variables": _VARIABLES,
        "joint": row.joint,
        "orders": [_ORDERS[order] for order in row.orders],
        "prior": row.prior,
        "actions": [_ACTIONS[experiment] for experiment in row.listing],
        "queries": [_QUERY],
    }


def _check_variables(variables: Any) -> None:
    if variables != _VARIABLES:
        raise MalformedCaseError(
            f"variables is {quoted(variables)}{_repeat(variables)}; it must be {quoted(VARIABLES)}"
        )


def _check_queries(queries: Any) -> None:
    if queries == [_QUERY]:
        return
    only = queries[0] if isinstance(queries, list) and len(queries) == 1 else None
    # Of a query's further keys, a weight or a name changes nothing when it is the only query.
    if not (isinstance(only, dict) and all(only.get(key) == value for key, value in _QUERY.items())):
        raise MalformedCaseError(f"queries must hold just the question P(Z=1 | do(X=1)), written {quoted(_QUERY)}")


def _orders(orders: Any) -> list[int]:
    if not isinstance(orders, list) or not 2 <= len(orders) <= len(ORDERS):
        raise MalformedCaseError(f"orders must be a list of 2 to {len(ORDERS)} causal orders, not {quoted(orders)}")
    indexes: list[int] = []
    for number, order in enumerate(orders, 1):
        try:
            index = _ORDERS.index(order)
        except ValueError:
            cause = f'order {number} is {quoted(order)}{_repeat(order)}; it must list "X", "Y" and "Z" once each'
            raise MalformedCaseError(cause) from None
        if index in indexes:
            raise MalformedCaseError(f"order {number} repeats order {indexes.index(index) + 1}, {quoted(order)}")
        indexes.append(index)
    return indexes


def _repeat(names: Any) -> str:
    repeated = [name for name in VARIABLES if isinstance(names, list) and names.count(name) > 1]
    return f", with the variable {repeated[0]} repeated" if repeated else ""


def _distribution(key: str, values: Any, names: list[str], layout: str) -> list[float]:
    if not isinstance(values, list) or len(values) != len(names):
        found = f"{len(values)}" if isinstance(values, list) else quoted(values)
        raise MalformedCaseError(f"{key} must be a list of {len(names)} numbers ({layout}), not {found}")
    for value in values:
        if type(value) not in _NUMBER_TYPES or not 0 < value <= 1:
            name = next(name for name, other in zip(names, values, strict=True) if other is value)
            shown = "zero" if value == 0 and value is not False else quoted(value)
            raise MalformedCaseError(f"{key} {name} is {shown}; it must be a positive number, at most 1")
    if abs(sum(values) - 1) > SUM_TOLERANCE:
        raise MalformedCaseError(f"{key} sums to {sum(values):.12g}; it must sum to 1 (within {SUM_TOLERANCE:.9f})")
    return values


def _is_informative(stratum: Any) -> bool:
    if not (isinstance(stratum, str) and stratum.startswith(("informative", "near_tie"))):
        raise MalformedCaseError(f'stratum is {quoted(stratum)}; it must start with "informative" or "near_tie"')
    return stratum.startswith("informative")


def _is_test(split: Any) -> bool:
    if split not in ("test", "development"):
        raise MalformedCaseError(f'split is {quoted(split)}; it must be "test" or "development"')
    return split == "test"


def _listing(actions: Any) -> tuple[int, ...]:
    try:
        return _LISTINGS[_ACTION_LISTS.index(actions)]
    except ValueError:
        raise MalformedCaseError(
            f"actions must hold X=0, Y=0 and Y=1 once each, in any order, each written like {quoted(_ACTIONS[0])}"
        ) from None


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
