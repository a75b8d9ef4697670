"""Why a log's slope misses the true effect: the wind, the walls or chance. Every sentence about that asks here."""

from typing import NamedTuple

from ....sim import Analysis

NEGLIGIBLE = 0.05  # m per m/s
VAGUE = 0.25  # m per m/s: a margin of error this wide settles nothing


class Miss(NamedTuple):
    slope: float
    margin: float  # two robust errors
    gap: float  # the slope less the true effect
    wind: bool  # Does confounding make a good part of the gap?
    walls: bool  # Do bounces? They change the effect that there is to find, and spoil nothing.

    @property
    def is_small(self) -> bool:
        return abs(self.gap) <= NEGLIGIBLE and self.margin <= VAGUE

    @property
    def could_be_chance(self) -> bool:
        return abs(self.gap) <= self.margin


def miss_of(analysis: Analysis) -> Miss | None:
    """Of the `state` model, or None if it has no slope."""
    fit, truth = analysis.fits["state"], analysis.true_effect
    if fit.slope is None or fit.robust_error is None or fit.closed_form is None:
        return None
    gap, margin = fit.slope - truth, 2 * fit.robust_error
    # A few bounces in a short log can move either measure of them by luck, so the walls get the smaller.
    parts = fit.closed_form - truth, min(0, max(analysis.marginal_effect - truth, -analysis.slope_lost_to_walls))
    at_work = [part * gap > 0 and abs(part) > max(NEGLIGIBLE, margin) / 2 for part in parts]
    explained = sum(abs(part) for part, counts in zip(parts, at_work, strict=True) if counts)
    is_clear = abs(gap) > max(NEGLIGIBLE, margin if margin > VAGUE else 0) and explained >= abs(gap) / 2
    return Miss(fit.slope, margin, gap, *(is_clear and counts for counts in at_work))
