"""Every log that a single exported file offers, in little room.

But for bounces, each column of each log is a weighted sum of the same twenty or so columns, the *basis*, with weights
that are linear in the noise. So the file holds the basis once, and for each column its weights and what is left over.
script.js adds them up again.
"""

from functools import lru_cache
from itertools import product
from typing import Any

import numpy as np

from .... import sim
from ....sim.arrays import Floats, Progress
from ...render.frame import Block, Frame, PackedRows, Shared
from ...settings.lesson import LogSettings
from ...settings.parameters import Values
from ...settings.text import as_text, every_value
from .frames import COLUMNS, DECIMALS, table_frame

VARIED = ("who", "watched")
_NOISES = every_value(LogSettings.param.noise)
_BASIS_DECIMALS, _WEIGHT_DECIMALS = DECIMALS + 1, DECIMALS + 3


def _lines(values: Values, names: tuple[str, ...]) -> Floats:
    """For each name, its column without walls at the first noise level, and its step to the next."""
    logs = [sim.make_log(**values | {"noise": noise, "walls": False}) for noise in _NOISES[:2]]
    return np.array([np.diff([getattr(log, name) for log in logs], axis=0, prepend=0) for name in names])


@lru_cache(1)
def _basis(*shared: tuple[str, Any]) -> Floats:
    choices = product(*(every_value(LogSettings.param[name]) for name in VARIED))
    lines = np.array([_lines(dict([*shared, *zip(VARIED, each, strict=True)]), COLUMNS) for each in choices])
    episodes = lines.shape[-1]
    _, sizes, directions = np.linalg.svd(lines.reshape(-1, episodes), full_matrices=False)
    return np.round(directions[sizes > 1e-10 * sizes[0]] * np.sqrt(episodes), _BASIS_DECIMALS)


def _basis_for(values: Values) -> Floats:
    return _basis(*sorted((name, value) for name, value in values.items() if name not in VARIED))


def basis_block(values: Values, progress: Progress) -> Block:
    return {"": Frame(data={"columns": [PackedRows(each[None], _BASIS_DECIMALS)[0] for each in _basis_for(values)]})}


def _recipe(column: Floats, line: Floats, basis: Floats) -> Shared:
    """`column` has a row for each noise level. A bounce is smooth in the noise, so its second differences are small."""
    first, step = np.round(line @ np.linalg.pinv(basis), _WEIGHT_DECIMALS)
    rest = np.round(column - (first + np.arange(len(column))[:, None] * step) @ basis, DECIMALS)
    recipe: dict[str, Any] = {"first": first.tolist(), "step": step.tolist()}
    if rest.any():
        differences = np.diff(np.pad(rest, ((2, 0), (0, 0))), 2, axis=0).astype(float)
        recipe["rest"] = PackedRows(differences.T.reshape(1, -1), DECIMALS)[0]
    return Shared(recipe)


def compact_block(values: Values, progress: Progress) -> Block:
    """A frame for each noise level, with a recipe in place of each column."""
    names, basis = (*COLUMNS, "wind"), _basis_for(values)
    logs = [sim.make_log(progress, **values | {"noise": noise}) for noise in _NOISES]
    recipes = {
        name: _recipe(np.array([getattr(log, name) for log in logs]), line, basis)
        for name, line in zip(names, _lines(values, names), strict=True)
    }
    return {as_text(noise): table_frame(recipes, level=level) for level, noise in enumerate(_NOISES)}
