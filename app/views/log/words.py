"""What the log card says. Each claim follows from the numbers, since the usual moral is not always true."""

from ....sim import MODELS, Analysis
from ...render.readouts import fixed, metres, percent
from ...render.series import SERIES

NEGLIGIBLE = 0.05  # m per m/s
VAGUE = 0.25  # m per m/s: a margin of error this wide settles nothing


def causes_of_miss(analysis: Analysis) -> list[str]:
    """Why the `state` slope falls short, among the causes that are at work at these settings."""
    fit, causes = analysis.fits["state"], []
    assert fit.slope is not None and fit.closed_form is not None
    if analysis.true_effect - fit.closed_form > NEGLIGIBLE:
        causes.append("the operator nudges against a wind that the log leaves out")
    if analysis.slope_lost_to_walls > NEGLIGIBLE / 2:
        causes.append(f"{percent(analysis.wall_share, 1)} of the balls bounce off a wall")
    return causes if fit.slope < analysis.true_effect else []


def verdict(analysis: Analysis) -> str:
    fit, truth = analysis.fits["state"], analysis.true_effect
    if fit.slope is None or fit.standard_error is None:
        return "With no noise the coin never nudges, so this log cannot say what a nudge does: positivity fails."
    says, margin = f"This log says that a 1 m/s nudge moves the ball {metres(fit.slope)}", 2 * fit.standard_error
    exam = "the state only model passes the do exam, doing little or no worse on nudges that we set"
    if fit.fails_do_exam:
        exam = "the state only model fails the do exam, doing worse on nudges that we set"
    miss = abs(truth - fit.slope)
    if miss <= margin and margin > VAGUE:
        return f"{says}, give or take {metres(margin)}, which is too vague to confirm the true {metres(truth)}; {exam}."
    if miss <= NEGLIGIBLE:
        return f"{says}, close to the true {metres(truth)}, {'yet' if fit.fails_do_exam else 'and'} {exam}."
    if miss <= margin:
        return f"{says}, within its margin of error (±{metres(margin)}) of the true {metres(truth)}; {exam}."
    because = " and ".join(causes_of_miss(analysis))
    explained = truth - (fit.closed_form or 0) + analysis.slope_lost_to_walls
    why = f"a gap of {metres(miss)} against a margin of error of {metres(margin)}"
    if because:
        why = f"{'partly ' if explained < miss / 2 else ''}because {because}"
    return f"{says} when the truth is {metres(truth)}, {why}; {'' if fit.fails_do_exam else 'even so, '}{exam}."


def why_no_slope(analysis: Analysis) -> str:
    if analysis.fits["state"].slope is None:
        return "No model has a slope: every nudge in this log is zero, so there is nothing to compare (positivity)."
    if analysis.fits["wind"].slope is None:
        return (
            "The + wind model has no slope: with no noise the wind fixes the nudge exactly, "
            "so the log never shows two different nudges in the same wind (positivity)."
        )
    return ""


def exam_results(analysis: Analysis) -> dict[str, str]:
    return {
        f"exam_{model}": "" if fit.slope is None else "fails" if fit.fails_do_exam else "passes"
        for model, fit in analysis.fits.items()
    }


def slopes_in_words(analysis: Analysis) -> str:
    slopes = ", ".join(f"{SERIES[model].name} {fixed(analysis.fits[model].slope)}" for model in MODELS)
    return f"Slopes: {slopes}; true effect {fixed(analysis.true_effect)}."


def sample_note(drawn: int, episodes: int) -> str:
    extra = "“Extra” means beyond what the ball’s speed predicts."
    if drawn == episodes:
        return f"Each dot is one of {episodes:,} episodes: a ball, nudged once. {extra}"
    return f"The dots are a sample: {drawn:,} of {episodes:,} episodes. The fits use them all. {extra}"


def wind_note(analysis: Analysis) -> str:
    overall, within = analysis.fits["state"].slope, analysis.fits["wind"].slope
    if within is None:
        return "At any one wind, every ball got the same nudge, so no line can be drawn through it."
    trend = f"{'falls' if within < 0 else 'rises'} {metres(abs(within))}"
    lines = f"Each thin line holds the wind fixed, and {trend} for each m/s of nudge."
    if analysis.setup.who == "coin":
        return f"{lines} The coin ignores the wind, so the bands stack upright; together they give {metres(overall)}."
    return (
        f"{lines} The operator pushes back in a tailwind and forward in a headwind, "
        f"which shifts the bands sideways; together they give {metres(overall)}."
    )
