"""What an adjustment did. The diagram names the cause, and the numbers say how far the estimate is from the truth.

Each verdict opens with the name of what happened, and a colon.
"""

from ...sim import Adjustments, Estimate
from ...sim.diagram import Diagram
from ...sim.regression import CONTROLS
from .gap import NOTABLE
from .readouts import fixed, metres, percent

WEAK_F = 10  # the usual rule for an instrument's first stage
VAGUE = 0.25  # m per m/s: a margin of error this wide settles nothing
LAST_DIGIT = 0.01  # No sentence tells apart two slopes that may read the same.


def margin(estimate: Estimate) -> float:
    return 2 * (estimate.robust_error or 0)


def walls_matter(results: Adjustments) -> bool:
    """Whether bounces move the effect by enough for the sharpest of the sound estimates to show it."""
    sharpest = margin(results[CONTROLS["wind"]]) or NOTABLE
    return abs(results.true_effect - results.marginal_effect) > max(LAST_DIGIT, min(NOTABLE, sharpest))


def _target(results: Adjustments) -> float:
    return results.marginal_effect if walls_matter(results) else results.true_effect


def _outcome(results: Adjustments, estimate: Estimate, unbiased: bool, whose: str = "The") -> str:
    assert estimate.slope is not None
    says, truth = f"{whose} estimate is {fixed(estimate.slope)}", f"the true {fixed(results.true_effect)}"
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
        shows = "is vague but in line with" if unbiased else "is too vague to show how far it is from"
        return f"{says} ± {fixed(margin(estimate))}, which {shows} {truth}."
    return f"{says}, which agrees with {truth}." if unbiased else f"{says}, which here happens to be near {truth}."


def _lost_positivity(graph: Diagram) -> str:
    causes = [words for name, words in (("wind", "the wind"), ("dice", "the noise")) if name in graph.parents("nudge")]
    why = "every nudge in this log is zero"
    if causes:
        why = f"with {' and '.join(causes)} held fixed, the nudge never varies"
    return f"Positivity is lost: {why}. There are no two nudges to compare, so there is no estimate."


def _confounded(results: Adjustments, graph: Diagram, given: tuple[str, ...]) -> str:
    has_noise = "dice" in graph.parents("nudge")
    if has_noise and "dice" in given:
        free = results[[name for name in given if name != "dice"]].slope
        return (
            "The bias is amplified: holding the noise fixed leaves only the part of the nudge that the wind chose. "
            f"With the noise left free, the slope was {fixed(free)}."
        )
    # With no noise, what is left of the nudge is all wind, however much of the wind a proxy takes out.
    if has_noise and "belief" in given:
        return "The back door is partly closed: the belief stands in for the wind (a proxy), but is only a guess at it."
    if "velocity" in given:
        return (
            "A back door is still open: the paths through the velocity are blocked, "
            "but the wind drives both the nudge and the distance."
        )
    return (
        "A back door is open: the wind drives both the nudge and the distance, and the nudge gets the credit or blame."
    )


def _mediated(results: Adjustments, graph: Diagram, given: tuple[str, ...]) -> str:
    slope, direct = results[given].slope, results.setup.world.direct_gain
    sentences = [
        f"A mediator is blocked: of the {metres(results.true_effect)} that a 1\N{NO-BREAK SPACE}m/s nudge adds in free "
        f"flight, {metres(results.true_effect - direct)} comes through the later velocity. "
        f"Holding that fixed leaves {metres(direct)}.",
        "It also opens a misleading path, since other causes meet the nudge’s arrow there (a collider).",
    ]
    if graph.back_doors(given):
        sentences += ["The wind’s back door is open too.", f"The estimate is {fixed(slope)}."]
    else:
        sentences.append(f"That biases the estimate further down. It comes to {fixed(slope)}.")
    return " ".join(sentences)


def adjustment_verdict(results: Adjustments, given: tuple[str, ...]) -> str:
    graph = Diagram.of(results.setup)
    if graph.loses_positivity(given):
        return _lost_positivity(graph)
    if graph.blocks_effect(given):
        return _mediated(results, graph, given)
    if graph.back_doors(given):
        cause = _confounded(results, graph, given)
    elif results.setup.is_confounded:
        cause = "The back door is closed: among balls in the same wind, only the noise varies the nudge."
    else:
        cause = "There is no back door to close: the nudge is all noise, so this log is a randomised trial."
    return f"{cause} {_outcome(results, results[given], unbiased=not graph.back_doors(given))}"


def instrument_verdict(results: Adjustments) -> str:
    estimate = results.instrument
    if estimate.first_stage_share is None or estimate.first_stage_f is None:
        return "There is no instrument: these nudges have no noise, so the noise can give no estimate."
    if estimate.first_stage_f < WEAK_F:
        return (
            f"The noise is a weak instrument: it explains {percent(estimate.first_stage_share, 1)} of how the nudge "
            f"varies, which is too little for a log of {results.setup.episodes:,} balls (its F statistic is under "
            f"{WEAK_F}). Its estimate is {fixed(estimate.slope)}, and neither that nor its bar can be trusted."
        )
    return (
        "The noise is an instrument: it reaches the distance only through the nudge, "
        "so it is a small experiment inside the log. " + _outcome(results, estimate, True, "The instrument’s")
    )
