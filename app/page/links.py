"""A link's query as settings. static/js/state/link.js is the browser's reader, and the same vectors test both."""

import re
import zlib
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from ..errors import UserError
from ..settings.parameters import Values
from ..settings.text import Spec
from .config import PageConfig
from .schema import DEFAULTS, SPECS, opened, parse


class Stamp(NamedTuple):
    """What Hand in puts at the front of a link. static/js/state/stamp.js writes it."""

    time: int | None  # in seconds since 1970, by the clock of the student's device
    is_whole: bool


def setting_name(key: str) -> str:
    """Links pass through editors that escape ampersands, and people copy names from the command line."""
    return re.sub(r"^(amp;)+", "", key.strip().lower()).replace("-", "_")


def read_stamp(pairs: Iterable[tuple[str, str]]) -> Stamp | None:
    """The check covers only the settings that the link names, so no defaults and no later setting can change it."""
    texts = {setting_name(key): text for key, text in pairs}
    if "handed_in" not in texts:
        return None
    time, _, check = texts["handed_in"].partition("-")
    lines = sorted(f"{name}={text}" for name, text in texts.items() if name in SPECS)
    is_whole = check == format(zlib.crc32("\n".join([time, *lines]).encode()), "08x")
    return Stamp(int(time) if re.fullmatch("[0-9]{1,15}", time) else None, is_whole)


def is_offered(spec: Spec, value: object) -> bool:
    """A page may narrow a setting: an exported file to the values that it holds, and a deck to its length."""
    if spec["kind"] == "number" and isinstance(value, int | float) and value > spec["max"]:
        return False
    items = value if isinstance(value, list) and spec["kind"] == "names" else [value]
    return "only" not in spec or all(item in spec["only"] for item in items)


def read_arguments(config: PageConfig, arguments: Mapping[str, list[bytes]]) -> Values:
    """The settings of a request's query, as Tornado parses it."""
    pairs = [(key, text.decode(errors="replace")) for key, texts in arguments.items() for text in texts]
    return read_link(pairs, config.defaults, config.specs)[0]


def read_link(
    pairs: Iterable[tuple[str, str]], defaults: Values = DEFAULTS, specs: Mapping[str, Spec] = SPECS
) -> tuple[Values, list[str]]:
    """Every setting, and the names of those whose value could not be used. Other sites' keys are ignored."""
    given, refused, hidden = {}, [], set(defaults["hide"])
    for key, text in pairs:
        if (name := setting_name(key)) not in specs:
            continue
        if name == "hide":
            hidden.update(re.split(r"\W+", text.lower()))
        try:
            if not is_offered(specs[name], value := parse(name, text)):
                raise UserError
            given[name] = value
        except UserError:
            refused.append(name)
    # One slip in a quiz's link must not show the answers, so `hide` keeps every name that can be read.
    given["hide"] = [name for name in specs["hide"]["choices"] if name in hidden]
    if (given.get("episode") or 0) >= (defaults | given)["episodes"]:
        del given["episode"]
        refused.append("episode")
    return opened(given, defaults), list(dict.fromkeys(refused))
