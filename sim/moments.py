"""Running sums of products, from which any linear fit and its robust error follow without a second pass."""

from functools import cache
from itertools import combinations_with_replacement, product

import numpy as np

from .arrays import Floats, Integers


@cache
def _terms(columns: int) -> tuple[list[tuple[int, ...]], Integers]:
    """Every distinct product of three columns, and the place among them of the product of columns i, j and k."""
    terms: list[tuple[int, ...]] = list(combinations_with_replacement(range(columns), 3))
    places = [terms.index(tuple(sorted(factors))) for factors in product(range(columns), repeat=3)]
    return terms, np.reshape(places, (columns,) * 3)


class Moments:
    """Sums over episodes of products of the columns z, and of the outcome y at each level.

    Column 0 is the constant 1, so the products of three columns begin with those of one and of two.
    """

    def __init__(self, columns: int, levels: int) -> None:
        self._terms, self._place = _terms(columns)
        pairs = columns * (columns + 1) // 2
        self._zzzz = np.zeros((pairs, pairs))
        self._zzzy = np.zeros((len(self._terms), levels))
        self._zzyy = np.zeros((pairs, levels))

    def add(self, columns: Floats, outcomes: Floats) -> None:
        """Take in more episodes: `columns` is (columns, episodes), and `outcomes` is (levels, episodes)."""
        products = np.empty((len(self._terms), columns.shape[1]))
        products[: len(columns)] = columns
        for row, (i, j, k) in enumerate(self._terms[len(columns) :], start=len(columns)):
            np.multiply(products[self._place[0, i, j]], columns[k], products[row])
        pairs = products[: len(self._zzzz)]
        self._zzzz += pairs @ pairs.T
        self._zzzy += products @ outcomes.T
        self._zzyy += pairs @ np.square(outcomes).T

    @property
    def count(self) -> float:
        return self._zzzz[0, 0]

    @property
    def gram(self) -> Floats:
        """Σ z zᵀ."""
        return self._zzzz[0, self._place[0]]

    @property
    def with_outcome(self) -> Floats:
        """Σ z y, with shape (columns, levels)."""
        return self._zzzy[: len(self._place)]

    @property
    def outcome_squares(self) -> Floats:
        return self._zzyy[0]

    def weighted_squares(self, weight: Floats, fitted: Floats) -> Floats:
        """Σ (weight·z)² (y − fitted·z)² at each level. Both arguments have shape (columns, levels)."""
        pair, triple = self._place[0].ravel(), self._place.reshape(-1, len(self._place))
        weights, fits = ((each[:, None] * each).reshape(len(pair), -1) for each in (weight, fitted))
        squares = self._zzyy[pair] - 2 * (self._zzzy[triple] * fitted).sum(axis=1) + self._zzzz[pair][:, pair] @ fits
        return np.maximum((weights * squares).sum(axis=0), 0)
