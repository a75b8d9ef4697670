"""The lessons that a page offers: ours, and a teacher's own from a file."""

from functools import cache
from pathlib import Path
from urllib.parse import parse_qsl

from ..errors import UserError
from ..files.limits import MOST_LESSON_MB
from ..files.reading import quoted, read_text
from ..lessons.lesson import BUILT_IN, KEPT, Lesson
from ..lessons.lesson_file import built_in_text, nearest, read_lesson
from ..settings.lesson import LessonSettings
from ..settings.parameters import Values, names_of
from .links import setting_name
from .schema import DEFAULTS, SPECS, opened, parse

# A link from the address bar may hold these, but they say nothing about its picture.
_IGNORED = {"handed_in", "theme", "omit", "lesson", "start", "quiz", "guess", "guesses", "responses", *KEPT.values()}


def _read_show(link: str) -> Values:
    """All that decides the picture, but of the world only what the link sets."""
    query, given = link.strip().partition("#")[0], {}
    if "?" in query or query.startswith(("http://", "https://")):
        query = query.partition("?")[2]
    for key, text in parse_qsl(query, keep_blank_values=True):
        if (name := setting_name(key)) in _IGNORED:
            continue
        if name not in SPECS:
            hint = nearest(name, SPECS) or '; give a link from Share, such as "?plot=log"'
            raise UserError(f"its show has {quoted(key)}, which is not a setting{hint}")
        try:
            given[name] = parse(name, text)
        except UserError as error:
            raise UserError(f"in its show, {name} {error}{nearest(text, SPECS[name].get('choices', ()))}") from None
    values = opened(given)
    if values["step"] and not values["plot"]:
        raise UserError("its show is a link to a step; press Copy as a step there, which writes use = its name")
    if (values["episode"] or 0) >= values["episodes"]:
        raise UserError(f"in its show, episode is {values['episode']}, but the last is {values['episodes'] - 1}")
    left_open = {name for name in names_of(LessonSettings) if name not in given and values[name] == DEFAULTS[name]}
    return {name: value for name, value in values.items() if name not in left_open | _IGNORED}


@cache
def built_in(name: str) -> Lesson:
    return read_lesson(built_in_text(name), _read_show, name)


def load_lesson(path: Path) -> Lesson:
    """A built-in lesson by its name, or a file."""
    if str(path) in BUILT_IN:
        return built_in(str(path))
    if not (path.suffix or path.exists()):
        hint = nearest(str(path), BUILT_IN) or f"; give FILE.toml, or one of {', '.join(BUILT_IN)}"
        raise UserError(f"there is no lesson called {quoted(str(path))}{hint}")
    text = read_text(path, MOST_LESSON_MB, save_as="plain text in UTF-8")
    try:
        return read_lesson(text, _read_show)
    except UserError as error:
        raise UserError(f"{path}, {error}") from None


def lessons_with(own: Lesson | None = None) -> dict[str, Lesson]:
    """By the value of the setting `lesson`. A teacher's own takes the tour's place."""
    return {"": own or built_in("tour")} | {name: built_in(name) for name in BUILT_IN}
