"""What the log card says. Each claim follows from the numbers, since the usual moral is not always true."""

from ....sim import MODELS, Analysis
from ...render.readouts import fixed, metres, percent
from ...render.series import SERIES
from .causes import NEGLIGIBLE, Miss, miss_of


def headline(analysis: Analysis) -> str:
    if (miss := miss_of(analysis)) is None:
        return "This log cannot say what a nudge does."
    really = "Away from the walls" if miss.walls else "Really"
    return f"The log says a 1 m/s nudge adds {metres(miss.slope)}. {really} it adds {metres(analysis.true_effect)}."


def _confounding(analysis: Analysis, miss: Miss) -> str:
    how = "against the wind, which hides the nudge’s effect"
    if miss.slope < -NEGLIGIBLE and analysis.setup.cancel < 1:
        how = "against a wind that outweighs it"
    if analysis.setup.cancel < 0:
        how = "with the wind, so the nudge gets the credit for the wind’s push"
    return f"The operator nudges {how}. A hidden cause of nudge and distance is a confounder. More data won’t help."


def _bounces(analysis: Analysis, miss: Miss) -> str:
    bounce, average = f"{percent(analysis.wall_share)} of the balls bounce", metres(analysis.marginal_effect)
    if miss.wind:
        return f"Also, {bounce}, which cuts the average effect of these nudges to {average}."
    is_right = abs(miss.slope - analysis.marginal_effect) <= max(miss.margin, NEGLIGIBLE)
    changed = "The log is right, but the question has changed" if is_right else "The question has changed"
    return f"{changed}: {bounce} off a wall, so the average effect of nudges this hard is {average}."


def _ignores_the_wind(analysis: Analysis) -> str:
    who = "The coin" if analysis.setup.who == "coin" else "This operator"
    return f"{who} ignores the wind, so the wind cannot mislead us. That is a randomised trial."


def reason(analysis: Analysis) -> str:
    if (miss := miss_of(analysis)) is None:
        return "With no noise every nudge is zero. To learn from nudges, they must vary (positivity)."
    if miss.wind or miss.walls:
        return " ".join([_confounding(analysis, miss)] * miss.wind + [_bounces(analysis, miss)] * miss.walls)
    if miss.is_small and analysis.setup.compensation == 0:
        return _ignores_the_wind(analysis)
    if miss.is_small:
        return "The two are close, so the wind hardly misleads us here."
    if miss.could_be_chance:
        return f"That gap could be chance: this log gives the slope only to within {metres(miss.margin)}."
    return "This log is too short to say how much of that gap is chance."


def verdict(analysis: Analysis) -> str:
    return f"{headline(analysis)} {reason(analysis)}"


def why_no_slope(analysis: Analysis) -> str:
    if analysis.fits["state"].slope is None or analysis.fits["wind"].slope is not None:
        return ""
    return (
        "The model that is told the wind has no slope. With no noise the wind fixes the nudge, "
        "so the log never shows two different nudges in the same wind (positivity)."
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
    lines = f"Each thin line follows balls in the same wind. There, a 1 m/s nudge adds {metres(within)}."
    if setup.compensation == 0:
        shift = "The nudges ignore the wind, so the colours stack upright."
    else:
        shift = f"But the operator nudges {'back' if setup.cancel > 0 else 'forward'} in a tailwind, "
        shift += "which shifts the colours sideways."
    return f"{lines} {shift} All together they give {metres(overall)}."
