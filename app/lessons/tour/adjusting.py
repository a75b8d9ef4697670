"""What the steps about choosing what to adjust for ask and answer."""

from .... import sim
from ....sim.diagram import Diagram
from ....sim.regression import CONTROLS
from ...settings.lesson import AdjustSettings
from ...settings.parameters import Values, names_of, pick
from ..adjusting import adjustment_verdict, instrument_verdict
from ..readouts import fixed, metres
from .log import slope_of
from .step import CHANGES, DISTANCES, LETTERS, Wording

_CANDIDATES = ("belief", "wind", "dice")


def adjusted(values: Values) -> sim.Adjustments:
    return sim.adjustments(**pick(values, names_of(AdjustSettings)))


def _verdict(results: sim.Adjustments) -> str:
    return adjustment_verdict(results, tuple(results.setup.adjust))


def the_back_door(values: Values) -> Wording:
    results = adjusted(values)
    graph = Diagram.of(results.setup)
    (closes,) = (name for name in _CANDIDATES if not graph.back_doors((*CONTROLS["state"], name)))
    return Wording(
        "In the operator’s world, an arrow leads from each cause to its effect. A route from nudge to distance "
        "that starts backwards along an arrow is a back door, and misleads us. To close one, we hold a variable on it "
        "fixed, comparing like with like. That is called adjusting.",
        "We already adjust for the velocity. What else would close every back door?",
        ("The belief, our guess at the wind", "The wind", "The noise, the random part of the nudge"),
        LETTERS[_CANDIDATES.index(closes)],
        "Every back door passes through the wind. The belief only guesses at it, and the noise lies on none. "
        f"So we hold the wind fixed. {_verdict(results)}",
    )


def the_mediator(values: Values) -> Wording:
    results = adjusted(values)
    return Wording(
        f"The coin’s log said that a 1 m/s nudge adds {metres(slope_of(results[CONTROLS['state']]))}. "
        "Its nudges are all noise. To be thorough, we also adjust for the later velocity, "
        "which is measured one second after the nudge.",
        "With the later velocity held fixed, how much does a 1 m/s nudge seem to add?",
        DISTANCES.options,
        DISTANCES.letter(slope_of(results[values["adjust"]])),
        _verdict(results),
    )


def the_dice(values: Values) -> Wording:
    results = adjusted(values)
    before = slope_of(results[CONTROLS["state"]])
    return Wording(
        f"The operator is back. Each nudge has a random part, its noise, of typically {results.setup.noise:g} "
        f"m/s. This log’s slope is {fixed(before)}, and the truth is {fixed(results.true_effect)}. "
        "The noise was written down, so we adjust for it too.",
        "What does adjusting for the noise do to the slope?",
        CHANGES.options,
        CHANGES.letter_of_change(before, slope_of(results[values["adjust"]])),
        _verdict(results),
    )


def the_instrument(values: Values) -> Wording:
    results = adjusted(values)
    return Wording(
        f"Here is the very first log again, which said that a 1 m/s nudge adds "
        f"{metres(slope_of(results[CONTROLS['state']]))}. Its wind is lost, but each nudge’s noise was kept. "
        "We ask how much the noise moved the distance, and divide by how much it moved the nudge.",
        "Judged by the noise alone, how much does a 1 m/s nudge add?",
        DISTANCES.options,
        DISTANCES.letter(slope_of(results.instrument)),
        instrument_verdict(results),
    )
