"""Why a log's slope misses the true effect, in words. Every section that speaks of that asks here.

Nothing is guessed from the log. Confounding follows from the settings, and the amounts from `Analysis.gap`.
"""

from functools import lru_cache

from ... import sim
from .readouts import metres, percent

NOTABLE = 0.05  # m per m/s: a smaller part of the gap gets a sentence only if it is the largest
_SLIGHT = 0.02  # m that bounces may take from a 1 m/s nudge before we must say "away from the walls"
_REPLAYED_EPISODES = 2000


def amount(part: float) -> str:
    return metres(abs(part)) if round(part, 2) else f"less than {metres(0.01)}"


@lru_cache(maxsize=256)
def _lost_to_walls(watched: int, gust: float, friction: float) -> float:
    """Of a 1 m/s nudge's effect. It is a fact about the world, so neither the seed nor the log's length enters."""
    settings = {"watched": watched, "gust": gust, "friction": friction, "episodes": _REPLAYED_EPISODES}
    return sim.LogSetup(**settings).world.nudge_gain - sim.average_effect(**settings)


def walls_limit_a_nudge(setup: sim.LogSetup) -> bool:
    """Whether a nudge of a full 1 m/s adds less than the true slope, even if the log's gentler ones do not."""
    return setup.walls and _lost_to_walls(setup.watched, setup.gust, setup.friction) > _SLIGHT


def walls_bend_the_log(analysis: sim.Analysis) -> bool:
    return analysis.gap is not None and abs(analysis.gap.walls) >= NOTABLE


def really(analysis: sim.Analysis) -> str:
    """The opening of a sentence that gives the true effect, which is the effect on a ball that meets no wall."""
    return "Away from the walls" if walls_limit_a_nudge(analysis.setup) or walls_bend_the_log(analysis) else "Really"


def shifts(part: float, subject: str) -> str:
    return f"{subject} {'raises' if part > 0 else 'lowers'} the log’s answer by {amount(part)}"


def of_the_wind(analysis: sim.Analysis, gap: sim.Gap) -> str:
    setup = analysis.setup
    if not setup.is_confounded:
        who = "The coin" if setup.who == "coin" else "This operator"
        return f"{who} ignores the wind, so the wind cannot bias this log. That is a randomised trial."
    if gap.wind > 0:
        how = f"with the wind, so the nudge gets the credit for {amount(gap.wind)} of the wind’s push"
    elif round(analysis.true_effect + gap.wind, 2) >= 0:
        how = f"against the wind, which hides {amount(gap.wind)} of the effect"
    else:
        how = f"against a wind that outweighs it. {shifts(gap.wind, 'That')}"
    return f"The operator nudges {how}."


def _deserves_a_sentence(part: float, gap: sim.Gap) -> bool:
    is_largest = abs(part) == max(map(abs, vars(gap).values()))
    return abs(part) >= NOTABLE or (is_largest and round(part, 2) != 0)


def of_the_walls(analysis: sim.Analysis, gap: sim.Gap) -> str:
    if not _deserves_a_sentence(gap.walls, gap):
        return ""
    share = analysis.wall_share
    bounce = f"{percent(share, 0 if share >= 0.01 else 1)} of the balls bounce off a wall"
    return f"{shifts(gap.walls, f'{bounce}, which')}."


def of_chance(gap: sim.Gap) -> str:
    return f"{shifts(gap.chance, 'Chance')}." if _deserves_a_sentence(gap.chance, gap) else ""


def what_a_trial_finds(analysis: sim.Analysis) -> str:
    """Bounces do not spoil a trial. They change the effect that there is to find."""
    has_changed = analysis.true_effect - analysis.marginal_effect >= NOTABLE
    if analysis.setup.is_confounded or not (has_changed and walls_bend_the_log(analysis)):
        return ""
    miss = (analysis.fits["state"].slope or 0) - analysis.marginal_effect
    return (
        "Bounces do not spoil a trial, but they change its question: "
        f"with walls, these nudges add {metres(analysis.marginal_effect)} per m/s on average. "
        f"The log misses that by {amount(miss)}, and only by chance."
    )


def cancelling(gap: sim.Gap) -> str:
    """A log that is near the truth by luck must not pass for a sound one."""
    parts = (gap.wind, gap.walls, gap.chance)
    if min(parts) > -NOTABLE or max(parts) < NOTABLE or abs(gap.total) > max(map(abs, parts)) / 2:
        return ""
    return "These happen to work against each other, so the log looks better than it is."


def beside_the_wind(analysis: sim.Analysis, gap: sim.Gap) -> str:
    """Whatever else is worth a sentence, which may be nothing."""
    sentences = [of_the_walls(analysis, gap)]
    if found := what_a_trial_finds(analysis):
        sentences.append(found)  # It has its own word on chance.
    else:
        sentences += [of_chance(gap), cancelling(gap)]
    return " ".join(filter(None, sentences))
