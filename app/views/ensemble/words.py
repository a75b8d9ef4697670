"""What the ensemble card says of its numbers."""

from .... import sim
from ....sim.calm import WALL_NUDGE
from ....sim.spending import AUTOMATIC
from ....sim.strategies import PER_ROUND
from ...lessons.readouts import below, listed, metres
from ...lessons.series import SERIES

_SETBACK = 0.1  # m: a rise in the worst error, or a fall in a curve, that is worth a mention
_FAIR = 2  # An error within this many spreads was fairly warned of.


def wall_in_the_log(spending: sim.Spending) -> str:
    """A network has learned of the wall if its own curve turns down, which a bounce in the log does not ensure."""
    nudges, curves = spending.first.nudges, spending.first.members
    if not (bounces := int((nudges > WALL_NUDGE).sum())):
        return "No ball in the log reached the wall, so no network knows of it."
    reached = f"{bounces} of the log’s {len(nudges)} balls reached the wall"
    if not (turning := int((curves.max(axis=1) - curves[:, -1] > _SETBACK).sum())):
        return f"{reached}, but no network has learned that a harder nudge can fall shorter."
    have = "has" if turning == 1 else "have"
    return (
        f"{reached}, and {turning} of the {len(curves)} networks {have} learned that a harder nudge can fall shorter."
    )


def spread_verdict(spending: sim.Spending) -> str:
    """Does the first ensemble's spread warn of its error? This gives nothing of the world's shape away."""
    numbers = spending.error_and_spread(spending.first)
    times = numbers["error_beyond"] / numbers["spread_beyond"]
    if times > _FAIR:
        return f"Beyond the log, the networks’ error is {times:.0f} times their spread: agreeing is not knowing."
    return "Beyond the log, the networks’ error is at most twice their spread: here it is a fair warning."


def spending_sentences(spending: sim.Spending, earlier: sim.Spending) -> list[str]:
    worst = {name: float(ensemble.worst) for name, ensemble in spending.after.items()}
    random, disagreement, gaps = (worst[name] for name in AUTOMATIC)
    outcome = "beats" if below(disagreement, random) else "loses to" if below(random, disagreement) else "ties with"
    sentences = [
        f"Trying where the networks disagree {outcome} trying at random.",
        f"After {spending.setup.rounds * PER_ROUND} more nudges, its worst error is {metres(disagreement)} "
        f"against {metres(random)}.",
    ]
    if below(gaps, min(random, disagreement)):
        sentences.append(f"Simply filling the gaps does best, at {metres(gaps)}.")
    before = {name: float(earlier.after.get(name, earlier.first).worst) for name in AUTOMATIC}
    if worse := [SERIES[name].name for name in AUTOMATIC if worst[name] > before[name] + _SETBACK]:
        sentences.append(f"This round made things worse for {listed(worse)}.")
    return sentences
