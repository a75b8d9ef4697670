"""The game in which a student chooses the ensemble's next nudges."""

import param

from .... import sim
from ....sim.arrays import Progress
from ....sim.calm import GRID_STEP, LIMIT
from ....sim.strategies import PER_ROUND
from ...lessons.ranks import Game, played, ranks
from ...lessons.readouts import all_written, counted, listed, metres, speed
from ...lessons.series import SERIES
from ...render.assets import render
from ...render.frame import Block, Frame
from ...render.scene import cursor, line, marks
from ...render.section import Part, Section, Work
from ...settings.parameters import Role, Stepped, Values, about
from ...settings.rules import Count, Reset
from ..ensemble import FIRST_LOG, spending_cost
from ..ensemble.bands import BAND, SPREAD, band_scene, heights, spread_scene

_PLACES = ("first", "second", "third", "last")


def own_cost(values: Values) -> float:
    return spending_cost(values | {"rounds": len(values["own"]) // PER_ROUND})


def _verdict(spending: sim.Spending) -> str:
    if not spending.after:
        return f"The first log leaves a worst error of {metres(float(spending.first.worst))}. Try to bring it down."
    rivals = ranks(spending)
    mine = rivals.pop("own")
    ahead = [SERIES[name].name for name, rank in rivals.items() if rank < mine]
    level = [SERIES[name].name for name, rank in rivals.items() if rank == mine]
    company = [f"{relation} {listed(names)}" for relation, names in (("behind", ahead), ("level with", level)) if names]
    rank = ", ".join([f"You come {_PLACES[mine - 1]}", *company])
    worst = metres(float(spending.after["own"].worst))
    return f"After {counted(spending.setup.rounds, 'round')} your worst error is {worst}. {rank}."


def _plots(spending: sim.Spending, waiting: list[float]) -> dict[str, object]:
    mine = "own" if spending.after else "first"
    best_rival = [name for name in ranks(spending) if name != "own"][:1]
    shown = dict.fromkeys(best_rival, "curve") | {mine: ""}
    (_, top), (floor, ceiling) = heights(spending, shown)
    aim = cursor("aim", "pink")
    pending = [line([nudge] * 2, [floor, ceiling], "pink", width=1.5, alpha=0.7) for nudge in waiting]
    pending.append(marks(waiting, (ceiling + top) / 2, "pink", marker="star", size=14, alpha=0))
    placed = f"Placed and not yet tried: {', '.join(map(speed, waiting))}." if waiting else ""
    return {
        "own_band": band_scene(spending, shown, [aim, *pending], placed, planner=mine),
        "own_spread": spread_scene(spending, [mine], [aim]),
    }


def own_block(values: Values, progress: Progress) -> Block:
    spending = played(Game.of(values))
    rounds = spending.setup.rounds

    def results(slot: str) -> dict[str, str]:
        return {"results": render("own/results.html", ranks=ranks(spending), slot=slot)}

    # A link can ask for fewer `rounds` than were played. `report` stops there, so these are then not its readouts.
    fewer = {f"rounds={asked}": Frame(html=results("text")) for asked in range(rounds)}
    text = all_written(spending.readouts()) | {"verdict": _verdict(spending)}
    answers = Frame(text, html=results("readout"), when=fewer)
    return {"": Frame(plots=_plots(spending, values["own"][rounds * PER_ROUND :]), when={"answers": answers})}


class Settings(param.Parameterized):
    aim = Stepped(
        0.0,
        bounds=(-LIMIT, LIMIT),
        step=GRID_STEP,
        unit="m/s",
        label="Next nudge",
        doc="The student's next nudge",
        metadata=about(Role.SOLUTION),
    )
    world = param.Boolean(
        default=False,
        label="Show the world’s curve",
        doc="Shows the world while a student places nudges",
        metadata=about(Role.HIDEABLE | Role.SOLUTION),
    )


_YOURS = {"controls": ("own",), "pick": "nudge"}
SECTION = Section(
    "own",
    "Choose your own nudges",
    position=21,
    card="ensemble",
    needs_python=True,
    settings=Settings,
    work={"own": Work("nudge", FIRST_LOG)},
    rules=[*(Reset(name, {"own": []}) for name in FIRST_LOG), Count("own", PER_ROUND, into="rounds")],
    opened_by=("own", []),
    parts={"own": Part(own_block, (*FIRST_LOG, "own"), cost=own_cost)},
    plots={"own_band": BAND._replace(title="Your ensemble", layers=f"{BAND.layers} cursor", **_YOURS)},
    inner_plots={
        "own_spread": SPREAD._replace(
            title="How much your networks disagree",
            size="strip",
            y_tick_count=2,
            layers=f"{SPREAD.layers} cursor",
            **_YOURS,
        )
    },
    facts={"per_round": PER_ROUND},
)
