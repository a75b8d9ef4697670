"""The record that declares a section. Each folder of app/views has one, as `SECTION`, beside its `section.html`."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

import param

from ...sim.arrays import Progress
from ...sim.choice import Cases
from ..lessons.lesson import Lesson
from ..settings.conditions import Derived
from ..settings.parameters import Values
from ..settings.rules import Rule
from .frame import Block


@dataclass(frozen=True, eq=False)
class Part:
    """A region of the page that changes, and the function that makes its frames. `make` must be picklable."""

    make: Callable[[Values, Progress], Block]
    keys: tuple[str, ...]  # the settings that pick a block, which are all that `make` is given
    axis: str | None = None  # the setting that picks a frame within the block
    ahead: tuple[str, ...] = ()  # the settings whose neighbouring blocks are fetched before they are needed
    cost: Callable[[Values], float] = lambda values: 10  # rough milliseconds, to decide where the work runs
    pinned: Values = field(default_factory=dict)  # settings of which an exported file holds one value, for this part
    overrides: Mapping[str, str] = field(default_factory=dict)  # settings that replace keys, if they have a value


class Work(NamedTuple):
    """Something that a student makes, held in one setting."""

    noun: str  # for one entry
    world: tuple[str, ...] = ()  # the settings that it is done in, and without which it means nothing
    # Its entries are a list's items or a text's letters; or all of a text is one; or they are NAME.VALUE, with commas.
    entries: Literal["by place", "one", "by name"] = "by place"
    companions: tuple[str, ...] = ()  # further settings that come back with it


class PlotLayout(NamedTuple):
    """An empty Bokeh plot, which the browser fills from a frame's scene."""

    title: str
    x_label: str
    y_label: str  # empty for no axis
    layers: str  # of those in plots.py, separated by spaces
    controls: tuple[str, ...] = ()  # the settings whose controls go with it when it is shown alone
    sentence: tuple[str, ...] = ("verdict",)  # the frame's text that goes with it then; of two, the first is bold
    when: str = ""  # the condition for showing it at all
    size: Literal["", "short", "strip"] = ""
    pick: str = ""  # what a click on it does: one of a script's `picks`
    margin: str = "--margin"  # the token for the room on the right
    x_ticks: dict[float, str] | None = None
    least_x_step: float = 0
    y_tick_count: int = 5


@dataclass(frozen=True, eq=False)
class Edition:
    """How the widget is being put out."""

    defaults: Values
    cases: Cases | None = None
    host: Literal["server", "live", "panel", "card", "file", "site"] = "server"
    lessons: Mapping[str, Lesson] = field(default_factory=dict)  # by the value of the setting `lesson`

    @property
    def computes(self) -> bool:
        """Is there Python behind the page? A single exported file has none."""
        return self.host != "file"

    @property
    def is_static(self) -> bool:
        """Whether every visitor gets the same page, whatever her link says."""
        return self.host in ("file", "site")


@dataclass(frozen=True)
class Section:
    name: str  # of its folder, and its value in `view` and `open`
    title: str
    position: int  # on the page, and among the sections of a card
    card: str | None = None  # the card at whose foot it unfolds
    views: tuple[str, ...] = ()  # the values of `view` at which it is a card of its own
    height: int = 0  # px, of that card in a frame 700 wide, for a course site that cannot fit a frame to it
    when: str = ""  # the condition for offering it at all
    settings: type[param.Parameterized] | None = None  # those that are its alone
    work: Mapping[str, Work] = field(default_factory=dict)  # for each of those with the role WORK
    rules: Sequence[Rule] = ()
    flags: Derived = field(default_factory=dict)
    parts: Mapping[str, Part] = field(default_factory=dict)
    plots: Mapping[str, PlotLayout] = field(default_factory=dict)  # those that its first part fills
    inner_plots: Mapping[str, PlotLayout] = field(default_factory=dict)  # others, which cannot be shown alone
    opened_by: tuple[str, Any] | None = None  # a setting that opens it, and that setting's value when it is opened
    needs_python: bool = False  # so that a single exported file leaves it out
    limits: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)  # laid over some settings' specs
    adapt: Callable[["Section", Edition], "Section"] = lambda section, edition: section  # its parts and limits there
    facts: Mapping[str, Any] = field(default_factory=dict)  # constants for its templates

    @property
    def is_card(self) -> bool:
        """A section that no `view` names can say when it shows, with the flag `card=NAME`."""
        return bool(self.views) or f"card={self.name}" in self.flags
