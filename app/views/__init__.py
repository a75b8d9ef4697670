"""One folder a section: its record, frames, words, markup, style and script. Adding a folder adds the section."""

from importlib import import_module
from pkgutil import iter_modules

from ..render.section import Section

_FOUND: list[Section] = [import_module(f".{each.name}", __name__).SECTION for each in iter_modules(__path__)]
SECTIONS = {section.name: section for section in sorted(_FOUND, key=lambda section: section.position)}
