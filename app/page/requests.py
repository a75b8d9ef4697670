"""A request for one block of one part. Its key, such as `log?who=coin&watched=4`, is what the browser asks by."""

from dataclasses import dataclass
from urllib.parse import parse_qsl

from ...sim.arrays import Progress, no_progress
from ..errors import UserError
from ..render.frame import pack
from ..render.section import Part
from ..settings.parameters import Values
from .schema import parse


def values_in(key: str) -> Values:
    values = {}
    for name, text in parse_qsl(key.partition("?")[2], keep_blank_values=True):
        try:
            values[name] = parse(name, text)
        except UserError as error:
            raise UserError(f"The setting {name} {error}.") from None
    return values


@dataclass(frozen=True)
class Request:
    part: Part
    key: str
    impossible: frozenset[str] = frozenset()  # What waits for these terms is left out of the block.

    @property
    def values(self) -> Values:
        return values_in(self.key)

    @property
    def cost(self) -> float:
        return self.part.cost(self.values)

    def make(self, progress: Progress = no_progress) -> str:
        """The packed block."""
        return pack(self.part.make(self.values, progress), self.impossible)
