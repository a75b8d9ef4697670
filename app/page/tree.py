"""The widget's markup as a tree, so that Python can tell what is on show at some settings."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from html import escape
from html.parser import HTMLParser

from ..settings.conditions import holds

_VOID = ("br", "img", "input", "link", "meta", "wbr")
_SVG_NAMES = {"viewbox": "viewBox", "preserveaspectratio": "preserveAspectRatio"}  # The parser lower-cases them.

Attributes = dict[str, str | None]


@dataclass(eq=False)
class Element:
    tag: str
    attributes: Attributes
    children: list["Element | str"] = field(default_factory=list)

    def get(self, name: str) -> str:
        return self.attributes.get(name) or ""

    def written(self, attributes: Attributes, content: str) -> str:
        pairs = (f' {name}="{escape(value)}"' if value else f" {name}" for name, value in attributes.items())
        return f"<{self.tag}{''.join(pairs)}>" + ("" if self.tag in _VOID else f"{content}</{self.tag}>")

    def __str__(self) -> str:
        return self.written(self.attributes, "".join(map(str, self.children)))

    def shown(self, flags: Collection[str]) -> Iterator["Element"]:
        """This element and all within it whose conditions hold."""
        if holds(self.get("data-when"), flags):
            yield self
            for child in self.children:
                if isinstance(child, Element):
                    yield from child.shown(flags)


class Tree(HTMLParser):
    """Our own templates close every element, so this needs none of a browser's repairs."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self._open = [Element("", {})]
        self.feed(html.strip())
        (self.root,) = (child for child in self._open[0].children if isinstance(child, Element))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        element = Element(tag, {_SVG_NAMES.get(name, name): value for name, value in attrs})
        self._open[-1].children.append(element)
        if tag not in _VOID:
            self._open.append(element)

    def handle_endtag(self, tag: str) -> None:
        if tag not in _VOID and (closed := self._open.pop().tag) != tag:
            raise ValueError(f"</{tag}> closes <{closed}> at line {self.getpos()[0]} of the widget's markup")

    def handle_data(self, data: str) -> None:
        self._open[-1].children.append(escape(data, quote=False) if data.strip() else " ")

    def parts_shown(self, flags: Collection[str]) -> list[str]:
        return list(dict.fromkeys(part for each in self.root.shown(flags) if (part := each.get("data-part"))))
