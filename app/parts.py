"""The parts of the page that change, with the settings that each depends on and the function that makes its frames."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from urllib.parse import parse_qsl

from ..sim.arrays import Progress
from ..sim.choice import Cases
from .errors import UserError
from .frames.case import case_block
from .frames.deck import score_block
from .frames.ensemble import ensemble_block
from .frames.frame import Block
from .frames.log import log_block
from .frames.more_data import more_data_block
from .frames.own import own_block
from .frames.question import question_block
from .frames.replay import replay_block
from .frames.study import study_block
from .frames.table import table_block
from .frames.tour import preset, tour_block
from .values import Values, as_text, parse


@dataclass(frozen=True, eq=False)
class Part:
    make: Callable[[Values, Progress], Block]
    keys: tuple[str, ...]  # the settings that pick a block
    axis: str | None = None  # the setting that picks a frame within the block
    ahead: tuple[str, ...] = ()  # the settings whose neighbouring blocks are fetched before they are needed
    cost: Callable[[Values], float] = lambda values: 10  # rough milliseconds, to decide where the work runs


def _log_cost(values: Values, passes: int = 1) -> float:
    return 15 + passes * values["episodes"] / 400


def _spending_cost(values: Values) -> float:
    return (12 + 35 * values["rounds"]) * (1 + values["first_nudges"] / 40)


def _tour_cost(values: Values) -> float:
    values = values | preset(values["step"] or 1)
    return _log_cost(values) + _spending_cost(values)


EPISODES = ("who", "watched", "episodes", "walls", "seed")
_FIRST_LOG = ("log_range", "first_nudges", "seed")
LESSON_PARTS = {
    "log": Part(log_block, EPISODES, "noise", ("watched", "who"), _log_cost),
    "table": Part(table_block, (*EPISODES, "noise"), cost=_log_cost),
    "data": Part(more_data_block, (*EPISODES, "noise"), cost=partial(_log_cost, passes=2)),
    "replay": Part(replay_block, (*EPISODES, "noise", "episode"), "twin", ("episode",), _log_cost),
    "ensemble": Part(ensemble_block, (*_FIRST_LOG, "rounds"), "rival", ("rounds", "log_range"), _spending_cost),
    "own": Part(own_block, (*_FIRST_LOG, "rounds", "own"), cost=_spending_cost),
    "question": Part(question_block, (*_FIRST_LOG, "rounds", "question"), cost=_spending_cost),
    "study": Part(study_block, (*_FIRST_LOG, "own", "question"), cost=lambda values: 1000),
    "tour": Part(tour_block, ("step", "episodes", "walls", "first_nudges", "seed"), "guess", ("step",), _tour_cost),
}


def deck_parts(deck: Cases) -> dict[str, Part]:
    return {
        "case": Part(partial(case_block, deck), ("case", "seed"), "choice", ("case",)),
        "score": Part(partial(score_block, deck), ()),
    }


@dataclass(frozen=True)
class Order:
    """One block of one part. Orders with the same part and key are the same."""

    part: Part
    key: str

    @classmethod
    def of(cls, parts: dict[str, Part], name: str, values: Values) -> "Order":
        query = "&".join(f"{key}={as_text(values[key])}" for key in parts[name].keys)
        return cls(parts[name], f"{name}?{query}")

    @classmethod
    def checked(cls, parts: dict[str, Part], key: str) -> "Order":
        """The order that a browser asks for, with every value checked against its setting."""
        name, _, query = key.partition("?")
        given = parse_qsl(query, keep_blank_values=True)
        if name not in parts or tuple(setting for setting, _ in given) != parts[name].keys:
            raise UserError("The server has no such view; reload the page.")
        return cls.of(parts, name, cls(parts[name], key).values)

    @property
    def values(self) -> Values:
        values = {}
        for name, text in parse_qsl(self.key.partition("?")[2], keep_blank_values=True):
            try:
                values[name] = parse(name, text)
            except UserError as error:
                raise UserError(f"The setting {name} {error}.") from None
        return values

    @property
    def cost(self) -> float:
        return self.part.cost(self.values)
