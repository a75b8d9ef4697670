"""The first screen as plain HTML, which shows before any script has run, and where none can.

It is the markup as static/js/view would leave it. A browser test compares the two.
"""

import base64
import json
import zlib
from collections.abc import Collection
from html import escape
from typing import Any

from markupsafe import Markup

from ..settings.conditions import flags_of, holds
from ..settings.parameters import Values
from ..settings.text import as_text, shown
from .config import PageConfig
from .markup import markup_of
from .requests import request_for
from .schema import DERIVED
from .tree import Attributes, Element, Tree

Content = dict[str, Any]
_SHORT = 600  # characters of markup that are not worth sending later


def visible(frame: Content, flags: Collection[str]) -> Content:
    """A packed frame, with each conditional frame that holds laid over it."""
    content = {field: dict(frame.get(field, {})) for field in ("text", "html", "plots", "data")}
    content["flags"] = dict.fromkeys(frame.get("flags", []))
    for more in (visible(each, flags) for condition, each in frame.get("when", {}).items() if holds(condition, flags)):
        content = {field: content[field] | more[field] for field in content}
    return content


def _frame_in(packed: str, name: str) -> Content:
    """With its shared values, but without its long arrays."""
    header, *lines = zlib.decompress(base64.b64decode(packed)).partition(b"\0")[0].split(b"\n")
    names = json.loads(header)["frames"]

    def line(number: int) -> Any:
        return json.loads(lines[number], object_hook=lambda o: line(len(names) + o["$shared"]) if "$shared" in o else o)

    return line(names.index(name))


def _first_roll(content: Content, field: str) -> dict[str, Any]:
    firsts = [each[0] for name in ("rolls", "winds") if (each := content["data"].get(name))]
    return {name: value for each in firsts for name, value in each[field].items()}


class _Filler:
    def __init__(self, config: PageConfig, values: Values, blocks: dict[str, str]) -> None:
        self.config, self.values, self.blocks, self.flags = config, values, blocks, flags_of(values, DERIVED)
        self.later: dict[str, Markup] = {}

    def _content(self, part: str) -> Content | None:
        axis, block = self.config.parts[part].axis, self.blocks.get(request_for(self.config, part, self.values).key)
        return visible(_frame_in(block, as_text(self.values[axis]) if axis else ""), self.flags) if block else None

    def _state_attributes(self, element: Element) -> Attributes:
        attributes: Attributes = {}
        for name in "pressed", "current":
            if condition := element.get(f"data-{name}"):
                attributes[f"aria-{name}"] = as_text(holds(condition, self.flags))
        if (condition := element.get("data-disabled")) and holds(condition, self.flags):
            attributes["disabled"] = None
        if element.get("data-section") in self.values["open"]:
            attributes["open"] = None
        if element.tag == "input" and (name := element.get("data-setting")):
            value, own = self.values[name], element.get("value")
            if element.get("type") not in ("radio", "checkbox"):
                attributes["value"] = as_text(value)
            elif value is True or own in as_text(value).split(","):
                attributes["checked"] = None
        return attributes

    def _template(self, template: Element, content: Content) -> str:
        condition = template.get("data-when")
        if "data-when" in template.attributes and holds(condition, self.flags):
            children = [child for child in template.children if isinstance(child, Element)]
            conditions = [f"{condition} {child.get('data-when')}".strip() for child in children]
            return "".join(
                self.write(child, content, {"data-when": when, "data-early": None})
                for child, when in zip(children, conditions, strict=True)
            )
        markup = "".join(map(str, template.children))
        if len(markup) <= _SHORT:
            return template.written(template.attributes, markup)
        self.later[name := f"markup-{len(self.later)}"] = Markup(markup)
        return template.written(template.attributes | {"data-later": name}, "")

    def _text(self, element: Element, content: Content) -> str | None:
        if name := element.get("data-value"):
            return shown(self.config.specs[name], self.values[name])
        if name := element.get("data-readout") or element.get("data-text"):
            return content["text"].get(name, "")
        return _first_roll(content, "text").get(name, "") if (name := element.get("data-roll")) else None

    def write(self, element: Element | str, content: Content, more: Attributes) -> str:
        if isinstance(element, str):
            return element
        if element.tag == "template":
            return self._template(Element("template", element.attributes | more, element.children), content)
        attributes = element.attributes | more | self._state_attributes(element)
        if "data-when" in attributes or "data-if" in attributes:
            attributes.pop("hidden", None)
            is_shown = holds(attributes.get("data-when") or "", self.flags)
            if not (is_shown and holds(element.get("data-if"), content["flags"])):
                attributes["hidden"] = None
        if (part := element.get("data-part")) and (found := self._content(part)):
            content, attributes["data-status"] = found, "building"
        if "data-courtyard" in attributes:
            places = _first_roll(content, "places")
            attributes |= {"data-has": " ".join(places), "style": ";".join(f"--{n}:{x}" for n, x in places.items())}
        if (text := self._text(element, content)) is not None:
            return element.written(attributes, escape(text))
        children = element.children
        if name := element.get("data-html"):
            children = Tree(f"<div>{content['html'].get(name, '')}</div>").root.children
        return element.written(attributes, "".join(self.write(child, content, {}) for child in children))


def first_screen(config: PageConfig, values: Values, blocks: dict[str, str]) -> tuple[Markup, dict[str, Markup]]:
    """With the markup that it does not show, by name, which can follow the script."""
    filler, root = _Filler(config, values, blocks), {"data-view": values["view"], "data-theme": values["theme"]}
    return Markup(filler.write(markup_of(config).root, visible({}, ()), root)), filler.later
