"""What the log card says. Each claim follows from the numbers, since the usual moral is not always true."""

from ...sim import MODELS, Analysis
from .exam import MUCH_WORSE
from .gap import beside_the_wind, of_the_wind, really
from .readouts import fixed, metres
from .series import SERIES


def headline(analysis: Analysis) -> str:
    if (slope := analysis.fits["state"].slope) is None:
        return "This log cannot say what a nudge does."
    return (
        f"The log says a 1 m/s nudge adds {metres(slope)}. {really(analysis)} it adds {metres(analysis.true_effect)}."
    )


def reason(analysis: Analysis) -> str:
    if (gap := analysis.gap) is None:
        return "With no noise every nudge is zero. To learn from nudges, they must vary (positivity)."
    sentences = [of_the_wind(analysis, gap)]
    if analysis.setup.is_confounded:
        sentences.append("A hidden cause of nudge and distance is a confounder. More data won’t cure it.")
    sentences.append(beside_the_wind(analysis, gap))
    return " ".join(filter(None, sentences))


def why_no_slope(analysis: Analysis) -> str:
    if analysis.fits["state"].slope is None or analysis.fits["wind"].slope is not None:
        return ""
    return (
        "The model that is told the wind has no slope. With no noise the wind fixes the nudge, "
        "so the log never shows two different nudges in the same wind (positivity)."
    )


def why_acting_fails(analysis: Analysis) -> str:
    """Said only where bounces make up most of the further error of the one model that no confounder can mislead."""
    fit = analysis.fits["wind"]
    if fit.do_error is None or fit.see_error is None or fit.do_error < MUCH_WORSE * fit.see_error:
        return ""
    if analysis.do_bounces**2 - analysis.see_bounces**2 < (fit.do_error**2 - fit.see_error**2) / 2:
        return ""
    return (
        "Even the model that knows the wind does worse when acting, and no confounder is to blame. "
        "We try nudges that the log seldom tried in the same wind, and more balls hit a wall. "
        "That is the lesson of “Where the log is silent”."
    )


def error_ratios(analysis: Analysis) -> dict[str, str]:
    """How many times further off each model is when we choose the nudges."""
    return {
        f"ratio_{model}": f"{fit.do_error / fit.see_error:.1f} × watching" if fit.do_error and fit.see_error else ""
        for model, fit in analysis.fits.items()
    }


def slopes_in_words(analysis: Analysis) -> str:
    slopes = ", ".join(f"{SERIES[model].name} {fixed(analysis.fits[model].slope)}" for model in MODELS)
    return f"Slopes: {slopes}; true effect {fixed(analysis.true_effect)}."


def sample_note(drawn: int, episodes: int) -> str:
    if drawn == episodes:
        return f"{episodes:,} balls, one dot each."
    return f"The dots are a sample: {drawn:,} of {episodes:,} balls. The lines use them all."


def wind_note(analysis: Analysis) -> str:
    overall, within, setup = analysis.fits["state"].slope, analysis.fits["wind"].slope, analysis.setup
    if within is None:
        return "In any one wind, every ball got the same nudge, so no line can be drawn through them."
    lines = f"Each thin line follows balls in much the same wind. There, a 1 m/s nudge seems to add {metres(within)}."
    if not setup.is_confounded:
        shift = "The nudges ignore the wind, so the colours stack upright."
    else:
        shift = f"But the operator nudges {'back' if setup.cancel > 0 else 'forward'} in a tailwind, "
        shift += "which shifts the colours sideways."
    return f"{lines} {shift} All together they give {metres(overall)}."
