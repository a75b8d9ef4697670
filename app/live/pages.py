"""The markup of the phones and of the teacher's additions. Only `phone_content` decides what a phone is told."""

from pathlib import Path
from typing import Any

from jinja2 import ChoiceLoader, FileSystemLoader

from ...sim.play import BALLS
from ..lessons.readouts import counted, percent
from ..lessons.responses import MOST_CHARACTERS, TYPED_NUMBER
from ..page.config import PageConfig
from ..page.html import TITLE, browser_config
from ..render.assets import STATIC, VIEWS, bundle, environment, styles
from .game import verdicts
from .histogram import histogram
from .lecture import GAME, Lecture

_HERE = Path(__file__).parent
_environment = environment.overlay(loader=ChoiceLoader([FileSystemLoader(_HERE / "html"), environment.loader]))  # pyright: ignore[reportArgumentType]


def render(template: str, /, **context: Any) -> str:
    shared = {"title": TITLE, "styles": styles, "counted": counted, "percent": percent, "balls": BALLS}
    shared |= {"histogram": histogram, "typed_number": TYPED_NUMBER, "most_characters": MOST_CHARACTERS}
    return _environment.get_template(template).render(**shared, **context)


def _css(*names: str) -> str:
    return "".join((_HERE / "css" / f"{name}.css").read_text(encoding="utf-8") for name in names)


def phone_page(config: PageConfig) -> str:
    script = bundle(STATIC / "js/lesson/courtyard.js", VIEWS / "play/script.js", _HERE / "js/phone.js")
    return render(
        "phone.html",
        css=_css("tally", "phone"),
        script=script,
        config=config,
        for_browser=browser_config(config),
        specs=config.specs,
    )


def plain_page(template: str, prefix: str, **context: Any) -> str:
    return render(template, css=_css("phone"), prefix=prefix, **context)


def teacher_additions() -> str:
    script = bundle(_HERE / "js/teacher.js")
    return render("teacher.html", css=_css("tally", "teacher"), script=script)


def phone_content(lecture: Lecture) -> str:
    """What every phone shows."""
    if poll := lecture.poll:
        return render("question.html", poll=poll, revealed=lecture.is_revealed)
    if lecture.place == GAME:
        words = verdicts(lecture.game) if lecture.answers and lecture.game.tossed else []
        return render("game.html", tossed=lecture.game.tossed, verdicts=words)
    return render("waiting.html")
