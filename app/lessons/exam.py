"""Whether a model fails the exam, and why. The cause is found by setting the same exam in a world without walls."""

from typing import Literal, NamedTuple

from ... import sim
from ...sim.episodes import FIAT_RANGE
from .gap import NOTABLE, amount
from .readouts import fixed, metres
from .series import SERIES

MUCH_WORSE = 1.5  # times the error when watching
_MOSTLY = 2 / 3  # of the further squared error when acting

Cause = Literal["wind", "walls", "chance"]


class Grade(NamedTuple):
    """One model's exam, and the same with the walls taken away."""

    model: str
    log: sim.Analysis
    open_floor: sim.Analysis

    @property
    def ratio(self) -> float | None:
        """How many times further off it is when we choose the nudges."""
        fit = self.log.fits[self.model]
        return fit.do_error / fit.see_error if fit.do_error and fit.see_error else None

    @property
    def wind_bias(self) -> float:
        return (self.log.fits[self.model].closed_form or 0) - self.log.true_effect

    def _further_error(self, log: sim.Analysis) -> float:
        fit = log.fits[self.model]
        return (fit.do_error or 0) ** 2 - (fit.see_error or 0) ** 2

    @property
    def causes(self) -> tuple[Cause, ...]:
        """Empty for a model that does not fail."""
        if round(self.ratio or 0, 1) < MUCH_WORSE:
            return ()
        without_walls = self._further_error(self.open_floor)
        share = without_walls / self._further_error(self.log)
        if share < 1 - _MOSTLY:
            return ("walls",)
        fit = self.open_floor.fits[self.model]
        by_chance = ((fit.slope or 0) - (fit.closed_form or 0)) ** 2 * FIAT_RANGE**2 / 3
        is_confounded = self.log.setup.is_confounded and self.model != "wind"
        cause = "wind" if is_confounded and by_chance < without_walls / 2 else "chance"
        return (cause,) if share > _MOSTLY else (cause, "walls")


def exam_headline(grade: Grade) -> str:
    fit, name = grade.log.fits[grade.model], SERIES[grade.model].name
    if grade.ratio is None:
        return f"The “{name}” model cannot sit the exam."
    return (
        f"The “{name}” model is typically off by {metres(fit.see_error)} when watching, "
        f"and by {metres(fit.do_error)} when acting."
    )


def _passes(grade: Grade) -> str:
    said = "It does not do much worse on nudges that we choose, so the exam finds no sign of a wrong slope."
    if abs(grade.wind_bias) < NOTABLE:
        return said
    return f"{said} Yet the wind still biases its slope by {amount(grade.wind_bias)} per m/s. An exam can miss a bias."


def exam_reason(grade: Grade) -> str:
    if grade.ratio is None:
        return (
            "With no noise, its log never shows two different nudges in the same wind, so it has no slope (positivity)."
        )
    if not (causes := grade.causes):
        return _passes(grade)
    blamed = [cause if cause == "chance" else f"the {cause}" for cause in causes]
    sentences = [f"It fails, {'mostly ' if len(causes) == 1 else ''}through {' and '.join(blamed)}."]
    if "wind" in causes:
        sentences.append("In its log the nudge gave the wind away. A nudge that we choose does not.")
    if "chance" in causes:
        sentences.append(
            f"Its log has too few balls, or too little noise, to fix its slope, which came out at "
            f"{fixed(grade.log.fits[grade.model].slope)}."
        )
    if "walls" in causes:
        sentences.append(
            "Balls bounce, which no straight line can predict. "
            f"With no walls it would be off by {metres(grade.open_floor.fits[grade.model].do_error)} when acting."
        )
    return " ".join(sentences)
