"""A request for one block of one part. Its key, such as `log?who=coin&watched=4`, is what the browser asks by."""

from dataclasses import dataclass
from urllib.parse import parse_qsl

from ...sim.arrays import Progress, no_progress
from ..errors import UserError
from ..render.frame import pack
from ..render.section import Part
from ..settings.conditions import flags_of
from ..settings.parameters import Values, overridden
from ..settings.text import as_text
from .config import PageConfig
from .markup import markup_of
from .schema import DERIVED, parse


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


def request_for(config: PageConfig, name: str, values: Values) -> Request:
    part = config.parts[name]
    values = overridden(values, part.overrides) | part.pinned
    query = "&".join(f"{key}={as_text(values[key])}" for key in part.keys)
    return Request(part, f"{name}?{query}", config.impossible)


def checked_request(config: PageConfig, key: str) -> Request:
    """What a browser asks for, with every value checked against its setting."""
    name, _, query = key.partition("?")
    keys = tuple(key for key, _ in parse_qsl(query, keep_blank_values=True))
    if name not in config.parts or keys != config.parts[name].keys:
        raise UserError("The server has no such view; reload the page.")
    return request_for(config, name, values_in(key))


def first_requests(config: PageConfig, values: Values) -> list[Request]:
    """The blocks of the first screen."""
    return [request_for(config, name, values) for name in markup_of(config).parts_shown(flags_of(values, DERIVED))]
