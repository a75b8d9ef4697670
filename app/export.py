"""`nudgelab export`: the widget as one file, which holds every frame that its controls can ask for."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from itertools import product

from bokeh.util.paths import static_path

from ..sim.analysis import SAMPLE_EPISODES
from ..sim.arrays import Progress, no_progress
from ..sim.choice import Cases
from .edition import PARTS_OF_VIEW, Edition
from .errors import UserError
from .frames.frame import pack
from .frames.replay import replay_block
from .parts import EPISODES, LESSON_PARTS, Order, Part
from .templates import render, script, styles
from .values import DEFAULTS, Values, as_text, every_value, pick

SIGNATURE = "<!doctype html><!-- nudgelab export -->"
MOST_BYTES = 8_000_000
FIXED = ("seed", "episodes", "walls", "first_nudges")
REPLAYED_EPISODES = 24
TWIN_NUDGES = (-2.0, -1.0, 0.0, 1.0, 2.0, 3.0)
_VIEWS_WITHIN = {"lesson": every_value("view"), "log": ["log", "replay"]}


def _edition(defaults: Values, cases: Cases | None) -> Edition:
    view = defaults["view"]
    views = _VIEWS_WITHIN.get(view, [view])
    offered = sorted({*range(REPLAYED_EPISODES), defaults["episode"] or 0})
    twins = sorted({*TWIN_NUDGES, defaults["twin"]})
    only = {name: [defaults[name]] for name in FIXED} | {
        "view": views,
        "own": [[]],
        "question": [None],
        "open": ["replay"] if "replay" in views else [],
        "episode": [None, *offered],
        "twin": twins,
        "step": every_value("step") if view == "lesson" else [0],
    }
    pinned = pick(defaults, ("noise", "watched"))
    if view == "replay":
        only |= {name: [value] for name, value in pinned.items()}
    for name in ("own", "question", "step"):
        if defaults[name] not in only[name]:
            raise UserError(f"--{name} {as_text(defaults[name])} cannot go in an exported {view} view")

    held = {name for each in views for name in PARTS_OF_VIEW[each]} | ({"tour"} if view == "lesson" else set())
    if "log" in held and defaults["episodes"] <= SAMPLE_EPISODES:  # Longer logs would not fit.
        held.add("table")
    replaced: dict[str, Part | None] = {
        "replay": replace(
            LESSON_PARTS["replay"],
            make=partial(replay_block, twins=twins, offered=[each for each in offered if each < SAMPLE_EPISODES]),
        ),
        "table": replace(LESSON_PARTS["table"], keys=EPISODES, axis="noise"),
    }
    replaced |= {name: None for name in (*LESSON_PARTS, *PARTS_OF_VIEW["experiments"]) if name not in held}
    return Edition(defaults, cases, served=False, only=only, pinned={"replay": pinned}, replaced=replaced)


def _orders(edition: Edition) -> list[Order]:
    def held(part: str, name: str) -> list:
        if name in edition.pinned.get(part, {}):
            return [edition.pinned[part][name]]
        values = range(len(edition.deck) + 1) if name == "case" else edition.only.get(name) or every_value(name)
        return [value for value in values if value is not None]

    return [
        Order.of(edition.parts, name, dict(zip(part.keys, values, strict=True)))
        for name, part in edition.parts.items()
        for values in product(*(held(name, key) for key in part.keys))
    ]


def export_html(values: Values, cases: Cases | None = None, progress: Progress = no_progress) -> str:
    """The whole file, starting at these settings."""
    edition = _edition(DEFAULTS | values, cases)
    orders, blocks = _orders(edition), {}
    # Long logs are worked in large arrays, outside the interpreter's lock, so a second thread helps them alone.
    pool = ThreadPoolExecutor(2 if edition.defaults["episodes"] > 10_000 else 1)
    try:
        packed = pool.map(lambda order: pack(order.part.make(order.values, no_progress)), orders)
        for order, block in zip(orders, packed, strict=True):
            blocks[order.key] = block
            progress(len(blocks) / len(orders))
    finally:
        pool.shutdown(cancel_futures=True)
    first = {order.key: blocks.pop(order.key) for order in edition.first_orders(edition.defaults)}
    html = SIGNATURE + render(
        "exported.html",
        edition=edition,
        blocks=first,
        later_blocks=dict(sorted(blocks.items(), key=lambda item: item[0].startswith("table"))),
        styles=styles(),
        script=script("page.js"),
        bokeh=(static_path() / "js/bokeh.min.js").read_text(encoding="utf-8"),
    )
    if (size := len(html.encode())) > MOST_BYTES:
        raise UserError(
            f"the file would be {size / 1e6:.1f} MB, past the limit of {MOST_BYTES / 1e6:g}; "
            "export the cases apart, with --view experiments, or export fewer"
        )
    return html
