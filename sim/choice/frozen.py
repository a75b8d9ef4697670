"""A base for results whose arrays cannot be changed."""

import numpy as np


class FrozenArrays:
    """Makes each array field of a frozen dataclass a read-only view. The caller's own array stays writable."""

    def __post_init__(self) -> None:
        for name, value in list(vars(self).items()):
            if isinstance(value, np.ndarray):
                view = value.view()
                view.setflags(write=False)
                object.__setattr__(self, name, view)
