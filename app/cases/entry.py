"""One entry of a case file's `episodes`: checking it, and turning it into a row of numbers and back."""

from itertools import permutations
from typing import Any, NamedTuple

from ...sim.choice import EXPERIMENTS, ORDERS, VARIABLES
from ...sim.choice.worlds import CELLS, QUESTION
from ..files.reading import quoted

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
