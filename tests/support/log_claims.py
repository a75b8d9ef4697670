"""What may be said of a log, and the test of each claim. Blame is checked by taking the suspect away."""

from functools import cache

from nudgelab import sim
from nudgelab.app.page.schema import DEFAULTS
from nudgelab.app.settings.lesson import LogSettings
from nudgelab.app.settings.parameters import names_of, pick

WORLDS = [{}, {"walls": False}, {"seed": 999_999}, {"episodes": 30, "seed": 5}, {"episodes": 30, "seed": 7}]
WORLDS += [{"cancel": 0.5}, {"cancel": -0.5, "friction": 0.7}, {"cancel": 0.0, "gust": 0.05}]
WORLDS += [{"cancel": 1.8, "gust": 0.6, "friction": 0.2, "seed": 4}]


@cache
def _sweep(**settings):
    return sim.sweep(**settings)


def analysed(settings, **changes):
    settings = pick(DEFAULTS | settings | changes, names_of(LogSettings))
    level = round(20 * settings.pop("noise"))
    return _sweep(**settings)[level]


def wind_bias(settings):
    """With chance and the walls taken away, how far off is the slope?"""
    long_log = analysed(settings, episodes=6000, walls=False, seed=0)
    return long_log.fits["state"].slope - long_log.true_effect


def cost_of_walls(settings):
    return analysed(settings, walls=False).fits["state"].slope - analysed(settings).fits["state"].slope


def verdict_claims(settings):
    log = analysed(settings)
    fit, truth, pushes = log.fits["state"], log.true_effect, log.setup.compensation
    if fit.slope is None:
        return {
            "This log cannot say what a nudge does": True,
            "With no noise every nudge is zero. To learn from nudges, they must vary (positivity)": (
                pushes == log.setup.noise == 0
            ),
        }
    gap, margin = fit.slope - truth, 2 * fit.robust_error

    def bounces(share, average):
        return (share, average) == (100 * log.wall_share, log.marginal_effect) and cost_of_walls(settings) > 0.02

    return {
        "The log says a 1 m/s nudge adds # m": lambda slope: slope == fit.slope,
        "Really it adds # m": lambda said: said == truth,
        "Away from the walls it adds # m": lambda said: said == truth,
        "The operator nudges against the wind, which hides the nudge’s effect": lambda: (
            pushes > 0 and fit.slope < truth and wind_bias(settings) < 0
        ),
        "The operator nudges against a wind that outweighs it": lambda: (
            pushes > 0 >= fit.slope and wind_bias(settings) < 0
        ),
        "The operator nudges with the wind, so the nudge gets the credit for the wind’s push": lambda: (
            pushes < 0 < gap and wind_bias(settings) > 0
        ),
        "A hidden cause of nudge and distance is a confounder": pushes != 0,
        "More data won’t help": lambda: wind_bias(settings) * gap > 0,
        "Also, # % of the balls bounce, which cuts the average effect of these nudges to # m": bounces,
        "The log is right, but the question has changed": abs(fit.slope - log.marginal_effect) <= max(margin, 0.05),
        "The question has changed": True,
        "# % of the balls bounce off a wall, so the average effect of nudges this hard is # m": lambda *said: (
            bounces(*said) and truth - log.marginal_effect >= -gap / 2 > 0
        ),
        "@ ignores the wind, so the wind cannot mislead us. That is a randomised trial": lambda who: (
            pushes == 0 and ("coin" in who) == (log.setup.who == "coin")
        ),
        "The two are close, so the wind hardly misleads us here": abs(gap) <= 0.05,
        "That gap could be chance: this log gives the slope only to within # m": lambda m: m == margin >= abs(gap),
        "This log is too short to say how much of that gap is chance": abs(gap) < 3 * margin,
    }


def wind_claims(settings):
    log = analysed(settings)
    overall, within, pushes = log.fits["state"].slope, log.fits["wind"].slope, log.setup.compensation
    return {
        "In any one wind, every ball got the same nudge, so no line can be drawn through them": log.setup.noise == 0,
        "Each thin line follows balls in the same wind. There, a 1 m/s nudge adds # m": lambda rise: rise == within,
        "The nudges ignore the wind, so the colours stack upright": pushes == 0,
        "But the operator nudges back in a tailwind, which shifts the colours sideways": pushes > 0,
        "But the operator nudges forward in a tailwind, which shifts the colours sideways": pushes < 0,
        "All together they give # m": lambda slope: slope == overall,
    }


def slope_claims(settings):
    log = analysed(settings)
    names = {"state": "ignores wind", "belief": "guesses wind", "wind": "knows wind"}
    claims = {"Slopes": True, "true effect #": lambda said: said == log.true_effect}
    for model, name in names.items():
        slope = log.fits[model].slope
        claims |= {f"{name} none": slope is None, f"{name} #": lambda said, slope=slope: said == slope}
    return claims
