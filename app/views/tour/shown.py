"""The picture that a step's link shows: its section's own frame at the step's settings, fixed as it is there."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from ....sim.arrays import Progress
from ....sim.choice import Cases, standard_cases
from ...errors import UserError
from ...render.frame import Frame, settled
from ...render.section import Edition, Section
from ...settings.conditions import VISIBILITY, flags_of
from ...settings.parameters import Values, pick
from ...settings.text import as_text
from ..adjust.diagram import diagram
from ..experiments import still_board

_NUDGED_BY = {"ensemble": "planner’s", "play": "your", "trust": "model’s"}


class Picture(NamedTuple):
    caption: str = ""
    plots: Mapping[str, Any] = {}  # at most one scene, by the name of its plot
    markup: str = ""  # a diagram or a board
    rolls: Frame | None = None  # for the Courtyard
    without_wind: "Picture | None" = None  # takes its place while each ball's wind is hidden
    is_download: bool = False


def section_shown(values: Values) -> Section:
    """That of the link's plot, or else of a section that it opens on its card, or else that card."""
    from .. import SECTIONS  # It is still being filled while this module is imported.

    sections = SECTIONS.values()
    if values["plot"]:
        return next(section for section in sections if values["plot"] in section.plots)
    cards = [section for section in sections if values["view"] in section.views]
    opened = [SECTIONS[name] for name in values["open"] if SECTIONS[name].card in [card.name for card in cards]]
    return opened[-1] if opened else cards[0]


def shown_pictures(values: Values, cases: Cases | None, progress: Progress) -> tuple[Picture, Picture]:
    """With the answers hidden, and with them."""
    section = section_shown(values)
    if section.name in ("homework", "download"):
        return Picture(is_download=True), Picture(is_download=True)
    if section.name == "experiments":
        deck = standard_cases() if cases is None else cases
        if values["case"] > len(deck):
            raise UserError(f"There is no case {values['case']}: this deck has {len(deck)}.")
        board = Picture(markup=still_board(deck, values["case"]))
        return board, board
    part = next(iter(section.adapt(section, Edition(values)).parts.values()))
    frame = part.make(pick(values, part.keys), progress)[as_text(values[part.axis]) if part.axis else ""]
    layouts, rows = {**section.plots, **section.inner_plots}, {}
    plot = values["plot"] or next(iter(layouts))

    def picture(*hidden: str) -> Picture:
        seen = settled(frame, flags_of(values | {"hide": [*values["hide"], *hidden]}, VISIBILITY), rows)
        found = Picture("The plot comes with the answer.")
        if plot in seen.plots:
            found = Picture(layouts[plot].title, {plot: seen.plots[plot]})
        if values["plot"]:
            return found
        if section.name == "adjust":
            return found._replace(caption="", markup=diagram(values, marked=bool(found.plots)))
        if "rolls" not in seen.data:
            return found
        who = {"who": _NUDGED_BY.get(section.name, f"{values['who']}’s")}
        has_walls = values["walls"] or section.name == "ensemble"
        return found._replace(rolls=Frame(who, flags=["walls"] if has_walls else [], data=seen.data))

    def with_or_without_wind(*hidden: str) -> Picture:
        return picture(*hidden)._replace(without_wind=picture(*hidden, "wind"))

    before = with_or_without_wind("answers")
    return before, before if values["quiz"] else with_or_without_wind()
