"""What an adjustment did. The diagram names the cause, and the numbers say how far the estimate is from the truth.

Each verdict opens with the name of what happened, and a colon.
"""

from ....sim import Adjustments, Estimate
from ....sim.diagram import Diagram
from ....sim.regression import CONTROLS
from ...render.readouts import below, fixed, percent
from ..log.causes import NEGLIGIBLE, VAGUE

WEAK_F, SMALL_SHARE = 10, 0.05
LAST_DIGIT = 0.01  # No sentence tells apart two slopes that may read the same.


def margin(estimate: Estimate) -> float:
    return 2 * (estimate.robust_error or 0)


def walls_matter(results: Adjustments) -> bool:
    """Whether bounces move the effect by enough for the sharpest of the sound estimates to show it."""
    sharpest = margin(results[CONTROLS["wind"]]) or NEGLIGIBLE
    return abs(results.true_effect - results.marginal_effect) > max(LAST_DIGIT, min(NEGLIGIBLE, sharpest))


def _target(results: Adjustments) -> float:
    return results.marginal_effect if walls_matter(results) else results.true_effect


def _outcome(results: Adjustments, estimate: Estimate, unbiased: bool) -> str:
    assert estimate.slope is not None
    says, truth = f"The estimate is {fixed(estimate.slope)}", f"the true {fixed(results.true_effect)}"
    miss = estimate.slope - _target(results)
    if walls_matter(results):
        says = (
            f"Bounces off the walls change the question: the average effect of these nudges is "
            f"{fixed(results.marginal_effect)}, not {fixed(results.true_effect)}. {says}"
        )
        truth = "that average"
    if min(abs(miss), abs(estimate.slope - results.marginal_effect)) > max(margin(estimate), LAST_DIGIT):
        side = f"{'above' if miss > 0 else 'below'} {truth}"
        return f"{says}, which chance has put {side}." if unbiased else f"{says}, {side}."
    if margin(estimate) > VAGUE:
        return f"{says} ± {fixed(margin(estimate))}, which is vague but in line with {truth}."
    return f"{says}, which {'agrees' if unbiased else 'here happens to agree'} with {truth}."


def _lost_positivity(graph: Diagram) -> str:
    causes = " and ".join(f"the {name}" for name in sorted(graph.parents("nudge"), reverse=True))
    why = f"with {causes} held fixed, the nudge never varies" if causes else "every nudge in this log is zero"
    return f"Positivity is lost: {why}. There are no two nudges to compare, so there is no estimate."


def _confounded(results: Adjustments, graph: Diagram, given: tuple[str, ...]) -> str:
    def miss(names: list[str]) -> float:
        return abs((results[names].slope or 0) - _target(results))

    has_dice, without_dice = "dice" in graph.parents("nudge"), [name for name in given if name != "dice"]
    if has_dice and "dice" in given:
        if below(miss(without_dice), miss(list(given))):
            return (
                "The bias is amplified: holding the dice fixed leaves only the part of the nudge that the wind chose. "
                f"With the dice left free, the slope was {fixed(results[without_dice].slope)}."
            )
    # With no dice, what is left of the nudge is all wind, however much of the wind a proxy takes out.
    elif has_dice and "belief" in given:
        return "The back door is partly closed: the belief stands in for the wind (a proxy), but is only a guess at it."
    if len(graph.back_doors(given)) < len(graph.back_doors(())):
        return (
            "The back door is only partly closed: the paths through the velocity are blocked, "
            "but the wind still drives both the nudge and the distance."
        )
    return (
        "A back door is open: the wind drives both the nudge and the distance, and the nudge gets the credit or blame."
    )


def adjustment_verdict(results: Adjustments, given: tuple[str, ...]) -> str:
    graph, estimate = Diagram.of(results.setup), results[given]
    if graph.loses_positivity(given):
        return _lost_positivity(graph)
    if graph.blocks_effect(given):
        cause = (
            "A mediator is blocked: the nudge works partly through the later velocity, "
            "so holding that fixed hides part of its effect."
        )
        if graph.back_doors(given):
            cause += " The wind’s back door is open too."
        elif not all(map(graph.is_causal, graph.open_paths(given))):
            cause += " It also opens a path where two arrows meet (a collider)."
    elif graph.back_doors(given):
        cause = _confounded(results, graph, given)
    elif graph.back_doors(()):
        cause = "The back door is closed: among episodes with the same wind, only the dice vary the nudge."
    else:
        cause = "There is no back door to close: the dice alone choose the nudge, as in a randomised trial."
    return f"{cause} {_outcome(results, estimate, not (graph.blocks_effect(given) or graph.back_doors(given)))}"


def instrument_verdict(results: Adjustments) -> str:
    estimate = results.instrument
    if estimate.first_stage_share is None or estimate.first_stage_f is None:
        return "There is no instrument: with no noise the dice never move the nudge, so there is no estimate."
    cause = (
        "The dice are an instrument: they reach the distance only through the nudge, "
        "so the part of the nudge that they chose is a small experiment inside the log."
    )
    is_weak = estimate.first_stage_f < WEAK_F or (estimate.first_stage_share < SMALL_SHARE and margin(estimate) > VAGUE)
    if is_weak:
        share = percent(estimate.first_stage_share, 1)
        cause = (
            f"The dice are a weak instrument: they explain only {share} of how the nudge varies, too little to rely on."
        )
    return f"{cause} {_outcome(results, estimate, unbiased=estimate.first_stage_f >= WEAK_F)}"
