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
from .markup import Attributes, Element, Tree
from .schema import DERIVED

Content = dict[str, Any]


def _visible(frame: Content, flags: Collection[str]) -> Content:
    content = {field: dict(frame.get(field, {})) for field in ("text", "html", "data")}
    content["flags"] = dict.fromkeys(frame.get("flags", []))
    for more in (_visible(each, flags) for condition, each in frame.get("when", {}).items() if holds(condition, flags)):
        content = {field: content[field] | more[field] for field in content}
    return content


def _frame_in(packed: str, name: str) -> Content:
    """With its shared values, but without its long arrays."""
    header, *lines = zlib.decompress(base64.b64decode(packed)).partition(b"\0")[0].split(b"\n")
    names = json.loads(header)["frames"]

    def line(number: int) -> Any:
        return json.loads(lines[number], object_hook=lambda o: line(len(names) + o["$shared"]) if "$shared" in o else o)

    return line(names.index(name))


class _Filler:
    def __init__(self, config: PageConfig, values: Values, blocks: dict[str, str]) -> None:
        self.config, self.values, self.blocks, self.flags = config, values, blocks, flags_of(values, DERIVED)

    def _content(self, part: str) -> Content | None:
        axis, block = self.config.parts[part].axis, self.blocks.get(self.config.request(part, self.values).key)
        return _visible(_frame_in(block, as_text(self.values[axis]) if axis else ""), self.flags) if block else None

    def _state_attributes(self, element: Element) -> Attributes:
        on = {name: holds(element.get(f"data-{name}"), self.flags) for name in ("pressed", "current", "disabled")}
        attributes: Attributes = {
            f"aria-{n}": as_text(on[n]) for n in ("pressed", "current") if element.get(f"data-{n}")
        }
        attributes |= {"disabled": None} if element.get("data-disabled") and on["disabled"] else {}
        attributes |= {"open": None} if element.get("data-section") in self.values["open"] else {}
        if element.tag == "input" and (name := element.get("data-setting")):
            value, own = self.values[name], element.get("value")
            if element.get("type") not in ("radio", "checkbox"):
                attributes["value"] = as_text(value)
            elif value is True or own in as_text(value).split(","):
                attributes["checked"] = None
        return attributes

    def write(self, element: Element | str, content: Content, more: Attributes) -> str:
        if isinstance(element, str):
            return element
        attributes = element.attributes | more
        condition = attributes.get("data-when") or ""
        if element.tag == "template":
            if "data-when" not in attributes or not holds(condition, self.flags):
                return element.written(attributes, "".join(map(str, element.children)))
            children = [child for child in element.children if isinstance(child, Element)]
            return "".join(
                self.write(
                    each, content, {"data-when": f"{condition} {each.get('data-when')}".strip(), "data-early": None}
                )
                for each in children
            )
        if "data-when" in attributes or "data-if" in attributes:
            attributes.pop("hidden", None)
            is_shown = holds(condition, self.flags) and holds(element.get("data-if"), content["flags"])
            attributes |= {} if is_shown else {"hidden": None}
        if (part := element.get("data-part")) and (found := self._content(part)):
            content, attributes["data-status"] = found, "building"
        attributes |= self._state_attributes(element)
        roll = [each[0] for name in ("rolls", "winds") if (each := content["data"].get(name))]
        if "data-courtyard" in attributes:
            places = {name: metres for each in roll for name, metres in each["places"].items()}
            attributes |= {"data-has": " ".join(places), "style": ";".join(f"--{n}:{x}" for n, x in places.items())}
        if name := element.get("data-value"):
            return element.written(attributes, escape(shown(self.config.specs[name], self.values[name])))
        if name := element.get("data-readout") or element.get("data-text"):
            return element.written(attributes, escape(content["text"].get(name, "")))
        if name := element.get("data-roll"):
            return element.written(
                attributes, escape({k: v for each in roll for k, v in each["text"].items()}.get(name, ""))
            )
        children = element.children
        if name := element.get("data-html"):
            children = Tree(f"<div>{content['html'].get(name, '')}</div>").root.children
        return element.written(attributes, "".join(self.write(child, content, {}) for child in children))


def first_screen(config: PageConfig, values: Values, blocks: dict[str, str]) -> Markup:
    root: Attributes = {"data-view": values["view"], "data-theme": values["theme"]}
    return Markup(_Filler(config, values, blocks).write(config.markup.root, _visible({}, ()), root))
