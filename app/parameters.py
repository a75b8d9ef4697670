"""Kinds of parameter that param lacks: numbers with a unit and an enforced step, and a list of nudges."""

from typing import Any

import param


class Stepped(param.Number):
    """A number that must lie on its slider's steps."""

    __slots__ = ["unit"]

    def __init__(self, default: float | None, *, unit: str, **options: Any) -> None:
        self.unit = unit
        super().__init__(default=default, **options)

    def _validate(self, val: Any) -> None:
        super()._validate(val)
        if val is not None and self.step and abs(val / self.step - round(val / self.step)) > 1e-6:
            raise ValueError(f"{self.name} must be a multiple of {self.step:g}, not {val!r}")


class Nudges(param.List):
    """Up to `most` nudges, none beyond ±`limit`."""

    __slots__ = ["limit", "unit"]

    def __init__(self, *, most: int, limit: float, **options: Any) -> None:
        self.limit, self.unit = limit, "m/s"
        super().__init__(default=[], item_type=(int, float), bounds=(0, most), **options)

    def _validate(self, val: Any) -> None:
        super()._validate(val)
        if not all(abs(nudge) <= self.limit for nudge in val):
            raise ValueError(f"{self.name} must hold nudges from {-self.limit:g} to {self.limit:g}, not {val!r}")
