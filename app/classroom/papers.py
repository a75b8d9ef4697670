"""Each student's answers to a lesson, with the world that they are marked in. The tour and homework are lessons."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from ..errors import UserError
from ..lessons.lesson import KEPT, WORLD, Lesson, Step, settings_at, start_of
from ..lessons.quiz import Key, key_of
from ..lessons.responses import Responses, homework_responses, lesson_responses, tour_responses
from ..page.lessons import built_in
from ..settings.parameters import Values, overridden, pick


class Paper(NamedTuple):
    steps: dict[str, Step]  # by what the report calls them
    responses: Responses
    world: Values  # all that its answers depend on
    is_strict: bool = False  # Only the letter that came true counts, and none that lost by chance.

    @property
    def to_work_out(self) -> list[Step]:
        """A choice that she left blank needs no key, which may be slow to find."""
        return [step for step in self.steps.values() if step.within or (step.answer and step.name in self.responses)]


def _lesson_world(values: Values) -> Values:
    return pick(overridden(values, KEPT), (*KEPT, "start"))


def homework_paper(values: Values, world: Values, tolerance: float) -> Paper:
    """Its page gives her the log of her link's own world, whatever that is."""
    world = pick(world, WORLD)
    steps = {
        step.name.replace("-", " "): replace(step, show=world, within=tolerance) for step in built_in("homework").steps
    }
    return Paper(steps, homework_responses(values), world)


def tour_paper(values: Values) -> Paper:
    tour = built_in("tour")
    steps = {f"step {number}": step for number, step in enumerate(tour.steps, 1)}
    return Paper(steps, tour_responses(values, tour), _lesson_world(values), is_strict=True)


def lesson_paper(values: Values, assigned: Values | None, lesson: Lesson | None) -> Paper:
    """A UserError says why it cannot be marked."""
    if not (lesson or values["lesson"]):
        raise UserError("the link has answers to a lesson; to mark them, give --lesson its file")
    lesson = lesson or built_in(values["lesson"])
    world = _lesson_world(values)
    if assigned:
        world |= {name: assigned[name] for name in KEPT if name in assigned} | {"start": start_of(assigned)}
    settings_at(lesson.steps[0], world)  # It refuses a `start` that is damaged.
    steps = {step.name or f"step {number}": step for number, step in enumerate(lesson.steps, 1)}
    return Paper(steps, lesson_responses(values), world)


def keys_of(steps: Sequence[Step], world: Values, is_strict: bool) -> dict[str, Key]:
    keys = {step.name: key_of(step, settings_at(step, world)) for step in steps}
    return {name: key._replace(letters=key.letters[:1]) for name, key in keys.items()} if is_strict else keys
