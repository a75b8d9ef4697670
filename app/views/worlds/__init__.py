"""Other worlds: another operator, another wind, another floor."""

from ...render.section import Section
from ...settings.lesson import LogSettings
from ...settings.text import as_text

WORLD = ("cancel", "gust", "friction")
_DIFFERS = {name: f"!{name}={as_text(LogSettings.param[name].default)}" for name in WORLD}

SECTION = Section(
    "worlds",
    "Other worlds",
    position=16,
    card="log",
    needs_python=True,
    flags={
        "other-world": list(_DIFFERS.values()),
        "restorable-world": [f"{differs} !hide={name}" for name, differs in _DIFFERS.items()],
    },
)
